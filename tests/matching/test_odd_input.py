"""Degenerate tables and labels give a result, or a sentence."""

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import InputError
from core.synthetic import people
from matching import match, match_pairs

PEOPLE = people(60, 940).frame.with_row_index("id", offset=1)
CELLS = st.sampled_from(
    ["", "N/A", "0", "-1.5", "2020-01-31", "Ada Ng", "a@b.co", "张伟", "😀", "x" * 3000]
)
HEADERS = [
    "name",
    "first name",
    "last name",
    "lat",
    "lon",
    "price",
    "dob",
    "*",
    "^a$",
    "source",
    "entity_id",
]


@st.composite
def tables(draw):
    names = draw(st.lists(st.sampled_from(HEADERS), min_size=1, max_size=4, unique=True))
    rows = draw(st.integers(1, 4))
    return pl.DataFrame(
        {name: draw(st.lists(CELLS, min_size=rows, max_size=rows)) for name in names}
    )


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.lists(tables(), min_size=1, max_size=2), st.sampled_from([None, 0, 1]))
def test_any_small_table_gives_a_whole_result(frames, label):
    labels = pl.DataFrame({"left_id": [1], "right_id": [frames[-1].height], "label": [label]})
    result = match(*frames, labels=labels)
    assert result.entities.height == sum(frame.height for frame in frames)
    assert result.golden.height == result.entities["entity_id"].n_unique()
    assert result.pairs["probability"].is_between(0, 1).all()


@pytest.mark.parametrize(("name", "other"), [("Ada Okafor", "Brian Walsh"), ("张伟明", "李娜")])
def test_a_tiny_table_of_one_column(name, other):
    found = match(pl.DataFrame({"name": [name, other, name]})).entities["entity_id"]
    assert found.to_list() == [1, 2, 1]


def test_repeated_ids_double_nothing():
    warnings = []
    repeated = PEOPLE.with_columns(id=pl.col("id") % 30)
    result = match(repeated, repeated, id_column="id", warn=warnings.append)
    assert result.entities.height == 120
    assert result.pairs.select("left_id", "right_id").is_unique().all()
    assert result.pairs.height == match(PEOPLE, PEOPLE, id_column="id").pairs.height
    assert "60 rows repeat an id" in warnings[0]


def test_given_pairs_come_back_in_order_and_obey_labels():
    asked = pl.DataFrame({"left_id": ["9", "2", "4", "9"], "right_id": ["3", "2", "5", "3"]})
    labels = pl.DataFrame({"LEFT_ID": [3], "right_id": [9], "Label": ["yes"]})
    decided = match_pairs(PEOPLE, pairs=asked, id_column="ID", labels=labels)
    assert decided.select("left_id", "right_id").equals(asked)
    assert decided["match"].to_list() == [1, 1, 0, 1]


def test_a_blank_label_is_no_answer():
    questions = match(people(600, 941).frame).questions
    labels = questions.with_columns(label=pl.lit(""))
    assert match(people(600, 941).frame, labels=labels).questions.equals(questions)


@pytest.mark.parametrize(
    ("table", "labels", "message"),
    [
        (PEOPLE.clear(), None, "has no rows"),
        (PEOPLE.select("id"), None, "nothing to compare"),
        (PEOPLE.drop("id"), None, 'no column "id"'),
        (PEOPLE, {"left_id": [1], "right_id": [2]}, 'no column "label"'),
        (PEOPLE, {"left_id": [1], "right_id": [2], "label": ["maybe"]}, "neither 1 nor 0"),
        (PEOPLE, {"left_id": [1], "right_id": [99], "label": [1]}, 'row 1: .* right_id "99"'),
    ],
)
def test_bad_input_is_named(table, labels, message):
    with pytest.raises(InputError, match=message):
        match(table, id_column="id", labels=labels and pl.DataFrame(labels))
