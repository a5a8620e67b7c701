"""How clean rows become a messy table."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from random import Random
from string import ascii_lowercase, digits

import polars as pl

Row = dict[str, str]
_FILLERS = ["N/A", "unknown", "-", "NULL"]


@dataclass(frozen=True)
class Mess:
    """Each rate is per value, unless it says otherwise."""

    copies: float = 0.6  # further rows per entity, on average
    typos: float = 0.06
    blanks: float = 0.07
    restyled: float = 0.25  # the same value, written another way
    outdated: float = 0.15  # a value that has since changed
    wrong: float = 0.0  # a value that belongs to another entity
    lookalikes: float = 0.3  # per entity: the chance of a housemate, a branch or a variant


@dataclass(frozen=True)
class Sample:
    frame: pl.DataFrame
    entity: pl.Series  # rows with one number are the same entity


class Dice(Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def skewed(self, options: list[str]) -> str:
        """Early options come up far more often, as real names and towns do."""
        return options[int(len(options) * self.random() ** 2.5)]

    def digits(self, count: int) -> str:
        return str(self.randrange(10 ** (count - 1), 10**count))

    def mistype(self, text: str) -> str:
        places = [at for at, character in enumerate(text[:-1]) if character.isalnum()]
        if not places:
            return text
        at = self.choice(places)
        head, character, tail = text[:at], text[at], text[at + 1 :]
        swapped = head + tail[0] + character + tail[1:] if tail[0].isalnum() else text
        if character.isdigit():
            return self.choice([swapped, head + self.choice(digits) + tail])
        letter = self.choice(ascii_lowercase)
        return self.choice([swapped, head + tail, head + letter + tail, head + letter + text[at:]])


def messy_table(
    rows: int, entities: Iterator[Row], enter: Callable[[Row, bool], Row], mess: Mess, dice: Dice
) -> Sample:
    """`enter(entity, again)` writes one row; `again` says that it is not the entity's first."""
    table: list[tuple[int, Row]] = []
    for number, entity in enumerate(entities):
        if len(table) >= rows:
            break
        table.append((number, _with_gaps(enter(entity, False), mess, dice)))
        while dice.chance(mess.copies / (1 + mess.copies)):
            row = _with_errors(enter(entity, True), dice.choice(table)[1], mess, dice)
            table.append((number, _with_gaps(row, mess, dice)))
    table = dice.sample(table[:rows], rows)
    return Sample(
        pl.DataFrame([row for _, row in table]),
        pl.Series("entity", [number for number, _ in table]),
    )


def _with_errors(row: Row, stranger: Row, mess: Mess, dice: Dice) -> Row:
    shouting = dice.chance(mess.restyled / 3)
    spoiled = {}
    for column, value in row.items():
        if dice.chance(mess.wrong):
            value = stranger[column]
        while dice.chance(mess.typos):
            value = dice.mistype(value)
        spoiled[column] = value.upper() if shouting else value
    return spoiled


def _with_gaps(row: Row, mess: Mess, dice: Dice) -> Row:
    def gap() -> str:
        return dice.choice(_FILLERS) if dice.chance(0.15) else ""

    return {
        column: gap() if dice.chance(mess.blanks / (4 if "name" in column else 1)) else value
        for column, value in row.items()
    }
