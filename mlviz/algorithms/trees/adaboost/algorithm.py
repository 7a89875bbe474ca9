"""What AdaBoost shows and says."""

from dataclasses import asdict
from functools import partial
from typing import Any

import numpy as np

from mlviz.algorithms.legacy import Algorithm, Ending, Example, Formula, Moment, Phase, Scene
from mlviz.algorithms.supervised import probe_probabilities
from mlviz.algorithms.trees.adaboost.fit import Params, State, Stump, fit
from mlviz.algorithms.trees.ensemble_picture import (
    EnsemblePicture,
    gallery,
    hovered_tree,
    prediction_look,
)
from mlviz.algorithms.trees.options import TOO_LARGE, counterpart, too_much
from mlviz.algorithms.trees.tree_picture import TreePicture, importance_bars, rings
from mlviz.arrays import Bounds, Floats
from mlviz.data.datasets import Real
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.marks import Dots, Lines, Mark, curve
from mlviz.scene.panels import Panel, Plot
from mlviz.scene.scene import Sizing
from mlviz.scene.words import count, number, percent, tex

Now = Moment[Sample, Params, State]

SAY = r"\alpha = \eta \left(\ln \frac{1 - \varepsilon}{\varepsilon} + \ln(K - 1)\right)"
AREA = 1.6  # of a point of average weight, which leaves room to shrink


def explain(now: Now) -> Any:
    data, council = now.data, now.state.council
    sentence, formula = _words(now)
    return Scene(
        sentence,
        formula,
        tuple(_marks(now)),
        partial(_panels, now),
        (("Stumps", f"{len(council.says):,}"),),
        partial(probe_probabilities, data, lambda X: council.shares(council.votes.total(X))),
        sizing=Sizing(data.ids, _areas(now), "area: weight"),
    )


def _areas(now: Now) -> Floats:
    return AREA * len(now.data.y) * now.state.weights


def _marks(now: Now) -> list[Mark]:
    state, data, council = now.state, now.data, now.state.council
    if (hovered := hovered_tree(now, council.votes)) is not None:
        return TreePicture(council.votes.trees[hovered], data).model(now, whole=False)
    if state.stump is None:
        return []
    stump = TreePicture(state.stump.tree, data)
    if state.phase != "vote":
        wrong = state.stump.wrong
        sizes = 8 + np.clip(10 * np.sqrt(_areas(now)[wrong]), 4, 46)
        missed = rings("missed", data.xy[wrong], "its mistakes", size=sizes)
        return [*stump.model(now, whole=False), missed]
    # Stumps disagree so much that even a safe lead is a small share of the say.
    regions = EnsemblePicture(council.votes, now).regions(council.shares, "lead in the vote", 0.4)
    return regions if now.ending else [*regions, stump.cuts("accent", 1.6, "newest stump")]


def _words(now: Now) -> tuple[str, Formula]:
    state, n, stump = now.state, len(now.data.y), now.state.stump
    if stump is None:
        return (
            f"All {n:,} points start with the same weight. Each stump will be one cut, chosen to "
            "suit the heaviest points."
        ), Formula(r"w_i = \frac{1}{n}", rf"= \frac{{1}}{{{n}}} = {tex(1 / n)}")
    wrong, says = int(stump.wrong.sum()), state.council.says
    if state.phase == "stump":
        asks = "finds no cut"
        if len(stump.tree.branches):
            asks = f"asks {TreePicture(stump.tree, now.data).question_at(0)}"
            if len(set(answers := stump.tree.value[1:].argmax(axis=1))) == 1:
                asks += f", but {now.data.class_name(answers[0])} is heaviest on both sides"
        return (
            f"Stump {len(says) + 1} {asks}. It gets {count(wrong, 'point')} wrong "
            f"({percent(wrong / n)}), which carry {percent(stump.error)} of the weight."
        ), Formula(r"\varepsilon = \sum_{i\ \text{wrong}} w_i", f"= {tex(stump.error)}")
    if state.phase == "vote":
        return _vote_words(now, stump)
    return (
        f"Its mistakes swell and the rest shrink: the weight on {count(wrong, 'point')} goes from "
        f"{percent(stump.error)} to "
        f"{percent(state.weights[stump.wrong].sum())}. The next stump must heed them."
    ), Formula(
        r"w_i \leftarrow w_i \, e^{-\alpha [\text{right}]} \,/\, Z",
        rf"e^{{-\alpha}} = e^{{-{tex(says[-1])}}} = {tex(np.exp(-says[-1]))}",
    )


