"""Right answers to the ready lessons' exercises, found without the code that judges them."""

import cmath
import re
from dataclasses import replace

from mlviz.data.typed import typed_number
from mlviz.document.exercise import Answer
from mlviz.exercises.posing import pose
from mlviz.usercode import consent
from mlviz.usercode.templates import starter

RING = [cmath.rect(2.3, cmath.tau * k / 5) for k in range(5)]
GOALS = {
    "Fit the curve": Answer(settings={"degree": 5}),
    "Untangle the spirals": Answer(settings={"gamma": 2, "C": 10}),
    "Stop it overfitting": Answer(settings={"min_samples_leaf": 25}),
    "Choose k": Answer(settings={"n_neighbors": 25}),
    "Learn XOR": Answer(settings={"activation": "tanh"}),
    "Lift the rings apart": Answer(settings={"kernel": "poly"}),
    "Trade variance for bias": Answer(settings={"min_samples_leaf": 10}),
    "Make k-means fail": Answer(points=(((30, 30), 0), ((31, 30), 0))),
    "Six points are enough": Answer(points=(((0, 0), 1), *(((p.real, p.imag), 0) for p in RING))),
}
# As a student might write them, and unlike the references.
BODIES = {
    "assign": "return [np.argmin([np.linalg.norm(x - c) for c in centroids]) for x in X]",
    "means": "return [sum(X[labels == j]) / sum(labels == j) for j in range(k)]",
    "squared_error_gradient": "return sum((x @ w - t) * x for x, t in zip(X, y)) / len(X)",
    "cross_entropy_gradient": "return (1 / (1 + np.exp(-X @ w)) - y) @ X / len(X)",
    "entropy": "return sum(-np.log2(np.mean(y == c)) for c in y) / len(y)",
    "best_split": (
        "v = sorted(set(x)); cost = lambda s: s.sum() * gini(y[s]); "
        "return min(np.convolve(v, [0.5, 0.5], 'valid'), key=lambda t: cost(x < t) + cost(x > t))"
    ),
    "vote": (
        "near = list(y[np.linalg.norm(X - query, axis=1).argsort()[:k]]); "
        "return max(near, key=near.count)"
    ),
}


def written(function, body=""):
    """The starter with that body, agreed to."""
    program = starter(function)
    source = re.sub(r"return .*", lambda _: body or BODIES[function], program.source, count=1)
    return consent.give(replace(program, source=source)).source


def right_answer(slide):
    """A number or a place is read from the solution as it is shown."""
    exercise = slide.script.exercise
    match exercise.kind:
        case "goal":
            return GOALS[slide.script.title]
        case "function":
            return Answer(source=written(exercise.function))
        case "choice":
            return Answer(choice=exercise.right)
    found = [*map(typed_number, re.findall(r"−?\d+(?:\.\d+)?", pose(slide).solution))]
    return Answer(number=found[0]) if exercise.kind == "number" else Answer(place=tuple(found[:2]))
