"""What the random forest shows and says."""

from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np

from mlviz.algorithms.legacy import Algorithm, Ending, Example, Formula, Moment, Phase, Scene
from mlviz.algorithms.supervised import probe_probabilities, probe_value
from mlviz.algorithms.trees.decision_tree.scans import by_feature, candidates, gain_panels
from mlviz.algorithms.trees.ensemble_picture import (
    EnsemblePicture,
    gallery,
    hovered_tree,
    prediction_look,
)
from mlviz.algorithms.trees.forest.fit import Params, State, Tally, fit, limits_of
from mlviz.algorithms.trees.options import TOO_LARGE, counterpart, too_much
from mlviz.algorithms.trees.tree import verdict
from mlviz.algorithms.trees.tree_picture import (
    TreePicture,
    feature_name,
    importance_bars,
    impurity_name,
)
from mlviz.arrays import Floats
from mlviz.data.datasets import Real
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.marks import Lines, Mark
from mlviz.scene.panels import Bar, Bars, Panel
from mlviz.scene.scene import Sizing
from mlviz.scene.words import count, number, percent, tex

Now = Moment[Sample, Params, State]

FAINT_TREES = 8


def explain(now: Now) -> Any:
    state, data, tally = now.state, now.data, now.state.tally
    hovered = hovered_tree(now, tally.forest)
    sizing = None
    if hovered is not None:
        marks = TreePicture(tally.forest.trees[hovered], data).model(now, whole=False)
    else:
        marks = _marks(now)
        if state.phase != "vote":
            areas, unseen = np.maximum(state.draws, 0.8), state.draws == 0
            sizing = Sizing(data.ids, areas, "larger: drawn more often", unseen, "out of bag")
    figures = [("Trees", f"{len(tally.forest):,}")]
    if tally.judged:
        figures.insert(0, ("Out-of-bag error", _error(now, tally.oob_error)))
    sentence, formula = WORDS[state.phase](now)
    return Scene(
        sentence,
        formula,
        tuple(marks),
        partial(_panels, now),
        tuple(figures),
        partial(probe_value, data, state.predict)
        if data.regression
        else partial(probe_probabilities, data, state.probabilities),
        sizing=sizing,
    )


def _marks(now: Now) -> list[Mark]:
    state, data, forest = now.state, now.data, now.state.tally.forest
    if state.tree is None:
        return []
    one = TreePicture(state.tree, data)
    if state.phase != "vote":
        tried = by_feature(state.scan) if state.scan else []
        return [*(candidates(one, 0, tried[0])[:1] if tried else []), *one.model(now, whole=False)]
    picture = EnsemblePicture(forest, now)
    if not data.regression:
        return picture.regions(lambda total: total / len(forest), "share of the vote")
    singles = tuple(TreePicture(tree, data).steps(now)[0] for tree in forest.trees[-FAINT_TREES:])
    return [
        Lines("singles", singles, "muted", 1, opacity=0.4, legend="the latest trees"),
        picture.prediction(state.predict, "mean of the trees"),
    ]


def _error(now: Now, error: float) -> str:
    return number(error) if now.data.regression else percent(error)


def _bag_words(now: Now) -> tuple[str, Formula]:
    draws, tree = now.state.draws, len(now.state.tally.forest) + 1
    n, unseen = len(draws), int((draws == 0).sum())
    if not now.params.bootstrap:
        return (
            f"Bootstrap is off, so tree {tree} gets all {count(n, 'point')}, once each. "
            "None is left out to test it on."
        ), Formula(r"\text{bag} = \text{every point}", f"n = {n}")
    return (
        f"Tree {tree} draws {count(n, 'point')} with replacement. {(draws > 1).sum():,} came up "
        f"more than once, and {unseen:,} ({percent(unseen / n)}) never did: they are out of bag."
    ), Formula(
        r"P(\text{out of bag}) = \left(1 - \frac{1}{n}\right)^n",
        rf"= \left(1 - \frac{{1}}{{{n}}}\right)^{{{n}}} = {tex((1 - 1 / n) ** n)}",
    )


def _pick_words(now: Now) -> tuple[str, Formula]:
    state, data, d = now.state, now.data, now.data.X.shape[1]
    assert state.tree is not None
    m, wanted = limits_of(now.params).features_tried(d), now.params.max_features
    rule = {"sqrt": r"\lfloor \sqrt{d} \rfloor", "log2": r"\lfloor \log_2 d \rfloor", "None": "d"}
    formula = Formula(
        "m = " + rule.get(str(wanted), r"\text{features tried}"),
        rf"d = {d}, \quad m = {m}",
    )
    if state.scan is None or not len(state.tree.branches):
        return "The points in this bag need no cut, or allow none: the tree is one leaf.", formula
    names = " and ".join(feature_name(data, f) for f in state.scan.features[:2, 0])
    offer = f"only {m} of the {d} features, drawn at random{f': {names}' if m <= 2 else ''}"
    if m == d:
        offer = "any feature, so only the bags make the trees differ"
    question = TreePicture(state.tree, data).question_at(0)
    return f"The first cut may use {offer}. The best cut on offer is {question}.", formula


