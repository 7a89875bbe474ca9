"""A general rule must hold on most seeds, and not only on the one that its slide shows."""

import pytest
from figures import changed
from sklearn.metrics import adjusted_rand_score

SEEDS = range(6)

# The lesson, the slide, the measure, and the positions of the better run and the worse.
RULES = [
    ("regression", "From degree 3 to degree 9", "test_r2", 1, 0),
    ("regression", "Ridge tames the curve", "test_r2", 0, 1),
    ("bayes", "QDA needs more points", "test_accuracy", 0, 1),
    ("margins", "Gamma sets the kernel's width", "test_accuracy", 0, 1),
    ("forest", "Cost-complexity pruning", "test_accuracy", 1, 0),
    ("forest", "A forest without randomness", "test_accuracy", 1, 0),
    ("boosting", "The learning rate", "test_r2", 1, 0),
    ("validation", "Ask more neighbours", "validation accuracy", 0, 1),
    ("validation", "The final test", "test_accuracy", 0, 1),
    ("bias-variance", "The Bayes boundary", "variance", 1, 0),
    ("networks", "Dropout narrows the gap", "test_loss", 1, 0),
    ("clustering", "A bad start", "inertia", 1, 0),
    ("neighbours", "A larger k, a smoother boundary", "test_accuracy", 1, 0),
]

pytestmark = pytest.mark.parametrize("which", ["data", "run"])


def mostly(outcomes):
    return sum(outcomes) >= 2 / 3 * len(SEEDS)


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule[1])
def test_the_better_run_mostly_wins(reseeded, which, rule):
    lesson, title, measure, better, worse = rule
    sign = -1 if measure in ("test_loss", "inertia", "variance") else 1
    samples = (reseeded(lesson, title, which, seed) for seed in SEEDS)
    scores = ([sign * run.metrics[measure] for run in runs] for runs in samples)
    assert mostly(each[better] > each[worse] for each in scores)


def test_boosting_mostly_overfits_in_the_end(reseeded, which):
    runs = (reseeded("boosting", "Your turn: when to stop", which, seed)[0] for seed in SEEDS)
    assert mostly(
        changed(run, n_estimators=30).metrics["test_r2"] > run.metrics["test_r2"] for run in runs
    )


@pytest.mark.parametrize(
    ("title", "least"),
    [
        ("Long clusters need a mixture", 12),
        ("DBSCAN follows the density", 18),
        ("Hierarchical: merge the closest", 18),
    ],
)
def test_the_groups_are_found_on_most_of_twenty_seeds(reseeded, which, title, least):
    runs = (reseeded("clustering", title, which, seed)[-1] for seed in range(20))
    agreements = (adjusted_rand_score(run.now.data.points.y, run.predictions) for run in runs)
    assert sum(each > 0.9 for each in agreements) >= least
