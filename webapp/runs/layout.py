"""Records of unlike tables, lined up field by field as a run compared them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

import polars as pl

from schemamap.applying import DEFAULT_RULE, apply_mapping
from webapp.runs.chunks import chunks
from webapp.runs.models import Run
from webapp.tables.models import Record, Source

_GIST = 80  # characters
_MOST_NAMED = 2  # nested records can spell one key in dozens of ways


def heading(columns: list[str]) -> str:
    return " + ".join(columns if len(columns) <= _MOST_NAMED else [columns[0], "others"])


@dataclass(frozen=True)
class Field:
    name: str
    kind: str  # a `core.values.Kind`
    columns: dict[str, list[str]]  # by source id
    compared_as: str  # the model's name for it; blank for a mere row id, which is only shown
    prominent: bool = False  # one of the few that best tell records apart, for use in lists
    part_of: str = ""  # for a first or last name, the field that has the whole name
    lead: str = ""  # the field that its golden value goes with, as a town goes with a street

    @cached_property
    def label(self) -> str:
        """The users' own names for it."""
        return _label(self.columns[source] for source in sorted(self.columns, key=int))

    def label_for(self, rows: Iterable["Row"]) -> str:
        """The names of those of its columns that these records have filled."""
        return _label(
            [column for column in self._columns_in(row.source) if row.cells[column]] for row in rows
        )

    def text(self, source: Source, cells: Mapping[str, str]) -> str:
        """One record's value. `texts` does the same for a whole table."""
        parts = [cells[column] for column in self._columns_in(source)]
        if len(parts) == 1:
            return parts[0]
        parts, rule = [part for part in parts if part.strip()], self._rule(source)
        return (", " if rule == "comma" else " ").join(parts[:1] if rule == "first" else parts)

    def texts(self, source: Source, cells: pl.DataFrame) -> pl.Series:
        parts = {str(n): cells[column] for n, column in enumerate(self._columns_in(source))}
        if not parts:
            return pl.repeat("", cells.height, dtype=pl.String, eager=True)
        targets, rules = dict.fromkeys(parts, "text"), {"text": self._rule(source)}
        return apply_mapping(pl.DataFrame(parts), targets, rules)["text"]

    def _columns_in(self, source: Source) -> list[str]:
        """A new version of the table may have dropped some since the run."""
        return [name for name in self.columns.get(str(source.pk), []) if name in source.columns]

    def _rule(self, source: Source) -> str:
        columns, mapping = self._columns_in(source), getattr(source, "mapping", None)
        if not columns or not mapping:
            return DEFAULT_RULE
        return mapping.combine.get(mapping.confirmed_targets.get(columns[0]), DEFAULT_RULE)


@dataclass(frozen=True)
class Row:
    key: int
    source: Source
    name: str  # the user's own id for the record, where the table has a key
    upload: int
    cells: Mapping[str, str]  # by column
    values: dict[str, str]  # by field
    gist: dict[str, str]  # the starts of a few values, for lists

    @property
    def summary(self) -> str:
        return " · ".join(self.gist.values())

    @property
    def label(self) -> str:
        return f"{self.source.name} {self.name}"


class Layout:
    def __init__(self, run: Run) -> None:
        self.fields = [Field(**field) for field in run.fields]
        self.prominent = [field for field in self.fields if field.prominent]
        sources = Source.objects.imported().filter(project=run.project_id)
        self.sources = sources.select_related("mapping").in_bulk()

    def rows(self, keys: Iterable[int]) -> dict[int, Row]:
        """Records of other projects and of deleted tables are left out."""
        stored = Record.objects.values_list("pk", "source", "upload", "cells")
        return {
            key: self._row(key, self.sources[source], upload, cells)
            for part in chunks(list(set(keys)))
            for key, source, upload, cells in stored.filter(pk__in=part)
            if source in self.sources
        }

    def _row(self, key: int, source: Source, upload: int, stored: str) -> Row:
        cells = source.unpack(stored)
        values = {field.name: field.text(source, cells) for field in self.fields}
        gist = {field.name: values[field.name] for field in self.prominent}
        if not any(gist.values()):
            filled = (f.name for f in self.fields if f.compared_as and values[f.name])
            gist = {name: values[name] for name in islice(filled, 3)}
        gist = {name: _shortened(text) for name, text in gist.items() if text}
        name = " ".join(cells.get(column, "") for column in source.key_columns).strip()
        return Row(key, source, name or f"#{key}", upload, cells, values, gist)


def _label(groups: Iterable[list[str]]) -> str:
    names = [heading(columns) for columns in groups if columns]
    return " / ".join({name.casefold(): name for name in names}.values())


def _shortened(text: str) -> str:
    return text if len(text) <= _GIST else text[:_GIST].rsplit(" ", 1)[0] + "…"
