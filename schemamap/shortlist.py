"""Putting the options that retrieval left in doubt to FLAN-T5."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from core.progress import Progress, silent
from schemamap.chooser import LABELS, Question, ask, quote
from schemamap.columns import Column
from schemamap.models import language_model

MAX_QUESTIONS = 60  # a table, the most doubtful first, so that a wide one stays quick


@dataclass(frozen=True)
class Settings:
    model: str = field(default_factory=language_model)
    options: int = 5  # that FLAN-T5 chooses among
    shots: int = 1  # examples shown with each option
    doubt: float = 0.03  # FLAN-T5 is asked if the options after the first have this probability


def shortlists(probabilities: np.ndarray, real: np.ndarray, count: int) -> np.ndarray:
    """Each column's likeliest options, of those that are `real` targets."""
    order = np.argsort(np.where(real, -probabilities, 1), axis=1, kind="stable")
    return order[:, : min(count, len(LABELS), int(real.sum()))]


def preferences(
    probabilities: np.ndarray,
    real: np.ndarray,
    question: Callable[[int, Sequence[int]], Question],
    settings: Settings,
    progress: Progress = silent,
) -> np.ndarray:
    """How much FLAN-T5 prefers each option; zero for the columns that it was not asked about."""
    lists = shortlists(probabilities, real, settings.options)
    shares = np.take_along_axis(probabilities, lists, axis=1) + 1e-12
    doubts = shares[:, 1:].sum(axis=1)
    rows = [row for row in np.argsort(-doubts)[:MAX_QUESTIONS] if doubts[row] >= settings.doubt]
    answers = ask([question(row, lists[row]) for row in rows], settings.model, progress)
    preferred = np.zeros(probabilities.shape)
    for row, answer in zip(rows, answers, strict=True):
        # Centred, because FLAN-T5 tells attributes apart but is a poor judge of "no target".
        liking = answer - np.average(answer, weights=shares[row])
        preferred[row, real] = liking.min()
        preferred[row, lists[row]] = liking
    return preferred


def about_column(phrase: str, column: Column, answers: Sequence[str]) -> Question:
    text = f'A table has a column named "{quote(phrase, 80)}"'
    if column.description:
        text += f", described as {quote(column.description, 150)}"
    if column.values:
        text += f" with values such as {', '.join(quote(v, 25) for v in column.values[:3])}"
    return Question(f"{text}. What does this column hold?", tuple(answers))


def answer(phrase: str, description: str, likes: Sequence[str]) -> str:
    text = quote(phrase, 80)
    if description:
        text += f": {quote(description.rstrip('.'), 100)}"
    return f"{text}, like {', '.join(quote(like, 30) for like in likes)}" if likes else text