def _vote_words(now: Now, stump: Stump) -> tuple[str, Formula]:
    council, error = now.state.council, stump.error
    if not error:
        return (
            "This stump makes no mistake. Its say would be endless, so it is given 1, and there "
            "is nothing left to boost."
        ), Formula(SAY, r"\varepsilon = 0, \quad \alpha = 1")
    say, wrong = council.says[-1], int((council.fitted != now.data.y).sum())
    return (
        f"An error of {percent(error)} earns it a say of {number(say)}. The weighted vote of "
        f"{count(len(council.says), 'stump')} gets {count(wrong, 'point')} wrong."
    ), Formula(
        SAY,
        rf"= {tex(now.params.learning_rate)} \left(\ln \frac{tex(1 - error)}{tex(error)}"
        rf" + \ln {len(now.data.classes) - 1}\right) = {tex(say)}",
    )


def _say_curve(now: Now) -> Plot:
    K, council = len(now.data.classes), now.state.council
    errors = np.linspace(0.02, 1 - 1 / K, 60)
    says = now.params.learning_rate * np.log((1 - errors) / errors * (K - 1))
    earned = np.column_stack([council.errors, council.says])
    marks = (
        Lines("rule", curve(errors, says), "muted"),
        Dots("earlier", earned[:-1], "ink", size=6, legend="earlier stumps"),
        Dots("newest", earned[-1:], "accent", size=11, legend="newest"),
    )
    top = max([says[0], *council.says])
    bounds = Bounds(-0.02, 1.02 - 1 / K, -0.05 * top, 1.08 * top)
    return Plot("say", "Say for each error", marks, bounds, "weighted error", "say", height=160)


def _importances(now: Now) -> Floats:
    council = now.state.council
    return council.votes.importances(now.data.X.shape[1], np.array(council.says))


def _panels(now: Now) -> tuple[Panel, ...]:
    council = now.state.council
    stumps = gallery(
        "Stumps and their say",
        len(council.says),
        lambda n: prediction_look(now, council.votes.trees[n]),
        lambda n: number(council.says[n], 2),
        touched=now.state.phase != "stump",
    )
    bars = importance_bars(now.data, _importances(now)) if council.says else ()
    return (*stumps, _say_curve(now), *bars)


def conclude(now: Now) -> str:
    state, stumps = now.state, count(len(now.state.council.says), "stump")
    if now.ending is Ending.DIVERGED:
        return TOO_LARGE
    if now.ending is Ending.UNSUITABLE_DATA:
        return "No single cut does better than guessing here, so boosting cannot start."
    if state.phase == "stump":
        return f"Stopped after {stumps}: the next one does no better than guessing."
    if state.stump and not state.stump.error:
        return f"Finished after {stumps}: the last one makes no mistake."
    return f"Finished: {stumps} added."


def learned(now: Now) -> dict[str, Any]:
    council = now.state.council
    return {
        "estimator_weights": np.array(council.says),
        "estimator_errors": np.array(council.errors),
        "feature_importances": _importances(now),
    }


ALGORITHM = Algorithm(
    id="adaboost",
    tagline="One-cut trees, each aimed at the last one's mistakes, vote by merit.",
    needs="classes",
    params=Params,
    phases={
        "start": Phase("Weigh points equally"),
        "stump": Phase("Fit a stump", detail=True),
        "vote": Phase("Give it a say"),
        "weigh": Phase("Reweigh the points", detail=True),
    },
    fit=fit,
    explain=explain,
    conclude=conclude,
    track=lambda state: {"curve": state.council.error},
    curve_label="training error",
    learned=learned,
    metrics=lambda now: {},
    example=Example(Shape("circles", 80), {"n_estimators": 20}, 2, inside_first=True),
    presets={
        "Three classes": Example(Shape("blobs", 90, 0.45), {"n_estimators": 15}, 2, True),
        "Outliers take the weight": Example(Shape("outliers", 80), {"n_estimators": 20}, 2, True),
        "Breast cancer": Example(Real("breast-cancer"), {"n_estimators": 40}, 8, True, 0.3),
    },
    objection=lambda data, params: too_much(data, params.n_estimators, 1),
    fitted=lambda state: state.council.fitted,
    reference=lambda data, params: counterpart("ensemble.AdaBoost", data, asdict(params)),
    carries_on=False,
)
