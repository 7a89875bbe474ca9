"""Explains one step and gets it ready to draw."""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from textwrap import shorten
from time import perf_counter

import numpy as np

from mlviz.algorithms.base import AnyAlgorithm
from mlviz.algorithms.moment import AnyMoment
from mlviz.algorithms.supervised import DECISION
from mlviz.scene.marks import Mark, Regions
from mlviz.scene.panels import Deferred, Panel, Paragraph, Plot, Text
from mlviz.scene.space import Space
from mlviz.scene.words import capitalised, number, percent
from mlviz.training.finer import Finer
from mlviz.training.lights import lights, lit_panel, row_marks
from mlviz.training.meshes import sampled_space
from mlviz.training.messages import MODEL, Picture, Request, Scoring
from mlviz.training.pinned import PinnedRun
from mlviz.training.row_table import row_table
from mlviz.training.run import Run
from mlviz.training.sampling import Interrupted, Sampler, Viewport
from mlviz.training.score_panels import PAGE_OF, classifier_panels, metrics_table, regressor_panels
from mlviz.training.scores import (
    NO_MODEL,
    Scores,
    classifies,
    is_supervised,
    own_metrics,
    predict_every_row,
    score,
)
from mlviz.training.spec import RunSpec
from mlviz.training.thresholds import Detector, rates_in_words
from mlviz.training.workings import Workings, workings_of

QUICK_REPLAY_SECONDS = 0.03  # a longer wait for large variables is left to the fine picture
OWN_BOUNDARY = "boundary and margins at 0"
HEADLINES: tuple[tuple[str, str, Callable[[float], str]], ...] = (
    ("accuracy", "Accuracy", percent),
    ("test_accuracy", "Test accuracy", percent),
    ("r2", "R²", number),
    ("test_r2", "Test R²", number),
)


def make_picture(
    run: Run,
    now: AnyMoment,
    request: Request,
    finer: Finer | None,
    pinned: PinnedRun | None,
    sampler: Sampler,
    fine: bool,
    stop: Callable[[], bool],
) -> Picture:
    algorithm, step = run.spec.algorithm, now.step
    now = replace(now, view=request.view.bounds, hovered=request.hovered, row=request.row)
    scene, scoring, phase = algorithm.draw(now), request.scoring, algorithm.phase(now.state.phase)
    marks, scores, detector = scene.marks, Scores({}, np.zeros(0)), None
    scored = algorithm.score_ahead is None or algorithm.score_ahead(now, lambda: True)
    if not scored:
        request = replace(request, reference=None, scores=False)
    elif is_supervised(algorithm):
        scores = score(now.data, predict_every_row(algorithm, now))
    overlay, agreement = _compare(request, run.segment(step).spec, now, scores, fine, stop)
    overlay += pinned.marks(now, request.view, fine, stop) if pinned else ()
    if len(scores.predictions) and classifies(algorithm, now.data):
        detector = Detector(algorithm, now, scoring.positive, scoring.threshold)
        if scoring.threshold is not None:
            scores, marks = score(now.data, detector.predictions()), _thresholded(marks, detector)

    title, sentence, workings = phase.title, phase.sentence(now), None
    if (request.workings and not request.hurried) or request.workings_staged or finer:
        workings = workings_of(run, now, finer, request.watched, stop if fine else _soon())
        if fine and not workings.complete:
            raise Interrupted
    table = None
    if (request.table and not request.hurried) or request.table_staged:
        table = row_table(run, now, scores.predictions, detector, stop if fine else _soon())
        if fine and table and not table.complete:
            raise Interrupted
    if workings and finer and finer.line:
        title, sentence = f"{title}: {finer.label}", _line_sentence(workings)
    if workings and request.workings:
        marks += tuple(lights(algorithm, now, marks, workings, request.pointed))
    own = {mark.key for mark in marks}
    framed = request.workings and not request.playing  # or the frame would flicker
    marks += tuple(mark for mark in row_marks(now, workings, framed) if mark.key not in own)

    def finished(panel: Panel) -> Panel:
        if isinstance(panel, Deferred) and fine:
            panel = panel.make()
        if isinstance(panel, Plot):
            view = Viewport(panel.bounds, 2 * panel.height, 2 * panel.height)
            marks = (sampler.sample(mark, view, False, stop) for mark in panel.marks)
            return replace(panel, marks=tuple(marks))
        return sampled_space(panel, fine, stop) if isinstance(panel, Space) else panel

    def on_stage(panel: Panel) -> Panel:
        pointing = request.pointed.name and workings and not workings.in_helper
        return finished(lit_panel(algorithm, panel, request.pointed) if pointing else panel)

    if workings and workings.watched:
        workings = replace(workings, watched=finished(workings.watched))
    headlines = [
        (label, write(scores.metrics[name]))
        for name, label, write in HEADLINES
        if name in scores.metrics
    ]
    if detector and request.scores and scoring.page == "threshold":
        rows = now.data.is_test if now.data.is_test.any() else ~now.data.is_test
        flags = (
            labels[rows] == detector.positive for labels in (now.data.points.y, scores.predictions)
        )
        rates = rates_in_words(*flags)
        headlines = [headlines[-1], *((name, rates[name]) for name in ("Precision", "Recall"))]
    mistakes = np.zeros((0, 2))
    if not scored:
        headlines = [("Scores", "computing…")]
    if detector:
        mistakes = now.data.points.xy.compress(scores.predictions != now.data.points.y, axis=0)
    wants_scores = request.scores and not request.hurried and scoring.page != "sweep"
    if scored and (request.listing or not PAGE_OF.keys().isdisjoint(request.staged)):
        wants_scores, scoring = True, replace(scoring, page="all")
    if wants_scores:
        scores = replace(scores, metrics=scores.metrics | own_metrics(algorithm, now))
    has_own_tiles = algorithm.program or algorithm.resamples
    loss_tile = [] if has_own_tiles else [(capitalised(now.loss_name), number(now.loss))]
    inside = cache(lambda: tuple(scene.panels()))
    shown = (panel for column in scene.columns for panel in column)
    own_keys = set(request.staged) - PAGE_OF.keys()
    offered = (*shown, *inside()) if own_keys - scene.on_request.keys() or request.listing else ()
    offered += tuple(
        make() for k, make in scene.on_request.items() if request.listing or k in own_keys
    )
    if MODEL in own_keys:
        offered += tuple(replace(finished(first), key=MODEL) for first in (*inside(), *offered)[:1])
    score_panels: tuple[Panel, ...] = ()
    if wants_scores and algorithm.resamples:  # it has many models, whose scores are its insides
        score_panels = () if request.listing else tuple(map(finished, inside()))
    elif wants_scores:
        score_panels = _score_panels(algorithm, now, scores, detector, scoring)
    return Picture(
        title,
        sentence,
        scene,
        (*(sampler.sample(mark, request.view, fine, stop) for mark in marks), *overlay),
        tuple(tuple(map(on_stage, column)) for column in scene.columns if not request.comparing),
        tuple(map(finished, inside())) if request.panels and not request.hurried else (),
        score_panels,
        tuple(
            on_stage(p) if p.key in own_keys else p
            for p in offered
            if request.listing or p.key in own_keys
        ),
        (*headlines, *loss_tile, *scene.figures)[:3],
        mistakes,
        workings,
        fine,
        phase.slow,
        agreement,
        scores.metrics,
        table,
    )


