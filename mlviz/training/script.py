"""A run as a Python script that uses scikit-learn. The user's text goes in only as literals."""

from pprint import pformat
from typing import Any

import numpy as np

from mlviz.algorithms.base import Estimator
from mlviz.data.corpus import Corpus
from mlviz.data.matrix import Matrix
from mlviz.data.sample import Sample
from mlviz.training.reference import build, estimators, why_unmatched
from mlviz.training.spec import RunSpec


def as_python(spec: RunSpec) -> str:
    """Slow, since it asks scikit-learn what each class accepts. Raises ValueError."""
    from sklearn import __version__

    if objection := spec.objection():
        raise ValueError(objection)
    data = spec.prepared()
    steps = estimators(spec)
    if not steps or not isinstance(data, Sample | Corpus | Matrix):
        unmatched = "scikit-learn has no call that matches this algorithm with these settings."
        raise ValueError(why_unmatched(spec, unmatched))
    last, supervised = build(steps[-1], 0), spec.kind in ("classes", "values", "labelled texts")
    if spec.standardize:
        steps = (Estimator("preprocessing.StandardScaler"), *steps)
    imports = {"from sklearn.pipeline import make_pipeline"}
    calls = "".join(f"    {_call(step, spec.seed, imports)},\n" for step in steps)
    if supervised:
        use = "model.fit(X, y)\npredictions = model.predict(X)\n"
        use += 'print("training score:", model.score(X, y))\n'
        use += 'print("test score:", model.score(X_test, y_test))\n' * bool(data.is_test.any())
    elif hasattr(last, "fit_predict"):
        use = "predictions = model.fit_predict(X)\nprint(predictions)\n"
    else:
        use = "transformed = model.fit_transform(X)\nprint(transformed)\n"
    rows = "".join(
        f"{name} = {_literal(value)}\n" for name, value in _data(data, supervised).items()
    )
    version = (
        f"# For scikit-learn {__version__}. Other versions may read the arguments differently."
    )
    header = "\n".join([version, "import numpy as np", *sorted(imports)])
    return f"{header}\n\n{rows}\nmodel = make_pipeline(\n{calls})\n{use}"


def _data(data: Sample | Corpus | Matrix, supervised: bool) -> dict[str, Any]:
    if isinstance(data, Matrix):
        return {"X": data.values}
    named: dict[str, Any] = {}
    if isinstance(data, Sample):
        X, y, named = data.points.features, data.points.truth, {"feature_names": data.feature_names}
        classes = () if data.regression else data.points.class_names[: int(y.max()) + 1]
        usable = np.ones(len(X), dtype=bool)
    else:
        X, y, classes = np.array(data.texts, dtype=object), data.y, data.class_names
        usable = (y >= 0) | (not supervised)
    if supervised and classes:
        named["class_names"] = classes
    for suffix, rows in (("", ~data.is_test & usable), ("_test", data.is_test & usable)):
        if rows.any():
            named |= {f"X{suffix}": X[rows]} | ({f"y{suffix}": y[rows]} if supervised else {})
    return named


def _literal(value: Any) -> str:
    if isinstance(value, np.ndarray) and value.dtype != object:
        return f"np.array({pformat(value.tolist(), width=88, compact=True)})"
    return pformat(
        value.tolist() if isinstance(value, np.ndarray | np.generic) else value, width=88
    )


def _call(estimator: Estimator, seed: int, imports: set[str]) -> str:
    module, _, name = estimator.path.rpartition(".")
    imports.add(f"from sklearn.{module} import {name}")
    arguments = dict(estimator.arguments)
    if "random_state" in build(estimator, seed).get_params():
        arguments["random_state"] = seed
    written = (
        f"{key}={_call(value, seed, imports) if isinstance(value, Estimator) else _literal(value)}"
        for key, value in arguments.items()
    )
    return f"{name}({', '.join(written)})"
