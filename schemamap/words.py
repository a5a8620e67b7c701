"""Turning headers into plain English words, whatever their case, separators and language."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from functools import cache
from os.path import commonprefix

from anyascii import anyascii

from schemamap.files import DATA

_ACCENTED_LATIN = re.compile("[\u00c0-\u024f\u1e00-\u1eff\uff01-\uff5e]+")
_NUMBER_SIGN = re.compile(r"[#№]|\b[nN]\.?[°º]")
_CASE_CHANGE = re.compile(r"(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z]{2})")
_TOKEN = re.compile(r"[0-9]+|[a-z]+|[^\x00-\xbf\u2000-\u206f\u3000-\u303f]+")
_SHORT_PIECES = frozenset({"id", "no", "nr", "at", "on", "by", "to", "of", "is", "in", "dt", "cd"})
_HEAD_NOUNS = frozenset({"id", "name", "date", "number", "code", "type", "status", "price"})
_HEAD_NOUNS |= {"amount", "value", "address", "quantity", "description", "method", "phone", "email"}
_LONGEST_PIECE = 24
_LONGEST_PHRASE = 4


def tokens(header: str) -> list[str]:
    plain = _ACCENTED_LATIN.sub(lambda found: anyascii(found[0]), header)
    plain = _NUMBER_SIGN.sub(" number ", plain).replace("%", " percent ")
    return _TOKEN.findall(_CASE_CHANGE.sub(" ", plain).casefold())


def header_key(header: str) -> str:
    """The same for every spelling of a header that differs only in case and separators."""
    return "".join(tokens(header)) or header


def without_shared_affixes(headers: Sequence[str], meaningful: Collection[str] = ()) -> list[str]:
    """Drop leading and trailing words that most headers have, such as a system's prefix."""
    split = [tokens(header) for header in headers]
    for end in (0, -1):
        while counted := Counter(words[end] for words in split if len(words) > 1).most_common(1):
            affix, count = counted[0]
            if count < max(2, 0.8 * len(split)) or affix in meaningful:
                break
            for words in split:
                if len(words) > 1 and words[end] == affix:
                    words.pop(end)
    _drop_file_letters([words for words in split if words])
    return [" ".join(words) or header for words, header in zip(split, headers, strict=True)]


def _drop_file_letters(split: list[list[str]]) -> None:
    """Older systems begin every field with its file's letters: CMNAME, CMADDR, CMCITY."""
    firsts = {words[0] for words in split}
    letters = commonprefix(list(firsts))  # noqa: RUF071 (these are not paths)
    if len(firsts) >= 5 and len(letters) >= 2 and letters not in firsts:
        for words in split:
            words[0] = words[0].removeprefix(letters)


class Lexicon:
    """Splits words that are run together, and spells out abbreviations and foreign words."""

    def __init__(self, english: Iterable[str], common: Iterable[str]) -> None:
        """`english` words are never split. `common` ones are frequent in headers."""
        self._meanings, self._foreign, self._doubtful = _glossary()
        self._english = frozenset(english)
        self._piece_cost = {word: 1.4 for word in self._english if len(word) > 3}
        for word in (*common, *self._meanings, *_SHORT_PIECES):
            if len(word) > 2 or word in _SHORT_PIECES or word[0] > "\u2e80":
                self._piece_cost[word] = 0.9 if word in self._meanings else 1.0
        self._whole = self._english.union(self._piece_cost, self._meanings)

    def words(self, header: str) -> list[str]:
        pieces = [piece for token in self._join(tokens(header)) for piece in self._split(token)]
        pieces = self._join(pieces)
        foreign = any(piece in self._foreign for piece in pieces)
        words = []
        for piece in pieces:
            known = piece in self._meanings and (foreign or piece not in self._doubtful)
            words += self._meanings[piece].split() if known else [piece]
        if foreign and len(words) > 1 and words[0] in _HEAD_NOUNS and words[-1] not in _HEAD_NOUNS:
            words.append(words.pop(0))  # "fecha de pedido" is "order date"
        return words or pieces

    def phrase(self, header: str) -> str:
        return " ".join(self.words(header)) or header

    def _join(self, pieces: list[str]) -> list[str]:
        """Join neighbours that the glossary has as one spelling."""
        joined, start = [], 0
        while start < len(pieces):
            ends = range(min(start + _LONGEST_PHRASE, len(pieces)), start + 1, -1)
            end = next((e for e in ends if self._is_phrase(pieces[start:e])), start + 1)
            joined.append("".join(pieces[start:end]))
            start = end
        return joined

    def _is_phrase(self, pieces: list[str]) -> bool:
        whole = "".join(pieces)
        return whole == "email" or (len(whole) > 3 and whole in self._meanings)

    def _split(self, token: str) -> list[str]:
        """The cheapest split into known words, or the token whole if much is left unexplained."""
        if token in self._whole or token.isdigit() or len(token) > 3 * _LONGEST_PIECE:
            return [token]
        ideographs = token[0] > "\u2e80"
        best: list[tuple[float, list[str]]] = [(0.0, [])]
        for end in range(1, len(token) + 1):
            choices = []
            for start in range(max(0, end - _LONGEST_PIECE), end):
                piece = token[start:end]
                cost = self._piece_cost.get(piece, 1.2 + (1 if ideographs else 0.5) * len(piece))
                choices.append((best[start][0] + cost, [*best[start][1], piece]))
            best.append(min(choices))
        pieces = best[-1][1]
        known = [len(piece) for piece in pieces if piece in self._piece_cost]
        solid = any(len(piece) >= 5 and self._piece_cost.get(piece, 2) <= 1 for piece in pieces)
        convincing = sum(known) == len(token) or (solid and sum(known) >= 0.6 * len(token))
        if not (ideographs or convincing):
            return [token]
        # What is left of plurals and of German and Dutch compounds.
        return [piece for piece in pieces if piece not in ("s", "n", "e")]


@cache
def _glossary() -> tuple[dict[str, str], frozenset[str], frozenset[str]]:
    """The meaning of each spelling, the foreign spellings, and the doubtful ones."""
    meanings: dict[str, str] = {}
    foreign, doubtful, section = set(), set(), ""
    for line in (DATA / "glossary.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            section = line
        elif line and not line.startswith("#"):
            meaning, _, spellings = line.partition(":")
            for spelling in spellings.split():
                key = header_key(spelling)
                meanings.setdefault(key, meaning)
                if spelling.endswith("?"):
                    doubtful.add(key)
                elif section == "[foreign]":
                    foreign.add(key)
    return meanings, frozenset(foreign - doubtful), frozenset(doubtful)
