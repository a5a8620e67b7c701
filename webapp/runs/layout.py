"""Records of unlike tables, lined up field by field as a run compared them."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from itertools import islice

from webapp.runs.chunks import chunks
from webapp.runs.models import Run
from webapp.tables.models import Record, Source

_GIST = 80  # characters


@dataclass(frozen=True)
class Field:
    name: str
    columns: dict[str, list[str]]  # by source id; several columns of one source are joined
    compared_as: str  # the model's name for it; blank for a mere row id, which is only shown
    prominent: bool  # one of the few that best tell records apart, for use in lists

    @cached_property
    def label(self) -> str:
        """The users' own names for it."""
        names = [" + ".join(self.columns[source]) for source in sorted(self.columns, key=int)]
        return " / ".join({name.casefold(): name for name in names}.values())


@dataclass(frozen=True)
class Row:
    key: int
    source: Source
    name: str  # the user's own id for the record, where the table has a key
    upload: int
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
        self.sources = Source.objects.imported().filter(project=run.project_id).in_bulk()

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

        def joined(columns: Iterable[str]) -> str:
            return " ".join(filter(None, map(cells.get, columns)))

        values = {f.name: joined(f.columns.get(str(source.pk), ())) for f in self.fields}
        gist = {field.name: values[field.name] for field in self.prominent}
        if not any(gist.values()):
            gist = dict(islice(((name, text) for name, text in values.items() if text), 3))
        gist = {name: _shortened(text) for name, text in gist.items() if text}
        return Row(key, source, joined(source.key_columns) or f"#{key}", upload, values, gist)


def _shortened(text: str) -> str:
    return text if len(text) <= _GIST else text[:_GIST].rsplit(" ", 1)[0] + "…"
