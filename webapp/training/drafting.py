"""The jobs that write a table's template or attribute list for the user."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from core.errors import InputError
from matching.augment import requests
from matching.augment.ledger import ask_all
from matching.softtoken.paraphrase import paraphrase
from matching.softtoken.templates import check_template
from webapp.jobs.task import Task
from webapp.tables.models import Source
from webapp.training import consent
from webapp.training.ledger import ProjectLedger
from webapp.training.llm_services import LONGEST_ATTRIBUTE, set_questions
from webapp.training.selectors import template_of
from webapp.training.services import set_template


def paraphrase_template(task: Task, source: Source) -> None:
    reworded = paraphrase(template_of(source), progress=task.progress)
    with task.finishing():
        set_template(task.actor, source, reworded)


def draft_template(task: Task, source: Source) -> None:
    template = _ask(task, source, requests.draft_template)["template"] or ""
    try:
        check_template(template, source.columns)
    except InputError as error:
        raise InputError(f"The LLM's draft cannot be used. {error}") from None
    with task.finishing():
        set_template(task.actor, source, template)


def suggest_attributes(task: Task, source: Source) -> None:
    suggested = _ask(task, source, requests.suggest_attributes)["attributes"]
    usable = [name for name in suggested if len(name) <= LONGEST_ATTRIBUTE and "," not in name]
    if not usable:
        raise InputError("The LLM suggested no usable attribute.")
    with task.finishing():
        set_questions(task.actor, source, attributes=usable[: requests.MOST_ATTRIBUTES])


def _ask(
    task: Task, source: Source, about: Callable[[Sequence[str]], requests.Request]
) -> Mapping[str, Any]:
    if (server := consent.approved_server(task.project)) is None:
        raise InputError("The LLM is off for this project.")
    ledger = ProjectLedger(task, server)
    columns = consent.saved_policy(task.project).columns[str(source.pk)]
    [reply] = ask_all(server, ledger, [about(columns)], task.progress)
    shortfalls = [f"Nothing was written, because {reply.failure}."] if reply.failure else []
    with task.writing():
        ledger.close(shortfalls)
    if reply.content is None:
        raise InputError(shortfalls[0])
    return reply.content
