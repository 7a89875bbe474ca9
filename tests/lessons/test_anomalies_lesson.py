import re

import numpy as np
import pytest
from figures import changed

LESSON = "anomalies"
MIDDLE = np.zeros(2)


def test_the_forest_flags_the_shortest_paths(slide, says):
    (run,) = slide(LESSON, "Isolation forest: random splits")
    forest, flagged = run.now.state.forest, run.predictions == -1
    says("Over {} trees, the {} points", len(forest), flagged.sum())
    (paths,) = forest.mean(run.now.data.X)
    assert paths[flagged].max() < paths[~flagged].min()


def test_the_forest_takes_the_empty_middle_for_normal(slide):
    (run,) = slide(LESSON, "The hole in the ring")
    score = float(re.search(r"score ([\d.]+)", run.scene.probe(MIDDLE))[1])
    assert np.hypot(*run.now.data.X.T).min() > 1
    assert score < -run.model["offset"]


def test_the_mixture_finds_the_middle_unlikely(slide, says):
    _, mixture = slide(LESSON, "Anomalies as low density")
    says("{} Gaussians", len(mixture.model["means"]))
    assert "100% of points are likelier" in mixture.scene.probe(MIDDLE)


def test_an_activation_bends_the_autoencoder(slide, says):
    line, bent = slide(LESSON, "Autoencoder: a bottleneck of one unit")
    says("line, and explains {}%", 100 * line.metrics["explained_variance"])
    says("bends, and explains {}%", 100 * bent.metrics["explained_variance"])


def test_the_discriminator_ends_at_chance(slide, quoted):
    (run,) = slide(LESSON, "GAN: generator and discriminator")
    ratings = re.search(r"([\d.]+)% on the data and ([\d.]+)% on the", run.sentence)
    about = quoted("about {}% real")
    assert [float(rating) for rating in ratings.groups()] == pytest.approx(about * 2, abs=4)
    assert run.metrics["coverage"] > 0.8


def test_a_slow_discriminator_lets_the_generator_collapse(slide, says, quoted):
    quick, slow = slide(LESSON, "Mode collapse")
    says("{} times", quick.now.params.discriminator_rate / slow.now.params.discriminator_rate)
    under, over = quoted("under {}% of the points; on the left, over {}%")
    assert 100 * slow.metrics["coverage"] < under
    assert 100 * quick.metrics["coverage"] > over


def test_a_quicker_discriminator_cures_it(slide):
    (run,) = slide(LESSON, "Your turn: cure the mode collapse")
    assert run.metrics["coverage"] < 1 / 3
    assert changed(run, discriminator_rate=0.01).metrics["coverage"] > 4 / 5
