"""Finding records by their words, whatever the letter case or the accents.

SQLite knows only the case of A to Z, and PostgreSQL needs an extension for accents. So each letter
is spelt out as all its forms, in a pattern that both can match.
"""

import json
import re
import unicodedata
from collections import defaultdict
from functools import cache
from typing import Any

from anyascii import anyascii
from django.db.models import BooleanField, Func, Q

from webapp.tables.models import RecordQuerySet

_MOST_WORDS = 10
_LONGEST_WORD = 100
_ALPHABETS = {*range(0x590), *range(0x1E00, 0x2000)}  # Latin, Greek, Cyrillic and Armenian
_ACCENTS = "[\u0300-\u036f]*"  # some systems save them apart from their letters
_LIGATURES = ("ss", "ae", "oe")


class _HasMoreThanAscii(Func):
    """The pattern is slow, and other rows have no need of it."""

    template = "octet_length(%(expressions)s) > length(%(expressions)s)"
    output_field = BooleanField()

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        template = "length(CAST(%(expressions)s AS BLOB)) > length(%(expressions)s)"
        return self.as_sql(compiler, connection, template=template)


def search(records: RecordQuerySet, text: str) -> RecordQuerySet:
    """The records that hold each of the words."""
    for word in re.sub(_ACCENTS, "", text).replace("\0", " ").split()[:_MOST_WORDS]:
        stored = json.dumps(word[:_LONGEST_WORD], ensure_ascii=False)[1:-1]
        plain = "".join(map(_plain, stored))
        letters = re.findall("|".join([*_LIGATURES, "."]), plain)
        pattern = _ACCENTS.join(map(_any_form, letters))
        records = records.filter(
            Q(cells__icontains=plain) | Q(_HasMoreThanAscii("cells"), cells__regex=pattern)
        )
    return records


def _plain(letter: str) -> str:
    if ord(letter) not in _ALPHABETS:
        return letter
    latin = anyascii(letter).lower() if "LATIN" in unicodedata.name(letter, "") else ""
    if latin in _LIGATURES or (len(latin) == 1 and latin.isalpha()):
        return latin
    return unicodedata.normalize("NFD", letter.casefold())[0] if letter.isalpha() else letter


def _any_form(plain: str) -> str:
    if plain not in _forms():
        return re.escape(plain)
    letter = f"[{_forms()[plain]}]"
    if plain in _LIGATURES:
        return f"(?:{letter}|{_ACCENTS.join(map(_any_form, plain))})"
    return letter


@cache
def _forms() -> dict[str, str]:
    forms: dict[str, str] = defaultdict(str)
    for letter in filter(str.isalpha, map(chr, _ALPHABETS)):
        forms[_plain(letter)] += letter
    return forms
