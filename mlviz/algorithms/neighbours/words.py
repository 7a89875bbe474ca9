"""Names the rows that a formula runs over, for its meaning."""

from mlviz.maths import Index
from mlviz.maths.sums import MOST_TERMS


def listed(index: Index) -> str:
    """Their numbers, or how many there are where a sum would not list them."""
    if len(index) > MOST_TERMS:
        return f"{len(index):,} rows"
    return f"row{'s' * (len(index) > 1)} {', '.join(map(str, sorted(index.numbers)))}"
