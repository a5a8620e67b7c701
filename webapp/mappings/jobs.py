from typing import TYPE_CHECKING

import schemamap
from core.errors import InputError
from core.progress import portion
from webapp.jobs.registry import handler
from webapp.jobs.task import Task
from webapp.mappings import auditing, selectors, services, store
from webapp.mappings.models import CONFIDENT, Mapping, Preferences, open_choice
from webapp.tables import records
from webapp.tables.models import Source
from webapp.tables.services import set_key

if TYPE_CHECKING:
    from schemamap.decision import TableMapping

ONTO_ROWS = 2000
ENOUGH_TARGETS = 5
PLAUSIBLE = 0.003


# A prediction builds on the predictions and confirmations that came before it.
@handler("mappings.predict", title="Mapping columns", queue="gpu", lock="predict", after="learn")
def predict(task: Task, source_id: int, choose_basis: bool = False, confirm: bool = False) -> None:
    mapping = _current(task, source_id)
    if choose_basis and not mapping.confirmed_targets:
        mapping.onto = _table_outside_the_schema(mapping)
    predicted = _map(task, mapping)
    key = mapping.source.key_columns or predicted.keys
    if confirm:
        set_key(task.actor, mapping.source, key)
    with task.finishing():
        onto, mapping = mapping.onto, _current(task, source_id)
        if not mapping.confirmed_targets:
            mapping.key = key
        mapping.onto, mapping.object_type = onto, predicted.object_type
        accepted = {choice["name"]: choice for choice in mapping.columns if choice["accepted"]}
        mapping.columns = [
            accepted.get(column.name)
            or open_choice(
                column.name,
                target=column.target,
                predicted=column.target,
                confidence=column.confidence,
                candidates=[t for t, share in column.candidates.items() if share >= PLAUSIBLE],
                remembered=column.remembered,
                guessed=column.confidence < CONFIDENT,
            )
            for column in predicted.columns
        ]
        mapping.save()
        after = {"targets": mapping.targets, "key": mapping.key}
        auditing.record(task.actor, "mapping.predicted", mapping, after=after)
        if confirm:  # nobody has looked at it, so nothing is learned from it
            services.adopt(task.actor, mapping)


@handler("mappings.learn", title="Learning from a mapping", lock="learn", routine=True)
def learn(task: Task, source_id: int) -> None:
    mapping = Mapping.objects.filter(source=source_id).select_related("source").first()
    examples = store.examples_in(mapping) if mapping else []
    with task.finishing():
        store.fold_in(task.actor, task.project, examples)


def _current(task: Task, source_id: int) -> Mapping:
    mapping = (
        Mapping.objects.filter(source=source_id, job=task.job).select_related("source").first()
    )
    if mapping is None:
        raise InputError("The table has since been deleted, or mapped again.")
    return mapping


def _table_outside_the_schema(mapping: Mapping) -> Source | None:
    """The project's first table, if the object types explain few of its columns."""
    others = selectors.tables_to_map_onto(mapping.source)
    first = (
        Mapping.objects.filter(source__in=others, source__lt=mapping.source_id)
        .order_by("source")
        .first()
    )
    if first and sum(map(bool, first.targets.values())) < min(
        len(first.columns) / 2, ENOUGH_TARGETS
    ):
        return first.source
    return None


def _map(task: Task, mapping: Mapping) -> "TableMapping":
    task.progress(0, "Reading the table")
    preferences = Preferences.of(task.project)
    return schemamap.map_columns(
        records.load(mapping.source)[1],
        None if mapping.onto else selectors.site_schema(mapping.only_type),
        onto=selectors.sample_rows(mapping.onto, ONTO_ROWS) if mapping.onto else None,
        examples=selectors.examples_for(task.project),
        headers_only=preferences.headers_only,
        key_rules=preferences.key_rules,
        progress=portion(task.progress, 0.05, 1),
    )
