"""Marking where two values differ. Letter case, accents and punctuation are not differences."""

import re
from collections.abc import Collection, Iterable, Iterator

from anyascii import anyascii
from django.utils.html import escape
from django.utils.safestring import SafeString
from rapidfuzz import process
from rapidfuzz.distance import Indel

_WORD = re.compile(r"(\w+)")
_TYPO_FROM = 0.7  # the similarity from which only the differing letters of a word are marked
_PROSE_WORDS = 12
_LONGEST_MARKED = 5000  # characters


def words(texts: Iterable[str]) -> set[str]:
    return {_plain(word) for text in texts for word in _WORD.findall(text[:_LONGEST_MARKED])}


def alike(one: str, other: str) -> bool:
    return "".join(map(_plain, _WORD.findall(one))) == "".join(map(_plain, _WORD.findall(other)))


def marked(text: str, other: str, elsewhere: Collection[str] = ()) -> SafeString:
    """`text` as HTML, with `<mark>` around what `other` lacks.

    In prose, or against a blank, nearly every word differs. There `<b>` picks out the words that
    the other record has, in this field or `elsewhere`.
    """
    pieces = _WORD.split(text[:_LONGEST_MARKED])
    own, theirs = [_plain(word) for word in pieces[1::2]], words([other])
    html: list[str] = [escape(piece) for piece in pieces]
    is_prose = len(own) > _PROSE_WORDS and sum(word in theirs for word in own) < len(own) / 2
    places = zip(range(1, len(pieces), 2), own, strict=True)
    if is_prose or not other:
        for place, word in places:
            if len(word) > 1 and word in elsewhere:
                html[place] = f"<b>{html[place]}</b>"
    elif not alike(text, other):
        for place, word in places:
            if word not in theirs:
                html[place] = "".join(_mark_word(pieces[place], theirs))
    joined = re.sub(r"</(mark|b)>([ .,/-]?)<\1>", r"\2", "".join(html))
    return SafeString(joined + escape(text[_LONGEST_MARKED:]))


def _mark_word(word: str, theirs: set[str]) -> Iterator[str]:
    plain = _plain(word)
    near = process.extractOne(
        plain, sorted(theirs), scorer=Indel.normalized_similarity, score_cutoff=_TYPO_FROM
    )
    if not near or len(plain) != len(word):
        yield f"<mark>{escape(word)}</mark>"
        return
    for edit in Indel.opcodes(plain, near[0]):
        part = escape(word[edit.src_start : edit.src_end])
        yield f"<mark>{part}</mark>" if edit.tag == "delete" else part


def _plain(word: str) -> str:
    return anyascii(word).lower()
