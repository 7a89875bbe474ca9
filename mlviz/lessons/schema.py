"""Version 1 of the lesson file, which docs/lesson-format.md describes.

Files in this form must open in every later release. A change needs a new version and a migration.
"""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

Count = Annotated[int, Field(ge=0, lt=2**53)]
Id = Annotated[int, Field(ge=0, le=5_000_000)]
Side = Annotated[int, Field(ge=1, le=100_000)]
Name = int | float | str
Pair = tuple[float, float]
Box = tuple[float, float, float, float]
Step = Count | Literal["end"]
Axes = tuple[Count, Count | None]


class Model(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Header(BaseModel):
    format: Literal["mlviz-lesson"]
    version: int


class Plane(Model):
    names: tuple[str, str]
    axes: Axes | None
    origin: list[float]
    onto: list[Pair]
    back: tuple[list[float], list[float]]


class Rows(Model):
    columns: list[str] = Field(min_length=1)
    classes: list[str] = Field(min_length=1)
    regression: bool = False
    image_shape: tuple[Count, Count] | None = None
    plane: Plane
    rows: list[list[float]]
    labels: list[Count]
    ids: list[Id]
    next_id: Id


class Shape(Model):
    kind: Literal["shape"]
    name: str
    size: int = Field(150, ge=1, le=200_000)
    noise: float = Field(0.3, ge=0, le=10)
    seed: Count = 0


class Extract(Model):
    kind: Literal["extract"]
    name: str
    axes: Axes | None
    hidden: list[Count] = []
    all_features: bool = True
    whole: Rows | None = None  # None where it is the same as the points


class Points(Model):
    kind: Literal["points"]
    source: Shape | Extract = Field(discriminator="kind")
    points: Rows


class Dataset(Model):
    kind: Literal["dataset"]
    name: str
    most: int | None = Field(default=None, ge=2)
    axes: Axes | Literal["pca"] | None = None
    all_features: bool = True


class Sample(Model):
    kind: Literal["sample"]
    name: str


class Surface(Model):
    kind: Literal["surface"]
    title: str
    formula: str
    start: Pair
    bounds: Box


class Texts(Model):
    kind: Literal["texts"]
    title: str
    classes: list[str]
    documents: list[tuple[Annotated[int, Field(ge=-1, lt=2**31)], str]]


class Ratings(Model):
    kind: Literal["ratings"]
    title: str
    users: list[Name]
    items: list[tuple[Name, list[str]]]
    ratings: list[tuple[Count, Count, float, Id]]


class Matrix(Model):
    kind: Literal["matrix"]
    title: str
    photo: bool = False
    columns: int = Field(ge=1, le=10**7)
    rows: list[list[float]]


class Difference(Model):
    """Points, as they differ from the next version of them."""

    kind: Literal["difference"]
    absent: list[Id]
    ids: list[Id]
    rows: list[list[float]]
    labels: list[Count]
    next_id: Id


Data = Annotated[
    Points | Shape | Dataset | Sample | Surface | Texts | Ratings | Matrix,
    Field(discriminator="kind"),
]


class Setup(Model):
    settings: dict[str, Any] = {}
    held_out: float = 0
    data: Difference | Data | None = None  # None where it is the same


class Earlier(Setup):
    until_step: Count


class Run(Setup):
    algorithm: str
    seed: Count = 0
    standardize: bool = False
    earlier: list[Earlier] = []


class Pinned(Run):
    step: Step


class View(Model):
    bounds: Box | None = None
    pixels: tuple[Side, Side] = (716, 488)  # of the canvas that showed them
    tab: Literal["inside", "maths", "scores", "data", "note"] = "inside"
    speed: float | None = Field(default=None, gt=0)
    mistakes: bool = False
    scores: Literal["errors", "threshold", "sweep"] = "errors"
    positive: Count | None = None
    threshold: float | None = None
    row: Id | None = None


class Slide(Model):
    title: str = ""
    notes: str = ""
    question: str = ""
    controls: list[str] = []
    runs: list[Run] = Field(min_length=1, max_length=6)
    focus: Count = 0
    step: Step = 0
    pinned: Pinned | None = None
    view: View = View()
    data: Data
    draft: "Slide | None" = None


class Lesson(Model):
    format: Literal["mlviz-lesson"]
    version: Literal[1, 2]
    title: str = ""
    summary: str = ""
    current: Count = 0
    slides: list[Slide] = Field(min_length=1)
    other_data: list[Data] = []
