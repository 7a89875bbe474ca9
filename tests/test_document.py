"""The document, its edits and its history, with no window."""

from contextlib import suppress
from dataclasses import replace
from random import Random

import numpy as np
import pytest
from documents import assert_equal
from support import VIEW

from mlviz.algorithms.registry import ALGORITHMS
from mlviz.algorithms.settings import Choice, Flag, Number, Place, Starts, settings_of
from mlviz.data.datasets import Real
from mlviz.data.drawing import Drawing
from mlviz.data.kinds import kind_of
from mlviz.data.loading import load
from mlviz.data.matrix import SamplePhoto
from mlviz.data.objective import SURFACES, objective
from mlviz.data.shapes import Shape
from mlviz.data.sheets import SHEETS
from mlviz.document import edits
from mlviz.document.document import Document
from mlviz.document.history import Effect, History
from mlviz.document.layout import COMMON, Layout
from mlviz.document.setup import Stroke
from mlviz.document.slide import Script, SlideState
from mlviz.lessons.decode import decode
from mlviz.lessons.encode import encode
from mlviz.resampling.sweep import Sweep, sweepable
from mlviz.scene.space import Camera
from mlviz.training.messages import Pin
from mlviz.training.run import END, Edit

SAVED = 2 * len(ALGORITHMS)  # runs of actions


def choose(setup, random):
    return edits.with_algorithm(setup, ALGORITHMS[random.choice(list(ALGORITHMS))])


def open_a_table(setup, random):
    return edits.with_algorithm(setup, ALGORITHMS["svm"], load(Real("iris", 20)))


def load_a_preset(setup, random):
    presets = setup.algorithm.presets
    titles = [t for t, preset in presets.items() if not isinstance(preset.data, Real | SamplePhoto)]
    if not titles:
        return setup
    data = presets[title := random.choice(titles)].data
    return edits.with_preset(setup, title, Drawing.of(data) if isinstance(data, Shape) else data)


def edit_the_data(setup, random):
    if setup.uses_points:
        added = setup.points.added(np.array([[random.random(), 1 / 3]]), random.randrange(2))
        return edits.with_points(setup, added.without(added.ids == random.randrange(30)))
    if setup.data_kind == "objective":
        return edits.with_data(setup, random.choice([*SURFACES.values(), objective("x*y")]))
    return type_a_row(setup, random)


def type_a_row(setup, random):
    if setup.data_kind == "objective":
        return setup
    sheet = SHEETS[type(setup.data)](setup.data)
    data = sheet.with_row([str(random.randrange(9)) for _ in sheet.header()])
    return edits.with_points(setup, data) if setup.uses_points else edits.with_data(setup, data)


def choose_a_set(setup, random):
    chosen = setup.points.ids % 5 == random.randrange(5)
    points = setup.points.assigned(chosen, to_test=random.random() < 0.5)
    return edits.with_points(setup, points) if setup.uses_points else setup


def standardize(setup, random):
    drawing = replace(setup.drawing, standardize=not setup.drawing.standardize)
    return edits.with_data(setup, drawing) if setup.uses_points else setup


def change_a_setting(setup, random):
    name, setting = random.choice(list(settings_of(setup.algorithm.params).items()) or [("", None)])
    with suppress(ValueError):  # not every pair of settings goes together
        match setting:
            case Starts() | Place():
                return edits.with_placed(setup, name, np.array([[random.random(), 2.0]]))
            case Number():
                return edits.with_values(setup, {name: random.choice(setting.slider)})
            case Choice():
                return edits.with_values(setup, {name: random.choice(list(setting.options))})
            case Flag():
                return edits.with_values(setup, {name: random.random() < 0.5})
    return setup


def change_a_rate(setup, random):
    return edits.with_rate(setup, random.choice(list(setup.rates)), 0.03) if setup.rates else setup


def lay_out(setup, random):
    layout, name = setup.layout, random.choice([*COMMON, "roc"])
    changed = layout.beside(name), layout.filled_by(name), layout.without(name)
    others = layout.resized("columns", [1, 2]), replace(layout, inspector_folded=True)
    return replace(setup, layout=random.choice([*changed, *others]))


SETUP_EDITS = (
    *(choose, choose, edit_the_data, edit_the_data, change_a_setting, change_a_setting),
    *(edit_the_data, open_a_table, load_a_preset, standardize, change_a_rate, lay_out),
    *(type_a_row, choose_a_set, choose_a_set),
    lambda setup, _: edits.with_another_pane(setup),
    lambda setup, _: edits.without_pane(setup),
    lambda setup, random: edits.with_new_split(setup, random.choice([0, 0.3])),
    lambda setup, _: replace(setup, seed=setup.seed + 1),
    lambda setup, _: replace(setup, pin=Pin((Edit(-1, setup.spec),), 2)),
    lambda setup, random: replace(
        setup, ink=(*setup.ink, Stroke("canvas", ((random.random(), 0.5),)))
    ),
)
SLIDE_EDITS = (
    *[Document.captured] * 4,
    *(Document.updated, Document.reset),
    *(Document.duplicated, Document.deleted),
    lambda document: document.moved_to(0),
    lambda document: document.with_script(Script(f"{document.slide.script.title}é", "$x$")),
)


