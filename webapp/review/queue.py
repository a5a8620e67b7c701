"""The questions that wait for stewards, and who is looking at which."""

import random
from collections import defaultdict
from collections.abc import Collection, Iterable
from datetime import timedelta

import polars as pl
from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from webapp.accounts.models import User
from webapp.projects.models import Project
from webapp.review import standing
from webapp.review.models import Decision, Need, Origin, Pair, Question, Verdict
from webapp.runs.chunks import chunks
from webapp.runs.models import Matching
from webapp.tables.bulk import insert_frame

LEASE = timedelta(minutes=5)


def waiting_for(user: User, project: Project, check_id: int | None = None) -> QuerySet[Question]:
    """The questions that this steward could answer, whoever holds them now."""
    own = Decision.objects.filter(
        left=OuterRef("left"), right=OuterRef("right"), user=user, standing=True
    )
    return project.questions.filter(~Exists(own), check_id=check_id, need__lt=Need.NOTHING)


@transaction.atomic
def take(
    user: User,
    project: Project,
    count: int,
    *,
    holding: Collection[Pair] = (),
    check_id: int | None = None,
) -> list[Question]:
    """Lease the next questions, besides those that the steward is `holding`, whose leases renew."""
    now = timezone.now()
    free = waiting_for(user, project, check_id).filter(
        Q(leased_to=user) | Q(leased_until=None) | Q(leased_until__lt=now)
    )
    first = free.select_for_update(skip_locked=True)[: count + len(holding)]
    taken = [question for question in first if question.pair not in holding][:count]
    held = Q(left__in=[left for left, _ in holding], leased_to=user)
    leased = Question.objects.filter(held | Q(pk__in=[question.pk for question in taken]))
    leased.update(leased_to=user, leased_until=now + LEASE)
    return taken


@transaction.atomic
def ask_for_check(project: Project, check_id: int, pairs: Iterable[Pair]) -> None:
    """Queue a quality check's pairs in this order, but for those with a definite answer already."""
    Matching.lock(project)
    history = standing.history([(min(pair), max(pair)) for pair in pairs])
    Question.objects.bulk_create(
        Question(project=project, left_id=left, right_id=right, rank=rank, check_id=check_id)
        for rank, ((left, right), decisions) in enumerate(history.items())
        if not any(d.standing and d.verdict != Verdict.UNSURE for d in decisions)
    )


def refill(project: Project, questions: pl.DataFrame) -> None:
    """Replace the model's questions, but for those on someone's screen."""
    project.questions.filter(Q(left__removed=True) | Q(right__removed=True)).delete()
    ordinary = project.questions.filter(check_id=None)
    on_screen = Q(leased_until__gt=timezone.now())
    ordinary.filter(~on_screen, need__in=[Need.ANSWER, Need.NOTHING]).delete()
    pairs = list(questions.select("left", "right").iter_rows())
    known = set(ordinary.values_list("left", "right"))
    # These were answered while the model worked.
    known |= {p for p, made in standing.history(pairs).items() if any(d.standing for d in made)}
    fresh = pl.Series([pair not in known for pair in pairs], dtype=pl.Boolean)
    insert_frame(
        Question,
        questions.select("probability", "reasons", left_id="left", right_id="right")
        .with_row_index("rank")
        .with_columns(project_id=project.pk, need=Need.ANSWER.value)
        .filter(fresh),
    )


def follow(matching: Matching, answers: standing.ByPair) -> None:
    """Close, reopen or hand on the questions about these pairs, given their standing answers."""
    needs = {pair: _need(decisions, matching) for pair, decisions in answers.items()}
    asked, changed = set(), defaultdict(list)
    for lefts in chunks(list({left for left, _ in needs})):
        for question in Question.objects.filter(left__in=lefts).defer("reasons"):
            if question.pair in needs:
                if question.check_id is None or needs[question.pair] != Need.SETTLEMENT:
                    asked.add(question.pair)
                if question.need != needs[question.pair]:
                    changed[needs[question.pair]].append(question.pk)
    for need, keys in changed.items():
        released = {"leased_to": None, "leased_until": None} if need < Need.ANSWER else {}
        Question.objects.filter(pk__in=keys).update(need=need, **released)
    Question.objects.bulk_create(
        Question(project_id=matching.project_id, left_id=left, right_id=right, need=need)
        for (left, right), need in needs.items()
        if need not in (Need.ANSWER, Need.NOTHING) and (left, right) not in asked
    )


def _need(answers: list[Decision], matching: Matching) -> Need:
    definite = [answer for answer in answers if answer.verdict != Verdict.UNSURE]
    if not definite:
        return Need.SURER_STEWARD if answers else Need.ANSWER
    if len({answer.verdict for answer in definite}) > 1:
        return Need.SETTLEMENT
    if len(definite) == 1 and definite[0].origin == Origin.QUEUE:
        # Seeded by the pair, so that answering it again does not draw again.
        draw = random.Random(str(definite[0].pair)).random()
        if draw * 100 < matching.second_opinions:
            return Need.SECOND_OPINION
    return Need.NOTHING