def _tree_words(now: Now) -> tuple[str, Formula]:
    state, data, tree = now.state, now.data, now.state.tree
    assert tree is not None
    unseen = state.draws == 0
    made, y = verdict(tree.outputs(data.X[unseen])), data.y[unseen]
    grown = (
        f"Tree {len(state.tally.forest) + 1} grows to {count(len(tree.leaves), 'leaf', 'leaves')}."
    )
    if not len(y):
        return f"{grown} It has seen every point.", Formula(
            r"h(x) = \text{the answer of the leaf of } x", rf"\text{{leaves}} = {len(tree.leaves)}"
        )
    if data.regression:
        total, loss = float(((made - y) ** 2).sum()), "(h(x_i) - y_i)^2"
        result = f"has a squared error of {number(total / len(y))} on"
    else:
        total, loss = float((made != y).sum()), r"[h(x_i) \ne y_i]"
        result = f"gets {total:,.0f} wrong ({percent(total / len(y))}) of"
    return f"{grown} Alone, it {result} the {count(len(y), 'point')} it never saw.", Formula(
        rf"\text{{error}} = \frac{{1}}{{n_{{\text{{out}}}}}} \sum_i {loss}",
        rf"= {tex(total)} \,/\, {len(y)} = {tex(total / len(y))}",
    )


def _vote_words(now: Now) -> tuple[str, Formula]:
    tally, trees = now.state.tally, len(now.state.tally.forest)
    together = "are averaged" if now.data.regression else "vote"
    opening = f"The {trees:,} trees {together}." if trees > 1 else "The forest is one tree so far."
    error = "mean squared error" if now.data.regression else "error"
    if tally.judged:
        judged = "Asking only trees that never saw a point, the out-of-bag"
    else:
        judged = "No point is out of bag; the training"
    return f"{opening} {judged} {error} is {_error(now, _curve(tally))}.", Formula(
        r"f(x) = \frac{1}{T} \sum_{t=1}^{T} h_t(x)",
        rf"T = {trees}, \quad \text{{error}} = {tex(_curve(tally))}",
    )


WORDS = {"bag": _bag_words, "pick": _pick_words, "tree": _tree_words, "vote": _vote_words}


def _curve(tally: Tally) -> float:
    return tally.oob_error if tally.judged else tally.error


def _importances(now: Now) -> Floats:
    forest = now.state.tally.forest
    return forest.importances(now.data.X.shape[1], np.ones(len(forest)))


def _panels(now: Now) -> tuple[Panel, ...]:
    state, trees = now.state, now.state.tally.forest.trees
    if state.tree is not None and state.phase != "vote":
        trees = (*trees, state.tree)
    panels: list[Panel] = [
        *gallery(
            "The trees",
            len(trees),
            lambda n: prediction_look(now, trees[n]),
            lambda n: str(n + 1),
            touched=state.tree is not None,
        )
    ]
    if state.scan and (tried := by_feature(state.scan)):
        return (*panels, *gain_panels(now.data, tried))
    if state.tree is None:
        return (*panels, _draw_counts(state))
    if state.phase == "vote":
        return (*panels, *importance_bars(now.data, _importances(now)))
    picture = TreePicture(state.tree, now.data, impurity_name(now.data, now.params.criterion))
    return (*panels, picture.diagram(None, f"Tree {len(trees)}"))


def _draw_counts(state: State) -> Bars:
    counts = np.bincount(np.minimum(state.draws, 4), minlength=5).tolist()
    names = "never", "once", "twice", "3 times", "4 or more"
    bars = tuple(Bar(name, n, f"{n:,}") for name, n in zip(names, counts, strict=True))
    return Bars("draws", "Points by how often they were drawn", bars)


def conclude(now: Now) -> str:
    tally = now.state.tally
    if now.ending is not Ending.CONVERGED:
        return TOO_LARGE
    oob = f", with an out-of-bag error of {_error(now, tally.oob_error)}" if tally.judged else ""
    return f"Finished: {count(len(tally.forest), 'tree')} grown{oob}."


def learned(now: Now) -> dict[str, Any]:
    tally, found = now.state.tally, dict[str, Any](feature_importances=_importances(now))
    if tally.judged:
        scale = (tally.oob_variance or 1) if now.data.regression else 1
        found["oob_score"] = 1 - tally.oob_error / scale
    return found


def objection(data: Sample, params: Params) -> str:
    tried = limits_of(params).features_tried(data.X.shape[1])
    return too_much(data, params.n_estimators, params.max_depth, tried)


ALGORITHM = Algorithm(
    id="random-forest",
    tagline="Many trees, each shown a different draw of the data, vote.",
    needs="classes",
    params=Params,
    phases={
        "bag": Phase("Draw a bag of points", detail=True),
        "pick": Phase("Pick features", detail=True),
        "tree": Phase("Grow the tree", detail=True),
        "vote": Phase("Vote"),
    },
    fit=fit,
    explain=explain,
    conclude=conclude,
    track=lambda state: {"curve": _curve(state.tally)},
    curve_label="error (out of bag, with bootstrap)",
    learned=learned,
    metrics=lambda now: {"oob_error": now.state.tally.oob_error} if now.state.tally.judged else {},
    example=Example(Shape("moons", noise=0.45), {"n_estimators": 19}, 2, inside_first=True),
    presets={
        "Regression: averaged steps": Example(
            Shape("sine", 60, 0.4), {"task": "regression", "n_estimators": 20}, 2, True
        ),
        "No chance, no forest": Example(
            Shape("moons", noise=0.45),
            {"n_estimators": 10, "bootstrap": False, "max_features": None},
            inside_first=True,
        ),
        "Wine: which features matter": Example(Real("wine"), {"n_estimators": 40}, 8, True, 0.3),
    },
    objection=objection,
    fitted=lambda state: state.tally.fitted,
    reference=lambda data, params: counterpart("ensemble.RandomForest", data, asdict(params)),
    carries_on=False,
)