def looked_at(document, random):
    state = document.state
    if state.setup.kind == "classes" and (names := list(sweepable(state.setup.model))):
        sweep = Sweep(state.setup.model, names[0])
        document = document.with_sweep(replace(sweep, results=(np.eye(2),) * len(sweep.values)))
    view = replace(document.state.view, step=random.choice([3, END]), viewport=VIEW, tab="scores")
    view = replace(view, grid=random.random() < 0.5, labels=random.random() < 0.5)
    camera = Camera(random.uniform(-180, 180), random.uniform(0, 90), 2, random.random() < 0.5)
    view = replace(view, cameras={random.choice(["surface", "contours"]): camera})
    return document.showing(SlideState(state.setup, view))


def after_an_action(history, random):
    document, chance = history.present, random.random()
    if chance < 0.55:
        setup = random.choice(SETUP_EDITS)(document.state.setup, random)
        if setup.algorithm is document.state.setup.algorithm:
            return history.edited("", document.showing(SlideState(setup, document.state.view)))
        return history.edited("", document.showing(document.state.restarted(setup)), Effect.REOPEN)
    if chance < 0.75:
        return history.edited("", random.choice(SLIDE_EDITS)(document))
    if chance < 0.82:
        return history.amended(document.turned_to(random.randrange(len(document.slides))))
    if chance < 0.9:
        return history.amended(looked_at(document, random))
    return history.undone() if chance < 0.96 else history.redone()


def histories(seed, length=30):
    random = Random(seed)
    setup = edits.opening(list(ALGORITHMS.values())[seed % len(ALGORITHMS)])
    history = History(
        Document.of(edit_the_data(setup, random) if seed < len(ALGORITHMS) else setup)
    )
    for _ in range(length):
        yield (history := after_an_action(history, random))


@pytest.mark.parametrize("seed", range(56))
def test_any_run_of_undos_can_be_redone(seed):
    for history in histories(seed):
        contents = [history.present.content]
        for _ in history.past:
            history = history.undone()
            contents.append(history.present.content)
            assert contents[-1] != contents[-2]
            history = history.amended(history.present.turned_to(0))
        for content in contents[-2::-1]:
            history = history.redone()
            assert history.present.content == content


@pytest.mark.parametrize("seed", range(SAVED))
def test_saving_and_reopening_at_any_point_gives_an_equal_document(seed):
    for history in histories(seed, 20):
        assert_equal(decode(encode(history.present).encode()), history.present)


def test_the_actions_reach_every_kind_of_data():
    documents = [history.present for seed in range(SAVED) for history in histories(seed, 20)]
    own = {kind_of(d.state.setup.sourced) for d in documents if d.state.setup.own_data}
    assert own == {"points", "values", "objective", "texts", "ratings", "matrix"}
    assert max(len(document.slides) for document in documents) > 3


def test_a_drawing_is_kept_while_another_kind_of_data_is_in_use():
    drawn = edit_the_data(edits.opening(ALGORITHMS["svm"]), Random(0))
    document = Document.of(drawn).captured()
    away = edits.with_algorithm(drawn, ALGORITHMS["linear-regression"])
    reopened = decode(encode(document.showing(SlideState(away)).updated()).encode())
    back = edits.with_algorithm(reopened.state.setup, ALGORITHMS["knn"])
    assert np.array_equal(back.points.X, drawn.points.X)


def test_slides_that_share_their_data_store_it_once():
    document = Document.of(edits.opening(ALGORITHMS["svm"])).captured().captured().captured()
    assert encode(document).count('"rows"') == 1


def test_the_edits_of_one_stroke_are_undone_together():
    start = history = History(Document.of(edits.opening(ALGORITHMS["svm"])))
    for stroke in "aab":
        state = SlideState(edit_the_data(history.present.state.setup, Random(0)))
        history = history.edited("", history.present.showing(state), stroke=stroke)
    assert len(history.past) == 2
    assert history.undone().undone().present == start.present


def test_four_panels_make_two_columns_of_two():
    layout = Layout().beside("tree").beside("formulas").beside("code")
    assert layout.stage == (("canvas", "code"), ("tree", "formulas"))
    assert Layout().without("canvas") == Layout()


def test_a_ready_example_starts_as_it_was_made_whatever_the_seed_was():
    mixture = ALGORITHMS["gaussian-mixture"]
    reseeded = replace(edits.opening(mixture), seed=5)
    assert edits.with_preset(reseeded, "By hand", mixture.presets["By hand"].data).seed == 0


def test_a_ready_examples_settings_go_when_its_data_does():
    network, tree = ALGORITHMS["neural-network"], ALGORITHMS["decision-tree"]
    usual = edits.opening(network)
    by_hand = edits.with_preset(usual, "By hand", network.presets["By hand"].data)
    assert by_hand.values != usual.values

    def on_return(setup):
        return edits.with_algorithm(edits.with_algorithm(setup, tree), network)

    assert on_return(by_hand).values == usual.values
    kept = on_return(edits.with_points(by_hand, by_hand.points.added(np.ones((1, 2)), 0)))
    assert (kept.values, len(kept.points)) == (by_hand.values, len(by_hand.points) + 1)
