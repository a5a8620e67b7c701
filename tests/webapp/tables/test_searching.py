import random
import unicodedata

import pytest

from webapp.tables import records
from webapp.tables.searching import search

NAMES = [
    "Müller", "MULLER", unicodedata.normalize("NFD", "Müller"), "Miller", "Straße", "Strasse",
    "Łódź", "Søren Næs", "Nguyễn", "Иванов", "Οδυσσέας", "김민준", "北京",
    "é 50% [a]\\b", "é 500 a",
]  # fmt: skip


@pytest.fixture
def found(import_table):
    source = import_table("name\n" + "\n".join(NAMES))

    def names(text):
        keys = search(source.records.current(), text).values_list("pk", flat=True)
        return sorted(cells["name"] for cells in records.values(list(keys)).values())

    return names


def test_letter_case_and_accents_are_ignored(found):
    expected = {
        ("muller", "MÜLLER", NAMES[2]): NAMES[:3],
        ("strasse", "STRAßE"): ["Straße", "Strasse"],
        ("lodz", "ŁÓDŹ"): ["Łódź"],
        ("naes soren",): ["Søren Næs"],
        ("nguyen",): ["Nguyễn"],
        ("иванов", "ИВАНОВ"): ["Иванов"],
        ("ΟΔΥΣΣΕΑΣ",): ["Οδυσσέας"],
        ("민준",): ["김민준"],
        ("京",): ["北京"],
    }
    for texts, names in expected.items():
        assert {text: found(text) for text in texts} == dict.fromkeys(texts, sorted(names))


def test_signs_are_not_patterns(found):
    assert found("50%") == found("[a]") == found("]\\b") == ["é 50% [a]\\b"]
    assert found("m.ller") == found("m_ller") == found("(") == found("é" * 5000) == []


def test_any_word_finds_its_own_record(import_table):
    dice = random.Random(0)
    signs = [sign for sign in map(chr, range(33, 0x2400)) if sign.isprintable() and sign != '"']
    words = ["".join(dice.choices(signs[: dice.choice([94, 1400, None])], k=8)) for _ in range(150)]
    stored = import_table("name\n" + "".join(f'"x{word}"\n' for word in words)).records.current()
    for word, record in zip(words, stored.order_by("pk"), strict=True):
        assert record in search(stored, word), word
