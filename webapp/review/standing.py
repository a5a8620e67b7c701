"""Which decisions stand. This is worked out from a pair's history, so any of them can be undone."""

from collections import defaultdict
from collections.abc import Collection, Iterable

from webapp.review.models import Decision, Pair
from webapp.runs.chunks import chunks

ByPair = dict[Pair, list[Decision]]


def history(pairs: Collection[Pair], with_users: bool = False) -> ByPair:
    """Every decision on these pairs, oldest first."""
    found: ByPair = {pair: [] for pair in pairs}
    decisions = Decision.objects.select_related("user") if with_users else Decision.objects.all()
    for part in chunks(sorted(found)):
        lefts, rights = zip(*part, strict=True)
        wanted = set(part)
        for decision in decisions.filter(left__in=set(lefts), right__in=set(rights)):
            if decision.pair in wanted:
                found[decision.pair].append(decision)
    return found


def settle(pairs: Collection[Pair]) -> tuple[ByPair, ByPair]:
    """Bring these pairs' `standing` marks up to date. Returns what stood, and what stands now."""
    before, after = {}, {}
    changed = defaultdict(list)
    for pair, decisions in history(pairs).items():
        before[pair] = [decision for decision in decisions if decision.standing]
        after[pair] = _survivors(decisions)
        for decision in set(before[pair]) ^ set(after[pair]):
            changed[not decision.standing].append(decision.pk)
    for mark in (False, True):  # in this order, as an author has only one standing at a time
        for keys in chunks(changed[mark]):
            Decision.objects.filter(pk__in=keys).update(standing=mark)
    return before, after


def _survivors(decisions: Iterable[Decision]) -> list[Decision]:
    survivors: list[Decision] = []
    for new in decisions:
        if new.withdrawn_at is None:
            survivors = [
                old
                for old in survivors
                if old.user_id != new.user_id and old.pk > new.overrules_through
            ]
            survivors.append(new)
    return survivors
