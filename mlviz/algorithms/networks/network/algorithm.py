"""The neural network as the catalogue has it."""

from typing import Any

from mlviz.algorithms.base import Algorithm, Estimator, Loss
from mlviz.algorithms.example import BY_HAND, Example, by_hand, typed_points
from mlviz.algorithms.networks import phases, reports
from mlviz.algorithms.networks.network.fit import fit
from mlviz.algorithms.networks.network.params import Params
from mlviz.algorithms.networks.network.picture import draw, predict, probabilities
from mlviz.algorithms.networks.phases import Now, net_of
from mlviz.algorithms.networks.task import Task, input_count, size_objection
from mlviz.algorithms.phase import phases_of
from mlviz.arrays import Floats
from mlviz.data.datasets import Real
from mlviz.data.sample import Sample
from mlviz.data.shapes import Shape


def loss(params: Params) -> Loss:
    name, what = "cross-entropy", "the mean cross-entropy"
    if params.task == "regression":
        name, what = "½ MSE", "half the mean squared error (MSE)"
    penalty = f", plus an {params.penalty.upper()} penalty on the weights" * (
        params.penalty != "none"
    )
    return Loss(name, reports.loss_of, f"Minimise {what}{penalty}.")


def fitted(now: Now) -> Floats:
    state = now.state
    task: Task = state.task
    return task.decided(task.outputs(state.network, state.w))


def objection(data: Sample, params: Params) -> str:
    inputs = input_count(data.X.shape[1], params.inputs)
    if not inputs:
        return "The network has no inputs. Switch some on under Inputs."
    outputs = 1 if data.regression or len(data.classes) == 2 else len(data.classes)
    return size_objection(len(data.points), (inputs, *params.hidden_layer_sizes, outputs))


def learned(now: Now) -> dict[str, Any]:
    """Squares, products and sines are those of the scaled features."""
    task = now.state.task
    inputs = reports.chained(now.data.scaler, task.inputs.scaler)
    found = reports.in_user_units(
        net_of(now.state), inputs if "linear" in task.inputs.kinds else None, task.targets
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
    fit=fit,
    kind="classes",
    params=Params,
    objection=objection,
    carries_on=True,
    scratch=("losses",),
    track=reports.track,
    tagline="Layers of simple units, trained by backpropagation.",
    loss=loss,
    phases=phases_of(phases),
    draw=draw,
    meanings=reports.MEANINGS,
    marks={"w": "regions", "W": "regions", "inputs": "batch", "X": "batch", "Y": "batch"},
    conclude=reports.conclude,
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
        BY_HAND: by_hand(
            typed_points([(1, 2), (2, 3), (3, 1), (2, 0)], "AABB"),
            hidden_layer_sizes=(2,),
            activation="logistic",
            optimizer="sgd",
            learning_rate=1,
            penalty="none",
            max_iter=2,
        ),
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
        "Long epochs": _example(Shape("moons", 1000), 4, batch_size=4, max_iter=10),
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
    learned=learned,
    metrics=reports.metrics,
    predict=predict,
    fitted=fitted,
    probabilities=probabilities,
    reference=reference,
)
