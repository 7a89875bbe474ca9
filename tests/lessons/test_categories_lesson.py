import csv
from importlib.resources import files

import pytest
from figures import changed

TABLE = files("mlviz_resources") / "tables" / "tennis.csv"
DAYS = list(csv.DictReader(TABLE.read_text("utf-8").splitlines()))
SUNNY = {"Outlook": "Sunny"}


def days(**values):
    return [day for day in DAYS if values.items() <= day.items()]


def joint(number, play):
    """Prior times likelihood, counted from the file."""
    product = len(days(Play=play)) / len(DAYS)
    for name, value in DAYS[number - 1].items():
        product *= len(days(**{name: value, "Play": play})) / len(days(Play=play))
    return product


def posterior_of_play(run, number):
    return 100 * run.run.spec.algorithm.probabilities(run.now, run.now.data.X)[1, number - 1]


def panel(run, name):
    (found,) = (each for each in run.scene.panels() if each.key == name)
    return found


def gain_at_the_root(run):
    impurity, sizes = run.model["impurity"], run.model["n_node_samples"]
    binary = (run.model[side][0] for side in ("children_left", "children_right"))
    children = run.model["children"][0] if "children" in run.model else binary
    return impurity[0] - sum(sizes[n] * impurity[n] for n in children) / sizes[0]


def test_the_root_has_the_textbook_entropy(slide, says):
    (run,) = slide("categories", "Fourteen days", 0)
    says("on {} days and not on {}", len(days(Play="Yes")), len(days(Play="No")))
    says("an entropy of {} bits", run.model["impurity"][0])


def test_outlook_gains_the_most(slide, says):
    (run,) = slide("categories", "Information gain", 5)
    first, second, *_ = panel(run, "gains").bars
    assert (first.label, second.label) == ("Outlook", "Humidity")
    says("mean entropy of {}", run.metrics["impurity"])
    says("gains {}. Humidity gains only {}", gain_at_the_root(run), second.value)


def test_the_tree_never_asks_the_temperature(slide, says):
    (run,) = slide("categories", "A branch for each value")
    right = (run.predictions == run.now.data.points.y).sum()
    says("{} pure leaves fit all {} days", run.model["n_leaves"], right)
    assert list(DAYS[0]).index("Temperature") not in run.model["feature"]


def test_one_hot_columns_need_a_larger_tree(slide, says):
    (run,) = slide("categories", "One-hot columns instead")
    native = changed(run, categorical="native")
    says("The root gains {}", gain_at_the_root(run))
    says("needs {} leaves, not {}", run.model["n_leaves"], native.model["n_leaves"])


def test_the_probabilities_are_counts(slide, says):
    (run,) = slide("categories", "Naive Bayes counts", 3)
    counts = [len(days(**given, Play=p)) for p in ("No", "Yes") for given in (SUNNY, {})]
    says("on {} of the {} days with no play, and on {} of the {} with", *counts)
    shown = "Outlook = Sunny", "{}/{}".format(*counts[:2]), "{}/{}".format(*counts[2:])
    assert shown in panel(run, "probabilities").rows


def test_the_larger_product_wins(slide, says):
    (run,) = slide("categories", "Multiply, and compare")
    assert list(DAYS[0].values())[:4] == ["Sunny", "Hot", "High", "Weak"]
    no, yes = joint(1, "No"), joint(1, "Yes")
    says("is {} for No and {} for Yes", no, yes)
    assert posterior_of_play(run, 1) == pytest.approx(100 * yes / (no + yes))


def test_a_count_of_zero_overrules_the_rest(slide, says, quoted):
    (run,) = slide("categories", "A count of zero")
    day = int(*quoted("Day {} is the same"))
    assert DAYS[day - 1] == DAYS[0] | {"Outlook": "Overcast", "Play": "Yes"}
    assert not days(Outlook="Overcast", Play="No")
    says("{}% sure", posterior_of_play(run, day))


def test_smoothing_pulls_the_posterior_towards_the_prior(slide, says, quoted):
    (run,) = slide("categories", "Your turn: Laplace smoothing")
    day, prior = int(*quoted("on day {}")), 100 * run.model["class_prior"][1]
    says("falls to {}%", posterior_of_play(run, day))
    says("approach {}%", prior)
    assert posterior_of_play(changed(run, alpha=1000), day) == pytest.approx(prior, abs=0.1)
