"""Giving new clusters the numbers of the entities that they continue, and finding what changed.

An entity's number goes to the cluster that holds most of its members. Where several entities
meet in one cluster, the one that brings most keeps its number and the others end. A cluster that
continues nothing takes back the number of an ended entity whose anchor it holds, so an undone
merge restores both ids. Failing that, it gets a new number.
"""

from dataclasses import dataclass

import polars as pl

MEMBERS = {"key": pl.Int64, "number": pl.Int64}
ENTITIES = dict.fromkeys(["number", "size", "anchor", "doubt", "only_source"], pl.Int64)

# Every refit nudges every score. A change of doubt below this is not worth a write.
DOUBT_STEP = 10


@dataclass(frozen=True)
class Roster:
    """Entities and their members as they stand."""

    members: pl.DataFrame  # the columns of MEMBERS
    entities: pl.DataFrame  # the columns of ENTITIES


@dataclass(frozen=True)
class Plan:
    entities: pl.DataFrame  # those to write: the columns of ENTITIES, and `size_before`
    moves: pl.DataFrame  # `key`, `before`, `after` and `begins`

    @property
    def moved(self) -> int:
        return self.moves.drop_nulls().height

    def applied_to(self, roster: Roster) -> Roster:
        arrivals = self.moves.select("key", number="after").drop_nulls()
        members = roster.members.join(self.moves, on="key", how="anti")
        entities = roster.entities.join(self.entities, on="number", how="anti")
        return Roster(
            pl.concat([members, arrivals]), pl.concat([entities, self.entities.select(*ENTITIES)])
        )


def plan(roster: Roster, clusters: pl.DataFrame, next_number: int) -> Plan:
    """`clusters` has `key`, `cluster` (its smallest key), `doubt` (0 to 1) and `source`."""
    members, entities = roster.members, roster.entities
    heirs = (
        clusters.join(members, on="key")
        .group_by("number", "cluster")
        .agg(shared=pl.len(), anchor=pl.col("key").min())
        .sort("shared", "number", "cluster", descending=[True, False, False])
        .unique("number", keep="first", maintain_order=True)
    )
    revived = (
        entities.filter(size=0)
        .join(clusters, left_on="anchor", right_on="key")
        .sort("number")
        .select("number", "cluster")
    )
    claims = pl.concat([heirs.select("number", "cluster"), revived]).unique("cluster", keep="first")
    unclaimed = pl.col("number").is_null().cast(pl.Int64)
    living = (
        _summarise(clusters)
        .join(claims, left_on="anchor", right_on="cluster", how="left")
        .sort("anchor")
        .with_columns(pl.col("number").fill_null(unclaimed.cum_sum() + next_number - 1))
    )
    ending = (
        entities.filter(pl.col("size") > 0)
        .join(living, on="number", how="anti")
        .update(heirs.select("number", "anchor"), on="number")
        .with_columns(size=0, doubt=0)
    )
    changed = _changed(
        pl.concat([frame.select(*ENTITIES).cast(pl.Int64) for frame in (living, ending)]), entities
    )
    return Plan(changed, _moves(members, clusters, living, changed))


def _summarise(clusters: pl.DataFrame) -> pl.DataFrame:
    source = pl.col("source")
    return clusters.group_by(anchor="cluster").agg(
        size=pl.len(),
        doubt=(pl.col("doubt").max() * 100).round(),
        only_source=pl.when(source.min() == source.max()).then(source.min()),
    )


def _changed(new: pl.DataFrame, old: pl.DataFrame) -> pl.DataFrame:
    doubt, doubt_before = pl.col("doubt"), pl.col("doubt_before")
    differs = pl.any_horizontal(
        *(pl.col(c).ne_missing(pl.col(f"{c}_before")) for c in ("size", "anchor", "only_source")),
        (doubt - doubt_before).abs() >= DOUBT_STEP,
    )
    compared = new.join(old, on="number", how="left", suffix="_before")
    return compared.filter(differs).select(*ENTITIES, "size_before").sort("number")


def _moves(
    members: pl.DataFrame, clusters: pl.DataFrame, living: pl.DataFrame, changed: pl.DataFrame
) -> pl.DataFrame:
    begun = changed.filter(pl.col("size_before").fill_null(0) == 0)["number"]
    return (
        clusters.join(living, left_on="cluster", right_on="anchor")
        .select("key", after="number")
        .join(members.rename({"number": "before"}), on="key", how="full", coalesce=True)
        .filter(pl.col("before").ne_missing(pl.col("after")))
        .with_columns(begins=pl.col("after").is_in(begun.implode()).fill_null(False))
        .sort("key")
    )
