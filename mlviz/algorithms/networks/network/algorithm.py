"""What the neural network shows and says."""

from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from mlviz.algorithms import supervised
from mlviz.algorithms.legacy import Algorithm, Estimator, Example, Formula, Scene
from mlviz.algorithms.networks import backprop_explain as common
from mlviz.algorithms.networks.backprop_explain import Now
from mlviz.algorithms.networks.network.fit import Params, fit
from mlviz.algorithms.networks.network.panels import galleries, panels, shows_pictures, wiring_of
from mlviz.algorithms.networks.task import input_count, outputs_of, size_objection
from mlviz.algorithms.networks.wiring import Wiring
from mlviz.arrays import Floats
from mlviz.data.datasets import Real
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape
from mlviz.scene.marks import Dots, Labels, Lines, Mark, halos, segments
from mlviz.scene.words import count, number, percent, tex

MOST_LABELS = 16


def explain(now: Now) -> Any:
    state, data, wiring = now.state, now.data, wiring_of(now)
    sentence, formula = _words(now, wiring)
    probe = partial(supervised.probe_probabilities, data, state.probabilities)
    if data.regression:
        probe = partial(supervised.probe_value, data, state.predict)
    return Scene(
        sentence,
        formula,
        (*_model_marks(now, wiring), *_step_marks(now), *common.batch_marks(now)),
        partial(panels, now, wiring),
        common.figures(now),
        probe,
        stage=(galleries(now),) if shows_pictures(now) else (),
    )


def _model_marks(now: Now, wiring: Wiring) -> list[Mark]:
    state, data, hovered = now.state, now.data, wiring.find(now.hovered)
    unit: list[Mark] = []
    if hovered:
        unit = [wiring.heat(hovered)]
    elif state.phase == "backward":
        blamed = common.most_blamed(state)
        unit = [wiring.heat(blamed, f"most to blame: {wiring.name(blamed)}")]
    if data.regression:
        return [*unit, supervised.fitted_curve(now, state.predict)]
    regions = supervised.decision_regions(data, state.probabilities)
    if unit:
        return [
            *unit,
            replace(regions, key="outline", proposal=True, proposal_role="ink", tint_legend=""),
        ]
    return [regions]


def _guesses(now: Now) -> Floats:
    """For the batch, as the forward pass made them: with any units dropped."""
    task, batch = now.state.task, now.state.batch
    assert batch
    if task.targets:
        return task.targets.to_user(batch.a[-1][0])
    p = task.guess(batch.a[-1])
    return np.concatenate([1 - p, p]) if len(p) == 1 else p


def _step_marks(now: Now) -> list[Mark]:
    state, data, batch = now.state, now.data, now.state.batch
    if state.phase == "update":
        before = common.before_update(state)
        if data.regression:
            path = supervised.curve_in_view(now, before.predict)
            return [Lines("before", path, "accent", dashed=True, legend="before the update")]
        regions = supervised.decision_regions(data, before.probabilities, tint_legend="")
        return [replace(regions, key="before", proposal=True, legend="before the update")]
    if batch is None or state.phase not in ("forward", "loss"):
        return []
    xy, guesses = data.xy[batch.rows], _guesses(now)
    if data.regression:
        guessed = np.column_stack([xy[:, 0], guesses])[: common.MOST_RINGS]
        marks: list[Mark] = [Dots("guesses", guessed, "accent", "dot", 10, legend="guess")]
        if state.phase == "loss":
            sticks = segments(xy[: len(guessed)], guessed)
            marks.append(Lines("errors", sticks, "accent", 3, legend="error"))
        return marks
    if state.phase == "loss":
        return [halos("errors", xy, np.abs(batch.error).max(axis=0), "accent", "error")]
    if shows_pictures(now):  # the gallery has the guesses
        return []
    texts = (f"  {data.class_name(p.argmax())} {p.max():.0%}" for p in guesses.T[:MOST_LABELS])
    return [Labels("guesses", xy[:MOST_LABELS], tuple(texts), "accent", 14)]


def _words(now: Now, wiring: Wiring) -> tuple[str, Formula]:
    state, data, batch = now.state, now.data, now.state.batch
    if batch is None:
        loss = now.trail("curve")[-1]
        return (
            f"The {len(state.net.w):,} weights and biases start at random, so the network knows "
            f"nothing yet. Its loss is {number(loss)}."
        ), Formula(common.loss_symbols(state), f"= {tex(loss)}")
    if state.phase not in ("forward", "loss"):
        return common.training_words(now, wiring)
    truth, guesses = data.y[batch.rows[0]], _guesses(now)
    if state.phase == "forward":
        dropped = sum(int((mask[:, 0] == 0).sum()) for mask in batch.on if mask is not None)
        without = f", with {count(dropped, 'unit')} dropped," if dropped else ""
        if data.regression:
            guess = number(guesses[0])
        else:
            guess = (
                f"{data.class_name(guesses[:, 0].argmax())}, {percent(guesses[:, 0].max())} sure"
            )
        return (
            f"A batch of {count(len(batch.rows), 'point')} flows through the layers. "
            f"For the one in the black ring{without} the network says {guess}."
        ), common.forward_formula(state)
    if data.regression:
        verdict = f"is at {number(truth)}, and the guess was {number(guesses[0])}"
    else:
        verdict = f"is of class {data.class_name(truth)}, which got {percent(guesses[truth, 0])}"
    loss = common.batch_loss(state)
    return (
        f"Each guess is compared with the truth. The ringed point {verdict}. "
        f"The batch's loss is {number(loss)}."
    ), Formula(common.loss_symbols(state), f"= {tex(loss)}")


