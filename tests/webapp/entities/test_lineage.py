import random

import polars as pl

from webapp.entities import lineage


class World:
    """Entities in memory. `become` takes clusters as strings of one-digit keys."""

    def __init__(self, *groups):
        empty = (pl.DataFrame(schema=schema) for schema in (lineage.MEMBERS, lineage.ENTITIES))
        self.roster = lineage.Roster(*empty)
        self.become(*groups)

    def become(self, *groups, doubt=0.0):
        rows = [(int(key), int(min(group)), doubt, 1) for group in groups for key in group]
        plan = lineage.plan(
            self.roster,
            pl.DataFrame(rows, ["key", "cluster", "doubt", "source"], orient="row"),
            self.roster.entities.height + 1,
        )
        self.roster = plan.applied_to(self.roster)
        self.written = plan.entities.height + plan.moves.height
        return [dict(self.roster.members.rows())[int(group[0])] for group in groups]


def test_the_larger_part_keeps_the_number():
    assert World("123", "4").become("1", "23", "4") == [3, 1, 2]


def test_the_larger_entity_keeps_its_number_in_a_merge_and_undoing_restores_both():
    world = World("1", "23")
    assert world.become("123") == [2]
    assert world.become("1", "23") == [1, 2]


def test_an_ended_number_is_never_given_to_strangers():
    world = World("1", "2")
    assert world.become("1", "3") == [1, 3]
    assert world.become("1", "2", "3") == [1, 2, 3]


def test_small_changes_of_doubt_are_not_written():
    world = World("12", "3")
    world.become("12", "3", doubt=0.05)
    assert world.written == 0
    world.become("12", "3", doubt=0.5)
    assert world.written == 2


def test_through_any_changes_numbers_are_unique_and_untouched_entities_keep_theirs():
    chance, world, before = random.Random(0), World("0"), {}
    for _ in range(80):
        groups = {}
        for key in sorted(chance.sample("0123456789", chance.randint(6, 10))):
            cluster = chance.randrange(8)
            groups[cluster] = groups.get(cluster, "") + key
        after = dict(zip(groups.values(), world.become(*groups.values()), strict=True))
        assert len(set(after.values())) == len(after)
        assert all(after[group] == before[group] for group in after.keys() & before.keys())
        sizes = {number: size for number, size, *_ in world.roster.entities.rows() if size}
        assert sizes == {number: len(group) for group, number in after.items()}
        before = after
