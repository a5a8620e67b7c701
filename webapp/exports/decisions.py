"""Decisions as a table, out and in."""

import polars as pl

from core.errors import InputError
from core.tables import find_column, unguarded
from matching.labels import APART, MATCH, UNSURE
from webapp.exports.ids import record_ids
from webapp.projects.models import Project
from webapp.review.models import Verdict

MOST_IMPORTED = 200_000
SIDES = ("left", "right")

# Where a file contradicts itself the earliest of these holds, as it does between stewards.
_SPELLINGS = {Verdict.APART: APART, Verdict.MATCH: MATCH, Verdict.UNSURE: UNSURE}


def standing(project: Project) -> pl.DataFrame:
    """The decisions in force about current records, with the earlier table's on the left."""
    made = project.decisions.filter(standing=True).values_list(
        "left", "right", "verdict", "user__username", "origin", "created_at"
    )
    rows = [(*row, at.isoformat(timespec="seconds")) for *row, at in made.iterator()]
    texts = dict.fromkeys(["label", "decided_by", "origin", "decided_at"], pl.String)
    frame = pl.DataFrame(
        rows, {"left_record": pl.Int64, "right_record": pl.Int64} | texts, orient="row"
    )

    ids = pl.concat(map(record_ids, project.sources.imported())).with_row_index("place")
    for side in SIDES:
        named = ids.select(pl.all().name.prefix(f"{side}_"))
        frame = frame.join(named, on=f"{side}_record", maintain_order="left")
    in_order = pl.col("left_place") < pl.col("right_place")
    return frame.select(
        *(
            pl.when(in_order).then(f"{side}_{part}").otherwise(f"{other}_{part}")
            for side, other in (SIDES, SIDES[::-1])
            for part in ("table", "id", "record")
        ),
        pl.col("label").replace({verdict.value: words[0] for verdict, words in _SPELLINGS.items()}),
        "decided_by",
        "origin",
        "decided_at",
    )


def answers_in(
    project: Project, table: pl.DataFrame
) -> tuple[list[tuple[int, int, str]], list[int]]:
    """A file's answers, and the numbers of its rows that name no two records of the project."""
    if table.height > MOST_IMPORTED:
        raise InputError(f"A file may hold at most {MOST_IMPORTED:,} decisions.")
    sources = list(project.sources.imported())
    if not sources:
        raise InputError("Import the tables before the decisions about their records.")
    names = [source.name for source in sources]
    if len(names) > 2 and not all(find_column(table.columns, f"{side}_table") for side in SIDES):
        raise InputError("With more than two tables, the file needs left_table and right_table.")

    rows = pl.DataFrame({"verdict": _verdicts(table)}).with_row_index("row", offset=1)
    ids = pl.concat(map(record_ids, sources)).with_columns(pl.col("id").str.strip_chars())
    for side, usual in zip(SIDES, (names[0], names[-1]), strict=True):
        found = _find(table, side, ids, usual).rename({"record": side})
        rows = rows.join(found, on="row", how="left", maintain_order="left")
    rows = rows.drop_nulls("verdict")
    usable = (pl.col("left") != pl.col("right")).fill_null(False)
    answers = (
        rows.filter(usable)
        .group_by(left=pl.min_horizontal(SIDES), right=pl.max_horizontal(SIDES))
        .agg(pl.col("verdict").min())
        .sort(SIDES)
    )
    if answers.is_empty():
        raise InputError(
            "No row of the file gives an answer about two of the project's records. Its ids must "
            "be the tables' keys, with the first table's on the left."
        )
    return answers.rows(), rows.filter(~usable)["row"].to_list()


def _cells(table: pl.DataFrame, name: str, default: str | None = None) -> pl.Series:
    column = find_column(table.columns, name)
    if column is None and default is None:
        raise InputError(f"The file needs a column named {name}.")
    cells = unguarded(pl.col(column)).str.strip_chars() if column else pl.repeat(default, pl.len())
    return table.select(cells.alias(name)).to_series()


def _verdicts(table: pl.DataFrame) -> pl.Series:
    """A list without labels is a list of matches. A blank label is no answer."""
    labels = _cells(table, "label", "1").str.to_lowercase()
    meaning = {word: verdict.value for verdict, words in _SPELLINGS.items() for word in words}
    order = pl.Enum([verdict.value for verdict in _SPELLINGS])
    verdicts = labels.replace_strict(meaning, default=None, return_dtype=pl.String).cast(order)
    if len(unknown := (verdicts.is_null() & (labels != "")).arg_true()):
        raise InputError(f"The label in row {unknown[0] + 1} is not 1, 0 or unsure.")
    return verdicts


def _find(table: pl.DataFrame, side: str, ids: pl.DataFrame, usual: str) -> pl.DataFrame:
    """`row` and `record`, for the rows whose id on this side names exactly one record."""
    named = _cells(table, f"{side}_table", usual)
    if not named.is_in(ids["table"].unique().implode()).any() and ids["table"].n_unique() <= 2:
        named = pl.repeat(usual, table.height, eager=True)  # the tables have other names here
    wanted = pl.DataFrame(
        {
            "table": named,
            "id": _cells(table, f"{side}_id"),
            "record": _cells(table, f"{side}_record", "").cast(pl.Int64, strict=False),
        }
    ).with_row_index("row", offset=1)
    # Records that share an id are told apart by their numbers, which an exported file has.
    exact = wanted.join(ids, on=["table", "id", "record"])
    sole = ids.filter(pl.struct("table", "id").is_unique(), pl.col("id") != "")
    by_id = wanted.drop("record").join(sole, on=["table", "id"])
    return pl.concat([exact, by_id]).select("row", "record").unique()
