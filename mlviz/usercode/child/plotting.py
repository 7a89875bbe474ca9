"""Takes the place of matplotlib, so that a file's plots neither block nor need it installed."""

import dis
import sys
from collections.abc import Iterator
from types import ModuleType
from typing import Any

PACKAGES = ("matplotlib", "mpl_toolkits", "pylab", "seaborn", "IPython")


class Ignored:
    """Accepts any use, and does nothing."""

    def __getattr__(self, name: str) -> "Ignored":
        if name.startswith("__"):
            raise AttributeError(name)
        return self

    def _anything(self, *_: Any, **__: Any) -> "Ignored":
        return self

    __call__ = __getitem__ = __setitem__ = __enter__ = __add__ = __radd__ = __mul__ = _anything

    def __exit__(self, *_: object) -> None:
        pass

    def __iter__(self) -> Iterator["Ignored"]:
        """As many as are being unpacked, as in `fig, (left, right) = plt.subplots(1, 2)`."""
        frame = sys._getframe(1)
        at = (each for each in dis.get_instructions(frame.f_code) if each.offset == frame.f_lasti)
        count = next((each.argval for each in at if each.opname == "UNPACK_SEQUENCE"), 0)
        return iter([self] * count)


def ignore_uses_of(module: ModuleType) -> None:
    vars(module)["__getattr__"] = Ignored().__getattr__
