"""Templates turn a record into a sentence: "The {title} is made by {brand}."."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from core.errors import InputError

PLACEHOLDER = re.compile(r"\{([^{}]+)\}")
LONGEST_TEMPLATE = 4000


class Clause(NamedTuple):
    """A value and the words that lead up to it. They are kept or dropped together."""

    lead: str
    column: str
    value: str | None  # None is padding: an added attribute that has no meaningful value


def spoken(column: str) -> str:
    """`publicationInfo.page_count` as `publication info page count`."""
    return " ".join(re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column))).lower()


def basic_template(columns: Iterable[str]) -> str:
    return ", ".join(f"the {spoken(column)} is {{{column}}}" for column in columns)


def check_template(template: str, columns: Iterable[str]) -> None:
    if len(template) > LONGEST_TEMPLATE:
        raise InputError(f"A template can have {LONGEST_TEMPLATE:,} characters at most.")
    named, known = PLACEHOLDER.findall(template), set(columns)
    if not named:
        raise InputError("The template names no column. Put each in braces, as in {title}.")
    for column in named:
        if column not in known:
            raise InputError(f"The template names {{{column}}}, which is not one of the columns.")
        if named.count(column) > 1:
            raise InputError(f"The template names {{{column}}} more than once.")


def sentence(record: Mapping[str, str | None], template: str = "") -> list[Clause]:
    """Blank values are left out. Columns that the template omits follow in the basic form."""
    parts = PLACEHOLDER.split(template)
    leads = dict(zip(parts[1::2], parts[0::2], strict=False))
    leads |= {column: f", the {spoken(column)} is " for column in record if column not in leads}
    return [
        Clause(lead, column, record[column])
        for column, lead in leads.items()
        if record.get(column, "") != ""
    ]


def tagged(record: Mapping[str, str | None]) -> list[Clause]:
    """Ditto's serialisation, which the paper's "no natural language" ablation uses."""
    return [
        Clause(f" COL {column} VAL ", column, value)
        for column, value in record.items()
        if value != ""
    ]
