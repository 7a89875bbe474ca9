"""The lesson file, which docs/lesson-format.md describes.

Version 1 must open in every later release. Version 2 only adds fields, and each one's default is
what version 1 did.
"""

from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field

from mlviz.algorithms.program import MOST_CHARACTERS
from mlviz.document.layout import CANVAS, MOST_COLUMNS, MOST_ROWS
from mlviz.scene.space import LEAST_ZOOM, MOST_ZOOM

Count = Annotated[int, Field(ge=0, lt=2**53)]
Id = Annotated[int, Field(ge=0, le=5_000_000)]
Side = Annotated[int, Field(ge=1, le=100_000)]
Share = Annotated[float, Field(ge=0, le=1)]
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


class Category(Model):
    name: str
    first: Count
    values: list[str] = Field(min_length=1)


class Rows(Model):
    columns: list[str] = Field(min_length=1)
    classes: list[str] = Field(min_length=1)
    regression: bool = False
    image_shape: tuple[Count, Count] | None = None
    plane: Plane
    categories: list[Category] = []
    gaps: dict[str, list[Id]] = {}
    rows: list[list[float]]
    labels: list[Count]
    ids: list[Id]
    next_id: Id
    training_ids: list[Id] = []
    test_ids: list[Id] = []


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


class Stored(Model):
    number: Count | None = None  # by which it is named where it is used again


class Same(Model):
    kind: Literal["same"]
    number: Count


class Points(Stored):
    kind: Literal["points"]
    source: Shape | Extract = Field(discriminator="kind")
    points: Rows
    standardize: bool = False  # where no run says


class Dataset(Model):
    kind: Literal["dataset"]
    name: str
    most: int | None = Field(default=None, ge=2)
    axes: Axes | Literal["pca"] | None = None
    all_features: bool = True


class Sample(Model):
    kind: Literal["sample"]
    name: str


class Surface(Stored):
    kind: Literal["surface"]
    title: str
    formula: str
    start: Pair
    bounds: Box


class Texts(Stored):
    kind: Literal["texts"]
    title: str
    classes: list[str]
    documents: list[tuple[Annotated[int, Field(ge=-1, lt=2**31)], str]]


class Ratings(Stored):
    kind: Literal["ratings"]
    title: str
    users: list[Name]
    items: list[tuple[Name, list[str]]]
    ratings: list[tuple[Count, Count, float, Id]]


class Matrix(Stored):
    kind: Literal["matrix"]
    title: str
    photo: bool = False
    columns: int = Field(ge=1, le=10**7)
    rows: list[list[float]]


class Difference(Model):
    """Points, as they differ from the next version of them."""

    kind: Literal["difference"]
    absent: list[Id]
    gaps: dict[str, list[Id]] = {}
    ids: list[Id]
    rows: list[list[float]]
    labels: list[Count]
    next_id: Id
    training_ids: list[Id] = []  # of those in `ids`
    test_ids: list[Id] = []


Data = Annotated[
    Points | Shape | Dataset | Sample | Surface | Texts | Ratings | Matrix | Same,
    Field(discriminator="kind"),
]


class Setup(Model):
    settings: dict[str, Any] = {}
    held_out: float = 0
    data: Difference | Data | None = None  # None where it is the same


class Earlier(Setup):
    until_step: Count


FileName = Annotated[str, Field(pattern=r"^[^/\\:\x00]+\.(?i:py|ipynb)$", max_length=255)]
Source = Annotated[str, Field(max_length=MOST_CHARACTERS)]


class Code(Model):
    name: FileName
    entry: str = Field(pattern=r"^\w+$")
    source: Source
    neighbours: dict[FileName, Source] = {}
    last_readable: Source = ""


class Run(Setup):
    algorithm: str  # an id, or the name of its code
    code: Code | None = None
    seed: Count = 0
    standardize: bool = False
    earlier: list[Earlier] = []
    preset: str = ""
    remembered: dict[str, dict[str, Any]] = {}  # the pane's settings for other algorithms


class Pinned(Run):
    step: Step


