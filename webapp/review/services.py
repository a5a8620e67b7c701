from collections import Counter
from collections.abc import Iterable
from datetime import datetime
from typing import Any
from uuid import UUID, uuid4

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone

from core.errors import InputError
from webapp.accounts.actor import Actor
from webapp.accounts.models import User
from webapp.audit import log as audit
from webapp.projects.models import Project
from webapp.review import queue, standing
from webapp.review.models import Comment, Decision, Need, Origin, Pair, Verdict
from webapp.runs.chunks import chunks
from webapp.runs.models import Matching
from webapp.runs.services import request_refit
from webapp.tables.models import Record

Answer = tuple[int, int, str]  # two records' keys, in either order, and a Verdict

LONGEST_COMMENT = 2000
_PAIRS_NAMED_IN_AUDIT = 500  # a larger action is named by its batch, which its decisions carry


@transaction.atomic
def decide(
    actor: Actor,
    project: Project,
    answers: Iterable[Answer],
    *,
    origin: str = Origin.DIRECT,
    batch: UUID | None = None,
    overrule_through: int = 0,
    check_id: int | None = None,
) -> UUID:
    """Record answers, and return the batch that undoes them. A batch sent twice counts once.

    An answer replaces its author's earlier one. Other people's stay beside it, unless their
    decisions' ids are at most `overrule_through`: the newest that the author has seen.
    """
    verdicts = _checked(project, answers)
    matching = Matching.lock(project)
    if batch and Decision.objects.filter(batch=batch, user=actor.user).exists():
        return batch
    batch = batch or uuid4()
    decisions = Decision.objects.bulk_create(
        (
            Decision(
                project=project,
                left_id=left,
                right_id=right,
                verdict=verdict,
                user=actor.user,
                origin=origin,
                check_id=check_id,
                batch=batch,
                overrules_through=overrule_through,
            )
            for (left, right), verdict in verdicts.items()
        ),
        batch_size=2000,
    )
    _take_effect(actor, project, matching, "decision.made", decisions, batch=batch, origin=origin)
    return batch


def answer(
    actor: Actor,
    project: Project,
    pair: Pair,
    verdict: str,
    batch: UUID | None = None,
    check_id: int | None = None,
) -> UUID:
    """`decide` for a pair that the queue dealt, which notes why it was asked."""
    asked = project.questions.filter(left=min(pair), right=max(pair), check_id=check_id)
    need = asked.values_list("need", flat=True).first()
    if need == Need.SECOND_OPINION:
        origin = Origin.SECOND_OPINION
    else:
        origin = Origin.QUALITY_CHECK if need and check_id else Origin.QUEUE
    return decide(
        actor,
        project,
        [(*pair, verdict)],
        origin=origin,
        batch=batch,
        check_id=check_id if need else None,
    )


@transaction.atomic
def undo(actor: Actor, project: Project, batch: UUID) -> int:
    """Withdraw one's own answers. Whatever they had replaced stands again."""
    own = project.decisions.filter(batch=batch, user=actor.user)
    if not own.exists():
        raise InputError("There is no such answer of yours to undo.")
    return _withdraw(actor, project, own, "decision.undone", batch=batch)


@transaction.atomic
def revert(actor: Actor, project: Project, user: User, since: datetime, until: datetime) -> int:
    """Withdraw all that one steward decided in a period. Returns how many decisions that was."""
    if until < since:
        raise InputError("The period ends before it begins.")
    made = in_force(project, user, since, until)
    period = {"steward": user.username, "since": since, "until": until}
    return _withdraw(actor, project, made, "decision.reverted", **period)


def in_force(project: Project, user: User, since: datetime, until: datetime) -> QuerySet[Decision]:
    """What `revert` would withdraw."""
    return project.decisions.filter(user=user, created_at__range=(since, until), withdrawn_at=None)


@transaction.atomic
def comment(actor: Actor, project: Project, pair: Pair, text: str) -> Comment:
    text = text.replace("\0", "").strip()
    if not 0 < len(text) <= LONGEST_COMMENT:
        raise InputError(f"A comment has from 1 to {LONGEST_COMMENT:,} characters.")
    _check_records(project, [pair])
    left, right = sorted(pair)
    made = project.comments.create(left_id=left, right_id=right, user=actor.user, text=text)
    about = [f"record:{left}", f"record:{right}"]
    audit.record(actor, "comment.added", project=project, subject=made, about=about)
    return made


def _checked(project: Project, answers: Iterable[Answer]) -> dict[Pair, str]:
    verdicts: dict[Pair, str] = {}
    for one, other, verdict in answers:
        if verdict not in Verdict.values:
            raise InputError(f"An answer is one of {', '.join(Verdict.values)}.")
        if verdicts.setdefault((min(one, other), max(one, other)), verdict) != verdict:
            raise InputError(f"Records {one} and {other} are given two different answers.")
    if not verdicts:
        raise InputError("Choose at least one pair.")
    _check_records(project, verdicts)
    return verdicts


def _check_records(project: Project, pairs: Iterable[Pair]) -> None:
    unknown: set[int] = set()
    for left, right in pairs:
        if left == right:
            raise InputError(f"Record {left} cannot be paired with itself.")
        unknown |= {left, right}
    for keys in chunks([key for key in unknown if 0 < key < 2**63]):
        found = Record.objects.filter(pk__in=keys, erased=False)
        owners = found.values_list("pk", "source__project")
        unknown -= {key for key, owner in owners if owner == project.pk}
    if unknown:
        raise InputError(f"This project has no record {min(unknown)}.")


def _withdraw(
    actor: Actor, project: Project, decisions: QuerySet[Decision], action: str, **details: Any
) -> int:
    matching = Matching.lock(project)
    decisions = decisions.filter(withdrawn_at=None)
    withdrawn = list(decisions)
    if withdrawn:
        decisions.update(withdrawn_at=timezone.now())
        _take_effect(actor, project, matching, action, withdrawn, **details)
    return len(withdrawn)


def _take_effect(
    actor: Actor,
    project: Project,
    matching: Matching,
    action: str,
    decisions: list[Decision],
    **details: Any,
) -> None:
    before, after = standing.settle({decision.pair for decision in decisions})
    queue.follow(matching, after)
    named = sorted(after)[:_PAIRS_NAMED_IN_AUDIT]
    if len(decisions) > 1:
        details["verdicts"] = Counter(str(decision.verdict) for decision in decisions)

    def described(state: standing.ByPair) -> dict[str, str]:
        return {
            f"records {left} and {right}": ", ".join(d.verdict for d in state[left, right])
            for left, right in named
        }

    audit.record(
        actor,
        action,
        project=project,
        subject=decisions[0] if len(decisions) == 1 else f"{len(decisions)} decisions",
        before={pair: verdicts for pair, verdicts in described(before).items() if verdicts},
        after=described(after) | details,
        about=[f"record:{key}" for pair in named for key in pair],
    )
    request_refit(project)
