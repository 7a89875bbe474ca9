import numpy as np
import pytest
from figures import accuracy, changed, tested


def test_four_units_make_a_ring(slide):
    (run,) = slide("networks", "Forwards, then backwards")
    assert run.now.params.hidden_layer_sizes[0] == 4
    assert accuracy(run) == tested(run) == 100


def test_xor_needs_an_activation(slide):
    assert list(map(accuracy, slide("networks", "What the activation is for"))) == [51.5, 100]


def test_the_held_out_loss_falls_and_then_climbs(slide):
    (run,) = slide("networks", "Four hundred epochs")
    first, early = (changed(run, max_iter=epochs).metrics["test_loss"] for epochs in (1, 40))
    assert early < 0.6 * min(first, run.metrics["test_loss"])
    assert round(run.metrics["test_loss"], 2) == 0.8
    assert round(run.metrics["loss"], 2) == 0.07


def test_dropout_switches_off_its_share_of_the_units(slide):
    (run,) = slide("networks", "Dropout silences units", 2)
    masks = [mask for mask in run.now.state.batch.on if mask is not None]
    assert np.mean(np.concatenate(masks) == 0) == pytest.approx(0.3, abs=0.05)


def test_dropout_fits_worse_and_predicts_better(slide):
    runs = slide("networks", "Dropout narrows the gap")
    assert [round(run.metrics["test_loss"], 2) for run in runs] == [0.8, 0.43]
    assert list(map(tested, runs)) == [81.7, 86.7]


def test_a_larger_network_follows_the_spirals(slide):
    (run,) = slide("networks", "Your turn: two spirals")
    assert tested(run) < 70
    assert tested(changed(run, hidden_layer_sizes=(8, 8))) > 95