class Sweep(Model):
    setting: str
    results: list[list[Pair | tuple[float, float, float]]] = Field(max_length=100)


class Layout(Model):
    stage: list[Annotated[list[str], Field(min_length=1, max_length=MOST_ROWS)]] = Field(
        default=[[CANVAS]], min_length=1, max_length=MOST_COLUMNS
    )
    sizes: dict[str, list[Share]] = {}
    inspector_folded: bool = False


class Stroke(Model):
    panel: str
    points: list[Pair] = Field(min_length=1)
    highlighter: bool = False


class Camera(Model):
    azimuth: float = Field(30, ge=-360, le=360)
    elevation: float = Field(30, ge=0, le=90)
    zoom: float = Field(1, ge=LEAST_ZOOM, le=MOST_ZOOM)
    from_above: bool = False


class View(Model):
    bounds: Box | None = None
    pixels: tuple[Side, Side] = (716, 488)  # of the canvas that showed them
    tab: Literal["inside", "maths", "scores", "data", "note", "editor", ""] = "inside"
    speed: float | None = Field(default=None, gt=0)
    mistakes: bool = False
    scores: Literal["errors", "threshold", "sweep"] = "errors"
    positive: Count | None = None
    threshold: float | None = None
    row: Id | None = None
    variables: bool = False
    check: bool = False
    grid: bool = False
    labels: bool = False
    sweep: Sweep | None = None
    cameras: dict[str, Camera] = {}


class Exercise(Model):
    id: str = Field(min_length=1, max_length=60)


class WorkItOut(Exercise):
    kind: Literal["number"]
    symbol: str
    which: Count = 0
    part: list[Count] = Field(default=[], max_length=2)
    tolerance: Share = 0.01
    with_numbers: bool = True


class MultipleChoice(Exercise):
    kind: Literal["choice"]
    choices: tuple[str, ...] = Field(min_length=2, max_length=8)
    right: Count | None = None


class Predict(Exercise):
    kind: Literal["place"]
    mark: str
    which: Count = 0
    tolerance: float = Field(0.3, gt=0, lt=1)


class Goal(Exercise):
    kind: Literal["goal"]
    metric: Literal["accuracy", "balanced_accuracy", "r2", "rmse", "ari"]
    target: float
    at_least: bool = True
    most_points: int = Field(0, ge=0, le=1000)
    secret: Count | None = None
    whole: Data | None = None


class WriteFunction(Exercise):
    kind: Literal["function"]
    function: str = Field(pattern=r"^[a-z_]{1,40}$")


AnyExercise = Annotated[
    WorkItOut | MultipleChoice | Predict | Goal | WriteFunction, Field(discriminator="kind")
]


class Answer(Model):
    number: float | None = None
    choice: Count | None = None
    place: Pair | None = None
    settings: dict[str, Any] = {}
    points: tuple[tuple[tuple[float, ...], Count], ...] = ()
    source: Source = ""


class Homework(Model):
    student: str = Field("", max_length=200)
    versions: dict[str, str]


class Slide(Model):
    title: str = ""
    notes: str = ""
    question: str = ""
    controls: list[str] = []
    exercise: AnyExercise | None = None
    answer: Answer | None = None
    runs: list[Run] = Field(min_length=1, max_length=6)
    focus: Count = 0
    step: Step = 0
    pinned: Pinned | None = None
    view: View = View()
    layout: Layout = Layout()
    ink: list[Stroke] = []
    resampling: dict[str, Any] = {}  # checked as settings are
    data: Data
    own_data: bool = True
    other_data: list[Data] = []
    test_shares: dict[str, Annotated[float, Field(ge=0, le=0.95)]] | None = None
    draft: "Slide | None" = None


class Lesson(Model):
    format: Literal["mlviz-lesson"]
    version: Literal[1, 2]
    title: str = ""
    summary: str = ""
    homework: Homework | None = None
    current: Count = 0
    has_slides: bool = False  # it has, too, if there are several, or words, or a draft
    slides: list[Slide] = Field(min_length=1)
    other_data: list[Data] = []