def _soon() -> Callable[[], bool]:
    patience = perf_counter() + QUICK_REPLAY_SECONDS
    return lambda: perf_counter() > patience


def _line_sentence(workings: Workings) -> str:
    statement = " ".join(workings.listing.block.split())
    result = shorten(workings.result, 110, placeholder=" …") or "no variable changes"
    return f"{shorten(statement, 110, placeholder=' …')}   →   {result}"


def _thresholded(marks: tuple[Mark, ...], detector: Detector) -> tuple[Mark, ...]:
    """A step that shows only a part of the model keeps its picture, under a dashed line."""
    kept = tuple(mark for mark in marks if mark.key != DECISION)
    # Margins belong to the model's own boundary, and its slacks and width are measured from them.
    own = (m for m in marks if m.key == DECISION and isinstance(m, Regions) and m.margin)
    faint = (replace(m, proposal=True, proposal_role="muted", legend=OWN_BOUNDARY) for m in own)
    return replace(detector.regions(), proposal=len(kept) == len(marks)), *faint, *kept


def _compare(
    request: Request,
    spec: RunSpec,
    now: AnyMoment,
    scores: Scores,
    fine: bool,
    stop: Callable[[], bool],
) -> tuple[tuple[Mark, ...], str]:
    reference = request.reference
    if reference is None or reference.spec != spec:
        return (), ""
    ours = scores.predictions if len(scores.predictions) else predict_every_row(spec.algorithm, now)
    # scikit-learn's model is the same at every step, so it is sampled once for a view.
    if (request.view, True) not in reference.sampled and (
        request.view,
        fine,
    ) not in reference.sampled:
        mark = reference.mark(now)
        sampled = (Sampler().sample(mark, request.view, fine, stop),) if mark else ()
        reference.sampled.clear()
        reference.sampled[request.view, fine] = sampled
    return next(iter(reference.sampled.values())), reference.agreement(ours)


def _score_panels(
    algorithm: AnyAlgorithm,
    now: AnyMoment,
    scores: Scores,
    detector: Detector | None,
    scoring: Scoring,
) -> tuple[Panel, ...]:
    if detector is not None:
        return classifier_panels(detector, scores, scoring)
    if not algorithm.has_model(now):
        return (Text("scores", "Scores", (Paragraph(NO_MODEL),)),)
    if is_supervised(algorithm):
        return regressor_panels(now, scores)
    return (metrics_table(now, scores.metrics),)
