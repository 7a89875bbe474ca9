import numpy as np
import pytest
from figures import accuracy, changed, tested

LESSON = "networks"


def test_four_units_make_a_ring(slide, says):
    (run,) = slide(LESSON, "Forward pass and backpropagation")
    assert run.now.params.hidden_layer_sizes[0] == 4
    says("gets {}%", min(accuracy(run), tested(run)))


def test_xor_needs_an_activation(slide, says):
    linear, tanh = slide(LESSON, "What the activation is for")
    says("and gets {}%", accuracy(linear))
    says("units get {}%", accuracy(tanh))


def test_the_test_loss_falls_and_then_climbs(slide, says):
    (run,) = slide(LESSON, "Four hundred epochs")
    first, early = (changed(run, max_iter=epochs).metrics["test_loss"] for epochs in (1, 40))
    assert early < 0.6 * min(first, run.metrics["test_loss"])
    says("climbs to {}", run.metrics["test_loss"])
    says("sinks to {}", run.metrics["loss"])


def test_dropout_switches_off_its_share_of_the_units(slide, quoted):
    (run,) = slide(LESSON, "Dropout silences units", 2)
    masks = np.concatenate([run.now.state.f[k].mask for k in (1, 2)])
    assert np.mean(masks == 0) == pytest.approx(quoted("probability {}")[0], abs=0.05)


def test_dropout_fits_worse_and_predicts_better(slide, says):
    runs = slide(LESSON, "Dropout narrows the gap")
    says("falls from {} to {}", *(run.metrics["test_loss"] for run in runs))
    says("from {}% to {}%", *map(tested, runs))


def test_a_larger_network_follows_the_spirals(slide, quoted):
    (run,) = slide(LESSON, "Your turn: two spirals")
    assert tested(run) < 70
    larger = changed(run, hidden_layer_sizes=(8, 8))
    assert min(accuracy(larger), tested(larger)) > quoted("passes {}%")[0]
