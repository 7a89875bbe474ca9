"""Words that the clusterings share."""

from mlviz.data.sample import Sample

TOO_LARGE = "The distances are too large to compute. Turn on Standardize."


def cluster_names(k: int, noun: str = "cluster") -> tuple[str, ...]:
    return tuple(f"{noun} {n + 1}".strip() for n in range(k))


def too_few_points(data: Sample, k: int, noun: str = "cluster") -> str:
    if len(data.X) >= k:
        return ""
    return (
        f"{k} {noun}s need at least {k} points, and there "
        f"{'is' if len(data.X) == 1 else 'are'} only {len(data.X)}. Add points or lower k."
    )


def units(data: Sample) -> str:
    """Follows a distance."""
    return " standard deviations" if data.standardized else ""
