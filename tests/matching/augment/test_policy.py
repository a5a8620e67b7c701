import polars as pl
import pytest

from core.synthetic import people, products
from matching.augment.policy import Policy
from matching.augment.privacy import impersonal_columns
from matching.augment.routing import doubtful_records

SCORED = pl.DataFrame(
    {"left": [1, 1, 2, 4], "right": [3, 4, 3, 5], "probability": [0.7, 0.001, 0.45, 0.97]}
)
RECORDS = {
    1: ("shop", {"title": "Kettle", "buyer": "Ann"}),
    2: ("shop", {"title": "", "buyer": "Bob"}),
    3: ("feed", {"name": "Kettle 2 L", "size": "2 L", "colour": ""}),
    4: ("feed", {"name": "Lamp", "size": "", "colour": "red"}),
}
COLUMNS = {"shop": ["title"], "feed": ["name", "size", "colour"]}


def fetch(keys):
    return {key: RECORDS[key] for key in keys if key in RECORDS}


def test_an_easy_non_match_does_not_hide_a_doubtful_pair():
    assert doubtful_records(SCORED, 0.8, records=100) == [2, 3, 1]


def test_at_most_a_fifth_of_the_records_are_routed():
    assert doubtful_records(SCORED, 0.8, records=10) == [2, 3]


def test_a_record_is_asked_for_what_its_candidates_have_and_withheld_columns_stay_home():
    [request] = Policy(COLUMNS).requests(fetch, [1, 2], SCORED)
    assert request.data == {"entity": {"title": "Kettle"}, "wanted": ["colour", "name", "size"]}


def test_a_source_can_have_its_own_attributes():
    shop, feed = Policy(COLUMNS, {"shop": ["capacity"]}).requests(fetch, [1, 3], SCORED)
    assert (shop.data["wanted"], feed.data["wanted"]) == (["capacity"], ["title"])


def test_the_forecast_counts_answered_and_doubtful_records_that_have_something_to_send():
    answers = pl.DataFrame({"left": [1], "right": [4]})
    assert Policy(COLUMNS).forecast(fetch, answers, SCORED, 100).requests == 3


def test_nothing_about_people_is_sent_by_default_whatever_the_headers():
    frame = people(300, seed=1).frame
    assert impersonal_columns(frame) == []
    assert impersonal_columns(frame.rename(lambda name: f"c{frame.columns.index(name)}")) == []


@pytest.mark.parametrize(
    "telling",
    [
        {"Name": ["Priya", "Wei"]},
        {"wer": ["Jürgen Müller", "Zhang, Wei"]},
        {"hotline": ["(212) 555-0101", "(212) 555-0102"]},
    ],
)
def test_one_sign_of_people_withholds_the_whole_table(telling):
    assert impersonal_columns(pl.DataFrame({**telling, "notes": "on sick leave since 2 May"})) == []


def test_products_are_sent_without_the_contact_details_among_them():
    frame = products(300, seed=1).frame
    notes = [f"ask seller{row}@example.com" if row % 9 == 0 else "" for row in range(300)]
    mixed = frame.with_columns(notes=pl.Series(notes) + " boxed and as good as new")
    assert impersonal_columns(mixed) == frame.columns
