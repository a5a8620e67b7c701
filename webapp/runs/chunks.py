from collections.abc import Iterator, Sequence
from typing import TypeVar

Item = TypeVar("Item")

_SIZE = 5000


def chunks(items: Sequence[Item]) -> Iterator[Sequence[Item]]:
    """Parts that are small enough to be the parameters of one query."""
    return (items[start : start + _SIZE] for start in range(0, len(items), _SIZE))
