import polars as pl
import pytest

from schemamap import map_columns
from schemamap.keys import allowed_by

ROWS = range(60)


def key_of(table, **options):
    return map_columns(table, **options).keys


def test_rules_chain_and_the_last_match_wins():
    names = ["ID", "order_id", "parent_id", "sku"]
    assert allowed_by(["*id", "!parent*"], names) == ["ID", "order_id"]
    assert allowed_by(["!*_id", "order*"], names) == ["ID", "order_id", "sku"]


def test_an_id_that_repeats_is_passed_over():
    table = {"customer_id": [n // 2 for n in ROWS], "email": [f"p{n}@example.com" for n in ROWS]}
    assert key_of(table) == ["email"]


def test_copies_of_a_row_are_no_objection():
    table = pl.DataFrame({"id": list(ROWS), "city": ["Leeds"] * 60})
    assert key_of(pl.concat([table, table.head(20)])) == ["id"]


def test_order_lines_get_a_composite_key():
    table = {
        "order_id": [n // 3 for n in ROWS],
        "customer_id": [n // 6 for n in ROWS],
        "line_no": [n % 3 for n in ROWS],
        "amount": [n * 1.5 for n in ROWS],
    }
    assert key_of(table) == ["order_id", "line_no"]


@pytest.mark.parametrize(
    "table",
    [
        {"name": [f"Person {n}" for n in ROWS], "phone number": [f"555-01{n:02}" for n in ROWS]},
        {"id": [n if n % 2 else "" for n in ROWS], "city": ["Leeds"] * 60},
    ],
)
def test_no_key_is_better_than_one_that_is_unique_by_chance_or_has_gaps(table):
    assert key_of(table) == []


def test_a_rule_can_name_a_key_that_does_not_look_like_one():
    table = {"id": list(ROWS), "badge": [f"b{n}" for n in ROWS]}
    assert key_of(table, key_rules=["badge"]) == ["badge"]
