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


def test_the_probabilities_are_counts(slide, says):
    (run,) = slide("categories", "Naive Bayes counts", 3)
    counts = [len(days(**given, Play=p)) for p in ("No", "Yes") for given in (SUNNY, {})]
    says("on {} of the {} days with no play, and on {} of the {} with", *counts)
    shown = "Outlook = Sunny", "{}/{}".format(*counts[:2]), "{}/{}".format(*counts[2:])
    assert shown in panel(run, "probabilities").rows


def test_the_larger_product_wins(slide, says):
    (run,) = slide("categories", "Multiply, and compare")
    assert list(DAYS[0].values())[:4] == ["Sunny", "Hot", "High", "Weak"]
    says("gives {} against {}", joint(1, "No"), joint(1, "Yes"))
    says("a posterior of {}%", 100 - posterior_of_play(run, 1))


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
