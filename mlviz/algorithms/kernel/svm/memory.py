"""The memory that training holds, apart from its recorded steps."""

from mlviz.algorithms.kernel.kernels import ROW_CACHE_BYTES
from mlviz.data.sample import Sample

POINT_BYTES = 24  # in each machine: its row, y, alpha and E, and the blank machine's


def cache_bytes(data: Sample) -> int:
    """For rows of the kernel matrix. Many classes need the room for their machines."""
    return ROW_CACHE_BYTES if len(data.classes) <= 10 else ROW_CACHE_BYTES // 4


def working_bytes(data: Sample) -> int:
    points = len(data.X)
    return POINT_BYTES * points * max(len(data.classes) - 1, 0) + min(
        cache_bytes(data), 8 * points**2
    )
