"""How long operations report progress. A callback may raise to cancel the operation."""

from collections.abc import Callable

Progress = Callable[[float, str], None]  # the share done, from 0 to 1, and the current step


def silent(share: float, step: str) -> None:
    pass


def portion(progress: Progress, start: float, end: float) -> Progress:
    """Report a sub-operation's 0 to 1 as `start` to `end` of the whole."""
    return lambda share, step: progress(start + share * (end - start), step)
