"""What comes out with no answers and no settings."""

import polars as pl
import pytest

from core.synthetic import Mess, companies, people, products
from matching import Run, Settings, match
from tests.matching.helpers import pairwise_f1, source

HOME = ("7 Quarry Lane", "Aldwick", "55012")
HOUSEHOLD = {
    "father": ("Robert", "Vance", "1961-04-09", "rvance61@example.com", "612-555-0141", *HOME),
    "junior": ("Robert", "Vance", "1990-11-23", "robbie.v@example.org", "612-555-0141", *HOME),
    "mother": ("Helen", "Vance", "1963-08-17", "helen.vance@example.com", "612-555-0141", *HOME),
    "twin": ("Clara", "Vance", "1994-02-02", "clara.v@example.net", "612-555-0141", *HOME),
    "other twin": ("Joanne", "Vance", "1994-02-02", "jo94@example.net", "612-555-0141", *HOME),
}
FATHER_AGAIN = ("BOB", "VANCE", "04/09/1961", "", "(612) 555 0141", "7 Quarry Ln", "Aldwick", "")


def entities(*frames, **options):
    return match(*frames, **options).entities["entity_id"]


def with_rows(frame, rows):
    return pl.concat([pl.DataFrame(rows, frame.schema, orient="row"), frame])


@pytest.mark.parametrize(("make", "least"), [(people, 0.96), (companies, 0.93), (products, 0.85)])
def test_finds_duplicates(make, least):
    sample = make(1200, seed=901)
    assert pairwise_f1(entities(sample.frame), sample.entity) > least


@pytest.mark.parametrize(("others", "lookalikes"), [(0, 0), (40, 0), (1000, 0), (1000, 0.3)])
def test_a_household_stays_apart(others, lookalikes):
    crowd = people(1000, 902, Mess(lookalikes=lookalikes)).frame.head(others)
    found = entities(with_rows(crowd, [*HOUSEHOLD.values(), FATHER_AGAIN]))
    assert found[:5].n_unique() == 5
    assert found[5] == found[0]


@pytest.mark.parametrize(
    "filler",
    [("",) * 6, ("1900-01-01", "none@example.com", "000-000-0000", "unknown", "N/A", "00000")],
)
def test_blanks_and_placeholders_are_no_agreement(filler):
    crowd = people(600, 903).frame
    names = (
        people(60, 904, Mess(copies=0, lookalikes=0, blanks=0)).frame.select(pl.nth(0, 1)).unique()
    )
    strangers = [(*name, *filler) for name in names.rows()] + [("", "", *filler)] * 20
    assert entities(with_rows(crowd, strangers))[: len(strangers)].is_unique().all()


def test_a_value_that_everyone_shares_makes_few_candidates_and_no_matches():
    sample = people(3000, 905)
    result = match(sample.frame.with_columns(phone=pl.lit("612-555-0100"), city=pl.lit("Aldwick")))
    assert result.pairs.height <= 20 * 3000
    assert pairwise_f1(result.entities["entity_id"], sample.entity) > 0.93


@pytest.mark.parametrize(("copies", "variants"), [(14, 0), (300, 0), (300, 40)])
def test_many_copies_of_a_record_are_one_entity(copies, variants):
    rows = [HOUSEHOLD["father"]] * copies + [FATHER_AGAIN] * variants
    assert entities(with_rows(people(500, 906).frame, rows))[: len(rows)].n_unique() == 1


def test_half_a_name_is_not_enough():
    rows = [HOUSEHOLD["mother"], ("Helen", *[""] * 7), ("", "Vance", "", "", "", "", "", "")]
    assert entities(with_rows(people(200, 911).frame, rows))[:3].n_unique() == 3


def test_any_phone_column_can_agree_with_any_other():
    frame = pl.DataFrame(
        {
            "name": ["Ann Lee", "A Lee"],
            "phone": ["612-555-0141", "612-555-0987"],
            "mobile": ["612-555-0987", ""],
        }
    )
    run = Run.build([source(frame)])
    reasons = run.explain(pl.DataFrame({"left": [0], "right": [1]}))[0]
    assert ("phone", "the same") in [(reason.field, reason.text) for reason in reasons]


def test_row_numbers_and_times_of_entry_do_not_part_duplicates():
    sample = people(800, 907)
    row = pl.int_range(pl.len())
    frame = sample.frame.with_columns(
        ref=row + 1, visit=pl.date(2020, 1, 1) + pl.duration(days=row)
    )
    assert pairwise_f1(entities(frame), sample.entity) > 0.96


def two_exports(sample):
    turn = pl.int_range(pl.len()).over("entity")
    table = sample.frame.with_columns(sample.entity)
    return table.filter(turn == 0), table.filter(turn == 1), table.filter(turn > 0)


def test_links_tables_with_unlike_columns():
    left, right, _ = two_exports(people(1500, 908))
    other = right.select(
        c1=pl.format("{}, {}", "last_name", "first_name"),
        c2="email",
        c3="city",
        c4="birth_date",
        c5="street",
    )
    found = entities(left.drop("entity"), other)
    assert pairwise_f1(found, pl.concat([left, right])["entity"]) > 0.93


def test_tells_one_to_one_from_one_to_many_and_obeys_the_user():
    left, once, often = (side.drop("entity") for side in two_exports(people(1500, 909)))
    for right, link in ((once, "one-to-one"), (often, "one-to-many")):
        run = Run.build([source(left, "a"), source(right, "b", start=left.height)])
        assert run.resolve(run.score()).link == link
    forced = run.resolve(run.score(), settings=Settings(link="one-to-one"))
    assert forced.clusters["cluster"].unique_counts().max() == 2


def test_links_a_title_to_a_long_text_that_shares_no_word_with_it():
    topics = {
        "Canine nutrition": "What dogs should eat. Puppies need meat, kibble and vitamins. ",
        "Sailing vessels": "Boats and ships cross the ocean by wind, with masts and rigging. ",
        "Volcanic eruptions": "Lava and ash burst from the mountain as magma rises below. ",
    }
    texts = pl.DataFrame({"text": [text * 6 for text in topics.values()]})
    run = Run.build([source(texts, "a"), source(pl.DataFrame({"title": list(topics)}), "b", 3)])
    closest = run.pairs.sort("meaning").unique("left", keep="last").sort("left")
    assert closest["right"].to_list() == [3, 4, 5]


def test_the_same_input_gives_the_same_output():
    frame = people(700, 910).frame
    first, second = match(frame), match(frame)
    assert all(table.equals(vars(second)[name]) for name, table in vars(first).items())
