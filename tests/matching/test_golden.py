import random

import polars as pl
import pytest

from core.values import Kind
from matching.golden import Rule, Strategy, Traits, chosen_rows, golden_records


def golden(values, rule=None, sources=None):
    frame = pl.DataFrame(
        {"entity_id": [1] * len(values), "source": sources or ["a"] * len(values), "name": values}
    )
    return golden_records(frame, {"name": rule or Rule()})["name"].item()


def test_the_most_frequent_value_wins_whatever_its_letter_case():
    assert golden(["Adaline", "ADA", "Ada", "ada"]) == "Ada"


@pytest.mark.parametrize(
    ("kind", "values"),
    [
        (Kind.PHONE, ["617-555-0142", "+1 (212) 555-0177 ext. 4", "(617) 555-0142"]),
        (Kind.ADDRESS, ["9 Elm St.", "1400 Commonwealth Avenue", "9 Elm Street"]),
    ],
)
def test_spellings_of_one_value_count_together(kind, values):
    frame = pl.DataFrame({"entity_id": 1, "source": "a", "value": values})
    assert golden_records(frame, traits={"value": Traits(kind)})["value"].item() == values[2]


def test_a_town_goes_with_its_street_unless_it_has_a_rule_of_its_own():
    values = pl.DataFrame(
        {
            "entity_id": [1, 1, 1, 2, 2],
            "source": "a",
            "street": ["9 Elm Street", "9 Elm St", "4 Oak Rd", "1 Long Avenue", "2 Mews"],
            "town": ["", "Ayr", "Aberdeen", "", "Perth"],
        }
    )
    traits = {"street": Traits(Kind.ADDRESS), "town": Traits(lead="street")}
    for rules, towns in [
        ({}, ["Ayr", "Perth"]),
        ({"street": Rule(Strategy.NEWEST)}, ["Aberdeen", "Perth"]),
        ({"town": Rule(Strategy.LONGEST)}, ["Aberdeen", "Perth"]),
    ]:
        assert golden_records(values, rules, traits)["town"].to_list() == towns


def test_a_tie_goes_to_the_fuller_value():
    assert golden(["A. Byron", "Ada Byron"]) == "Ada Byron"


def test_among_equals_the_oldest_value_stays():
    values = pl.DataFrame({"entity_id": [*range(50)] * 3, "source": "a", "id": sorted("abc" * 50)})
    assert set(golden_records(values)["id"]) == {"a"}


def test_newest_and_longest():
    values = ["Ada", "Ada", "Augusta", "Gus"]
    assert golden(values, Rule(Strategy.NEWEST)) == "Gus"
    assert golden(values, Rule(Strategy.LONGEST)) == "Augusta"


def test_a_preferred_source_wins_where_it_has_a_value():
    rule = Rule(Strategy.PREFERRED_SOURCE, "b")
    assert golden(["Ada", "Ada", "Gus"], rule, ["a", "a", "b"]) == "Gus"
    assert golden(["Ada", "Ada", ""], rule, ["a", "a", "b"]) == "Ada"


@pytest.mark.parametrize("strategy", Strategy)
def test_real_values_beat_placeholders_which_beat_blanks(strategy):
    assert golden(["", "Al", "unknown", "unknown", " "], Rule(strategy, "a")) == "Al"
    assert golden(["", "N/A", ""], Rule(strategy, "a")) == "N/A"


def test_every_value_comes_from_a_member_of_its_own_entity():
    chance = random.Random(0)
    values = pl.DataFrame(
        {
            "entity_id": [chance.randrange(150) for _ in range(300)],
            "source": ["a"] * 300,
            "row": [chance.choice(["", "x", "yy", "N/A"]) for _ in range(300)],
            "^v.*$": [str(chance.randrange(3)) for _ in range(300)],
        }
    )
    rows = chosen_rows(values)
    assert rows["entity_id"].equals(values["entity_id"].unique(maintain_order=True))
    for field in ["row", "^v.*$"]:
        assert values["entity_id"].gather(rows[field]).equals(rows["entity_id"])
    assert golden_records(values).columns == ["entity_id", "row", "^v.*$"]


@pytest.mark.parametrize("rows", [0, 2])
def test_tables_without_duplicates_pass_through(rows):
    values = pl.DataFrame({"entity_id": [7, 3], "source": ["a", "a"], "zip": ["007", ""]})[:rows]
    assert golden_records(values).equals(values.drop("source"))
