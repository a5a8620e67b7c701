"""A record as tokens, and the choice of which to keep when it is too long."""

import re
from bisect import bisect_right
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from matching.softtoken.records import WORD
from matching.softtoken.templates import Clause

LONGEST_VALUE = 3000  # characters read from one cell
RARE_ENOUGH = 0.7  # the rarest words of all are mostly noise
SHARED, REPEATED = 3, 0.2  # factors on a word's worth


class Word(NamedTuple):
    text: str
    key: str  # lower case, without punctuation
    worth: float


class Span(NamedTuple):
    """Tokens that are kept or dropped together: a word, or a clause's leading words."""

    tokens: list[int]
    clause: int
    word: Word | None


class Token(NamedTuple):
    id: int
    clause: int = 0
    word: str = ""


@dataclass
class Passage:
    spans: list[Span]

    def __post_init__(self) -> None:
        self.keys = {span.word.key for span in self.spans if span.word}

    def beside(self, other: "Passage", limit: int) -> list[Token]:
        """At most `limit` tokens, in their order."""
        return [
            Token(token, span.clause, span.word.text if span.word else "")
            for span in map(self.spans.__getitem__, self._best_spans(other.keys, limit))
            for token in span.tokens
        ]

    def _best_spans(self, shared: set[str], limit: int) -> Sequence[int]:
        """The worthiest words, with the words that lead up to their values."""
        if sum(len(span.tokens) for span in self.spans) <= limit:
            return range(len(self.spans))
        leads = {span.clause: at for at, span in enumerate(self.spans) if not span.word}
        worths = {
            at: span.word.worth * (SHARED if span.word.key in shared else 1)
            for at, span in enumerate(self.spans)
            if span.word
        }
        kept: set[int] = set()
        for at in sorted(worths, key=lambda at: -worths[at]):
            needed = {at, leads[self.spans[at].clause]} - kept
            cost = sum(len(self.spans[index].tokens) for index in needed)
            if cost <= limit:
                kept |= needed
                limit -= cost
        return sorted(kept)


def read_passage(
    clauses: Sequence[Clause], tokenizer: Any, rarity: Callable[[str], float]
) -> Passage:
    spans: list[Span] = []
    seen: set[str] = set()
    for number, (lead, _, value) in enumerate(clauses):
        lead = lead if number else " " + lead.lstrip(", ")
        if value is None:
            spans.append(Span(token_ids(tokenizer, lead.rstrip()), number, None))
            spans.append(Span([tokenizer.pad_token_id], number, Word("", "", 0)))
            continue
        text = lead + " ".join(value[:LONGEST_VALUE].split())
        found = list(WORD.finditer(text, len(lead)))
        words: list[Word | None] = [None]
        for position, match in enumerate(found):
            key = re.sub(r"[\W_]", "", match[0].lower())
            worth = min(rarity(match[0]), RARE_ENOUGH) * _prominence(number, position, len(found))
            words.append(Word(match[0], key, worth * REPEATED if key in seen else worth))
            seen.add(key)
        own = [Span([], number, word) for word in words]
        starts = [match.start() for match in found]
        encoded = _encode(tokenizer, text, return_offsets_mapping=True)
        for token, (_, end) in zip(encoded["input_ids"], encoded["offset_mapping"], strict=True):
            own[bisect_right(starts, end - 1)].tokens.append(token)
        spans += own
    return Passage(spans)


def _prominence(clause: int, position: int, length: int) -> float:
    """People put what identifies a thing in early columns, in short ones, and at their start."""
    return 1 / ((1 + clause / 10) * (1 + position / 30) * (1 + min(length, 60) / 60))


def token_ids(tokenizer: Any, text: str) -> list[int]:
    return _encode(tokenizer, text)["input_ids"]


def _encode(tokenizer: Any, text: str, **options: bool) -> Any:
    # A cell that reads "[MASK]" is text like any other.
    return tokenizer(
        text, add_special_tokens=False, split_special_tokens=True, verbose=False, **options
    )