def objection(data: Sample, params: Params) -> str:
    inputs = input_count(data.X.shape[1], params.inputs)
    if not inputs:
        return "The network has no inputs. Switch some on under Inputs."
    outputs = 1 if data.regression or len(data.classes) == 2 else len(data.classes)
    return size_objection(len(data.points), (inputs, *params.hidden_layer_sizes, outputs))


def learned(now: Now) -> dict[str, Any]:
    """Squares, products and sines are those of the scaled features."""
    task = now.state.task
    inputs = common.chained(now.data.scaler, task.inputs.scaler)
    found = common.in_user_units(
        now.state.net, inputs if "linear" in task.inputs.kinds else None, task.targets
    )
    return found | {"n_iter": now.state.epoch}


def reference(data: Sample, params: Params) -> tuple[Estimator, ...]:
    """scikit-learn has no dropout, L1, AdaGrad or RMSProp."""
    if (
        params.dropout
        or params.penalty == "l1"
        or params.inputs != ("linear",)
        or params.optimizer in ("adagrad", "rmsprop")
    ):
        return ()
    same = "hidden_layer_sizes", "activation", "max_iter", "tol", "n_iter_no_change"
    arguments = {name: getattr(params, name) for name in same} | {
        "alpha": params.alpha if params.penalty == "l2" else 0,
        "batch_size": min(params.batch_size, len(data.X)),
        "learning_rate_init": params.learning_rate,
        "random_state": 0,
    }
    if params.optimizer == "adam":
        arguments["beta_1"] = params.momentum
    else:
        arguments["solver"] = "sgd"
        arguments["momentum"] = 0 if params.optimizer == "sgd" else params.momentum
        arguments["nesterovs_momentum"] = params.optimizer == "nesterov"
    if not data.regression:
        return (Estimator("neural_network.MLPClassifier", arguments),)
    parts = {
        "regressor": Estimator("neural_network.MLPRegressor", arguments),
        "transformer": Estimator("preprocessing.StandardScaler", {"with_std": data.standardized}),
    }
    return (Estimator("compose.TransformedTargetRegressor", parts),)


def _example(data: Shape | Real, speed: float, test_share: float = 0.25, **values: Any) -> Example:
    return Example(data, values, speed, inside_first=True, test_share=test_share)


ALGORITHM = Algorithm(
    id="neural-network",
    tagline="Layers of simple units, tuned by passing errors backwards.",
    needs="classes",
    params=Params,
    phases=common.PHASES,
    fit=fit,
    explain=explain,
    conclude=common.conclude,
    track=common.track,
    curve_label="loss",
    learned=learned,
    metrics=common.metrics,
    example=_example(
        Shape("circles", 200),
        4,
        hidden_layer_sizes=(4, 2),
        activation="tanh",
        batch_size=10,
        tol=1e-3,
        n_iter_no_change=10,
    ),
    presets={
        "Two spirals": _example(
            Shape("spirals", 300, 0.2),
            15,
            hidden_layer_sizes=(10, 10, 8),
            activation="tanh",
            tol=1e-3,
            n_iter_no_change=40,
            max_iter=400,
        ),
        "Good inputs need no layers": _example(
            Shape("xor", 200),
            4,
            hidden_layer_sizes=(),
            inputs=("linear", "squares", "products"),
            learning_rate=0.03,
            tol=3e-3,
            n_iter_no_change=10,
        ),
        "Overfitting": _example(
            Shape("overlapping", 80, 0.7), 30, 0.5, hidden_layer_sizes=(10, 10), max_iter=400
        ),
        "Dropout": _example(Shape("moons", 200), 4, dropout=0.25, batch_size=10, max_iter=60),
        "A curve from ReLUs": _example(
            Shape("sine", 120, 0.2),
            15,
            task="regression",
            hidden_layer_sizes=(10, 6),
            batch_size=10,
        ),
        "Handwritten digits": _example(
            Real("digits"), 4, hidden_layer_sizes=(16,), learning_rate=0.004, alpha=0.1, max_iter=50
        ),
    },
    objection=objection,
    fitted=lambda state: state.decided(outputs_of(state.task, state.net)),
    reference=reference,
)
