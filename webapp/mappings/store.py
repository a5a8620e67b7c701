"""Changing the example store."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import asdict

from django.db import transaction
from django.utils import timezone

from core.tables.headers import looks_like_names
from schemamap.examples import Example
from schemamap.validators import shape_of
from schemamap.words import header_key
from webapp.accounts.actor import Actor
from webapp.audit import log as audit
from webapp.mappings import selectors
from webapp.mappings.models import Mapping, Origin, Preferences, StoredExample
from webapp.projects.models import Project

Decided = tuple[Example, str]  # with its Origin

_BLANK_HEADER = re.compile(r"column \d+")  # as the reader names it


def examples_in(mapping: Mapping) -> list[Decided]:
    source, targets = mapping.source, mapping.confirmed_targets
    if not looks_like_names(source.columns):  # a record was taken for the header
        return []
    if not mapping.onto and not mapping.object_type and targets:  # mapped with no prediction
        types = Counter(target.partition(".")[0] for target in targets.values())
        mapping.object_type = types.most_common(1)[0][0]
    values = {} if Preferences.of(source.project).headers_only else selectors.sample_values(source)
    return [
        (
            Example(name, targets.get(name), mapping.object_type, shape_of(values.get(name, ()))),
            Origin.CONFIRMED if choice["predicted"] == targets.get(name) else Origin.CORRECTED,
        )
        for choice in mapping.columns
        if choice["accepted"] and not _BLANK_HEADER.fullmatch(name := choice["name"])
    ]


@transaction.atomic
def fold_in(actor: Actor, project: Project | None, decided: Sequence[Decided]) -> int:
    """Store decisions in place of earlier ones about the same headers. Returns how many."""
    newest = {_identity(example): (example, origin) for example, origin in decided}
    earlier = {_identity(s.example()): s for s in StoredExample.objects.filter(project=project)}
    rows = []
    for identity, (example, origin) in newest.items():
        old = earlier.get(identity)
        unchanged = old if old and old.example().target == example.target else None
        rows.append(
            StoredExample(
                **asdict(example) | {"target": example.target or ""},
                pk=old.pk if old else None,
                project=project,
                # An admin shared the earlier decision, not whatever replaces it.
                shared=unchanged.shared if unchanged else project is None,
                origin=unchanged.origin if unchanged else origin,
                user=actor.user,
            )
        )
    changing = ["header", "target", "shared", "origin", "retired", "user", "decided_at"]
    StoredExample.objects.bulk_create(
        rows, batch_size=500, update_conflicts=True, update_fields=changing, unique_fields=["id"]
    )
    if rows:
        audit.record(actor, "examples.stored", project=project, after={"examples": len(rows)})
    return len(rows)


def import_examples(actor: Actor, project: Project | None, examples: Sequence[Example]) -> int:
    """With no project, they are shared with all."""
    return fold_in(actor, project, [(example, Origin.IMPORTED) for example in examples])


@transaction.atomic
def edit_example(actor: Actor, stored: StoredExample, header: str, target: str) -> None:
    before = {"header": stored.header, "target": stored.target}
    stored.header, stored.target, stored.origin = header, target, Origin.EDITED
    stored.user, stored.decided_at = actor.user, timezone.now()
    stored.save()
    after = {"header": header, "target": target}
    audit.record(
        actor, "example.edited", project=stored.project, subject=stored, before=before, after=after
    )


@transaction.atomic
def mark_examples(actor: Actor, examples: Sequence[StoredExample], **marks: bool) -> None:
    """Set `shared` or `retired`."""
    for stored in examples:
        after = {name: mark for name, mark in marks.items() if mark != getattr(stored, name)}
        if stored.project is None:
            after.pop("shared", None)  # no project would be left to use it
        if after:
            StoredExample.objects.filter(pk=stored.pk).update(**after)
            audit.record(
                actor,
                "example.marked",
                project=stored.project,
                subject=stored,
                before={name: getattr(stored, name) for name in after},
                after=after,
            )


def _identity(example: Example) -> tuple[str, str, str]:
    return header_key(example.header), example.object_type, example.shape
