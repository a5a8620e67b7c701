"""Predicting, correcting and confirming a table's mapping."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import transaction
from django.utils import timezone

from core.errors import InputError
from schemamap.applying import COMBINE_RULES
from webapp.accounts.actor import Actor
from webapp.audit import log as audit
from webapp.jobs.models import Job
from webapp.jobs.services import cancel, enqueue
from webapp.mappings import auditing, hooks, selectors
from webapp.mappings.models import CONFIDENT, Mapping, Preferences, open_choice
from webapp.mappings.reuse import reuse_layout
from webapp.projects.models import Project
from webapp.tables.models import Source, Upload
from webapp.tables.services import set_key


def follow_import(actor: Actor, source: Source, upload: Upload) -> None:
    """Keep what was decided about the columns, and predict the rest."""
    mapping, first = Mapping.objects.select_for_update().get_or_create(source=source)
    known = {choice["name"]: choice for choice in mapping.columns}
    mapping.columns = [known.get(name) or open_choice(name) for name in source.columns]
    mapping.key = [name for name in source.key_columns or mapping.key if name in source.columns]
    if mapping.confirmed_at and known.keys() >= set(source.columns):
        mapping.save()
        _announce_if_ready(actor, source.project)
    elif first and not upload.match_at_once and reuse_layout(mapping):
        mapping.save()
        auditing.record(actor, "mapping.predicted", mapping, after={"targets": mapping.targets})
    else:
        _predict(actor, mapping, choose_basis=first, confirm=upload.match_at_once)


@transaction.atomic
def predict(
    actor: Actor, source: Source, *, onto: Source | None = None, only_type: str = ""
) -> Job:
    """Predict again. Accepted columns stay, unless this changes what the table is mapped onto."""
    if onto and onto not in selectors.tables_to_map_onto(source):
        raise InputError(f"“{source}” cannot be mapped onto “{onto}”.")
    if only_type and selectors.site_schema(only_type).object_types[0].name != only_type:
        raise InputError(f"There is no object type “{only_type}”.")
    mapping, _ = Mapping.objects.select_for_update().get_or_create(source=source)
    before = {"onto": mapping.onto_id, "object_type": mapping.only_type}
    after = {"onto": onto and onto.pk, "object_type": "" if onto else only_type}
    if before != after or not mapping.columns:
        mapping.onto, mapping.only_type = onto, "" if onto else only_type
        mapping.columns = [open_choice(name) for name in source.columns]
        mapping.confirmed_targets, mapping.combine, mapping.object_type = {}, {}, mapping.only_type
    auditing.record(actor, "mapping.requested", mapping, before=before, after=after)
    return _predict(actor, mapping)


def choose(actor: Actor, source: Source, targets: dict[str, str | None]) -> None:
    """Accept these columns, with these targets. None is "no target"."""
    with _draft(source) as mapping:
        before = mapping.targets
        possible = {None, *selectors.possible_targets(mapping)}
        for column, target in targets.items():
            if column not in before:
                raise InputError(f"“{source}” has no column “{column}”.")
            if target not in possible and target != before[column]:
                raise InputError(f"There is no target “{target}”.")
        for choice in mapping.columns:
            if choice["name"] in targets:
                choice.update(target=targets[choice["name"]], accepted=True, guessed=False)
        before = {column: before[column] for column in targets}
        if before != targets:
            mapping.confirmed_at = None
        auditing.record(actor, "mapping.chosen", mapping, before=before, after=targets)


def accept_confident(actor: Actor, source: Source) -> None:
    with _draft(source) as mapping:
        sure = [c for c in mapping.columns if c["confidence"] >= CONFIDENT and not c["accepted"]]
        for choice in sure:
            choice["accepted"] = True
        auditing.record(
            actor, "mapping.chosen", mapping, after={c["name"]: c["target"] for c in sure}
        )


def set_combine_rule(actor: Actor, source: Source, target: str, rule: str) -> None:
    if rule not in COMBINE_RULES:
        raise InputError(f"The rule for combining columns is one of {', '.join(COMBINE_RULES)}.")
    with _draft(source) as mapping:
        if target not in mapping.targets.values():
            raise InputError(f"No column is mapped to “{target}”.")
        before, mapping.combine[target] = {target: mapping.combine.get(target)}, rule
        auditing.record(actor, "mapping.rule_set", mapping, before=before, after={target: rule})


def choose_key(actor: Actor, source: Source, columns: Sequence[str]) -> None:
    if unknown := [name for name in columns if name not in source.columns]:
        raise InputError(f"“{source}” has no column “{unknown[0]}”.")
    with _draft(source) as mapping:
        before, key = mapping.key, list(dict.fromkeys(columns))
        if key != before:
            mapping.key, mapping.confirmed_at = key, None
            auditing.record(
                actor, "mapping.key_chosen", mapping, before={"key": before}, after={"key": key}
            )


def confirm(actor: Actor, source: Source) -> None:
    """Adopt the draft and learn from it. Matching starts once every table is confirmed."""
    # This reads the whole table, so it stays outside the transaction.
    set_key(actor, source, _editable(Mapping.objects.filter(source=source).first()).key)
    with _draft(source) as mapping:
        for choice in mapping.columns:
            choice["accepted"] = True
        enqueue(actor, "mappings.learn", source.project, {"source_id": source.pk}, merge=True)
        adopt(actor, mapping)


def adopt(actor: Actor, mapping: Mapping) -> None:
    """Make the draft the confirmed mapping, in the caller's transaction."""
    before = mapping.confirmed_targets
    mapping.confirmed_targets = {name: to for name, to in mapping.targets.items() if to}
    mapping.confirmed_at = timezone.now()
    mapping.save()
    auditing.record(
        actor, "mapping.confirmed", mapping, before=before, after=mapping.confirmed_targets
    )
    _announce_if_ready(actor, mapping.source.project)


@transaction.atomic
def change_preferences(
    actor: Actor, project: Project, *, headers_only: bool, key_rules: Sequence[str]
) -> None:
    old = Preferences.of(project)
    before = {"headers_only": old.headers_only, "key_rules": old.key_rules}
    after = {"headers_only": headers_only, "key_rules": list(key_rules)}
    Preferences.objects.update_or_create(project=project, defaults=after)
    audit.record(actor, "mapping.settings_changed", project=project, before=before, after=after)


def _announce_if_ready(actor: Actor, project: Project) -> None:
    # Two last confirmations at once would each miss the other, so they take turns.
    Project.objects.select_for_update(no_key=True).get(pk=project.pk)
    has_rows = project.sources.filter(row_count__gt=0).exists()
    if has_rows and not selectors.unconfirmed_sources(project).exists():
        for hook in hooks.when_ready:
            hook(actor, project)


def _predict(actor: Actor, mapping: Mapping, **options: bool) -> Job:
    if mapping.job:
        cancel(actor, mapping.job)
    arguments = {"source_id": mapping.source_id, **options}
    mapping.job = enqueue(actor, "mappings.predict", mapping.source.project, arguments)
    mapping.confirmed_at = None
    mapping.save()
    return mapping.job


def _editable(mapping: Mapping | None) -> Mapping:
    if mapping is None or mapping.status == "predicting":
        raise InputError("The columns are still being predicted. Try again when that is done.")
    return mapping


@contextmanager
def _draft(source: Source) -> Iterator[Mapping]:
    with transaction.atomic():
        mapping = _editable(Mapping.objects.select_for_update().filter(source=source).first())
        yield mapping
        mapping.save()
