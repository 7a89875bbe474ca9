"""What passes between mlviz and the child process: numbers, text, bytes and containers of them."""

import marshal
import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import IO, Any

import numpy as np

RETURNED = "return value"
FILE, LINE = 10**8, 10**3  # a statement's key is its file, line and column in one number
PLAIN = frozenset((int, float, bool, type(None)))
NUMBERS = frozenset((int, float, np.float64, np.float32, np.int64, np.int32))
CONTAINERS: dict[type, str] = {list: "list", tuple: "tuple", set: "set"}
LONGEST_TEXT, DEEPEST = 2000, 4


def send(pipe: IO[bytes], message: Any) -> None:
    content = marshal.dumps(message)
    pipe.write(len(content).to_bytes(8) + content)
    pipe.flush()


def receive(pipe: IO[bytes]) -> tuple[Any, int]:
    """A message and its size. Raises EOFError once the other side has gone."""
    content = pipe.read(int.from_bytes(pipe.read(8)))
    return marshal.loads(content), len(content)


class Encoder:
    """A value as tagged tuples, which are equal if it has not changed."""

    def __init__(self, most_bytes: int = sys.maxsize, most_items: int = sys.maxsize) -> None:
        self._most_bytes, self._most_items = most_bytes, most_items

    def encode(self, value: Any, whole: bool = False, depth: int = 0) -> Any:
        """A `whole` one can be rebuilt by another child, since its objects come pickled."""
        if (kind := type(value)) in PLAIN:
            return value
        if kind is np.ndarray and value.dtype.kind in "biuf":
            if value.nbytes > self._most_bytes and not whole:
                return "large", value.shape
            return "array", value.dtype.str, value.shape, value.tobytes()
        if isinstance(value, np.generic) and value.dtype.kind in "biuf":
            return float(value) if value.dtype.kind == "f" else value.item()
        if kind is str:
            return value if whole else value[:LONGEST_TEXT]
        if (kind in CONTAINERS or kind is dict) and depth < DEEPEST:
            return self._container(value, whole, depth + 1)
        like = self._like(value) if depth < DEEPEST else None
        pickled = _pickled(value) if whole else None
        return "object", kind.__name__, self.encode(like, False, depth + 1), pickled

    def _container(self, value: Any, whole: bool, depth: int) -> Any:
        # A list of losses that grows at every step would take time that grows as its square.
        if len(value) > self._most_items * (20 if whole else 1):
            return "large", (len(value),)
        if type(value) is dict:
            pairs = [self.encode(part, whole, depth) for pair in value.items() for part in pair]
            return "dict", pairs
        kinds = set(map(type, value))
        if kinds <= PLAIN:
            return CONTAINERS[type(value)], list(value)
        if kinds <= NUMBERS:
            return CONTAINERS[type(value)], [v if type(v) in PLAIN else v.item() for v in value]
        return CONTAINERS[type(value)], [self.encode(item, whole, depth) for item in value]

    def _like(self, value: Any) -> Any:
        """What an object is shown as."""
        if isinstance(value, dict):
            return dict(value)
        if isinstance(value, list | tuple | deque | frozenset):
            return list(value)
        if isinstance(value, np.ndarray) or hasattr(type(value), "to_numpy"):
            array = np.asarray(value)
            return array if array.dtype.kind in "biuf" else array[: self._most_items].tolist()
        is_the_users = getattr(sys.modules.get(type(value).__module__), "__recorded__", False)
        return dict(getattr(value, "__dict__", {})) if is_the_users is True else None


def _pickled(value: Any) -> bytes | None:
    import cloudpickle  # which takes a model's lambdas too

    with suppress(Exception):
        return bytes(cloudpickle.dumps(value))
    return None


def decode(encoded: Any, as_object: Callable[..., Any], as_large: Callable[..., Any]) -> Any:
    """Arrays are read-only. Only a child's `as_object` ever looks inside a pickle."""
    if type(encoded) is not tuple:
        return encoded
    tag, *parts = encoded
    if tag == "array":
        return np.frombuffer(parts[2], parts[0]).reshape(parts[1])
    if tag == "large":
        return as_large(parts[0])
    if tag == "object":
        return as_object(parts[0], decode(parts[1], as_object, as_large), parts[2])
    items = parts[0]
    if tuple in set(map(type, items)):
        items = [decode(item, as_object, as_large) for item in items]
    if tag == "dict":
        return dict(zip(map(_key, items[::2]), items[1::2], strict=True))
    return {"list": list, "tuple": tuple}[tag](items) if tag != "set" else set(map(_key, items))


def _key(value: Any) -> Any:
    return str(value) if isinstance(value, list | dict | set) else value
