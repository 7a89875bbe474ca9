import re

import numpy as np
import pytest
from figures import changed

LESSON = "anomalies"
MIDDLE = np.zeros(2)


def test_the_forest_flags_nine(slide):
    (run,) = slide(LESSON, "Isolation forest: cut at random")
    assert dict(run.scene.figures) == {"Anomalies": "9", "Trees": "25"}


def test_the_forest_takes_the_empty_middle_for_ordinary(slide):
    (run,) = slide(LESSON, "The hole in the ring")
    score = float(re.search(r"score ([\d.]+)", run.scene.probe(MIDDLE))[1])
    assert np.hypot(*run.now.data.X.T).min() > 1
    assert score < -run.model["offset"]


def test_the_mixture_finds_the_middle_unlikely(slide):
    _, mixture = slide(LESSON, "A mixture knows the hole is empty")
    assert len(mixture.model["means"]) == 8
    assert "100% of points are likelier" in mixture.scene.probe(MIDDLE)


def test_an_activation_bends_the_autoencoder(slide):
    runs = slide(LESSON, "Autoencoder: through one number")
    assert [round(100 * run.metrics["explained_variance"], 1) for run in runs] == [76.3, 99.3]


def test_the_discriminator_is_left_guessing(slide):
    (run,) = slide(LESSON, "GAN: forger and detective")
    ratings = re.search(r"real points ([\d.]+)% real and samples ([\d.]+)%", run.sentence)
    assert [float(rating) for rating in ratings.groups()] == pytest.approx([50, 50], abs=4)
    assert run.metrics["coverage"] > 0.8


def test_a_slow_discriminator_lets_the_generator_collapse(slide):
    quick, slow = slide(LESSON, "Mode collapse")
    assert quick.now.params.discriminator_rate == pytest.approx(
        20 * slow.now.params.discriminator_rate
    )
    assert quick.metrics["coverage"] > 4 / 5
    assert slow.metrics["coverage"] < 1 / 3


def test_a_quicker_discriminator_rescues_it(slide):
    (run,) = slide(LESSON, "Try it: rescue the GAN")
    assert run.metrics["coverage"] < 1 / 3
    assert changed(run, discriminator_rate=0.01).metrics["coverage"] > 4 / 5
