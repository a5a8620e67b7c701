"""Which columns are compared with which, and which count for nothing."""

import random

import polars as pl
import pytest

from core.synthetic import Mess, companies, people, products
from core.values import Kind
from matching import Run, Source, match
from tests.matching.helpers import pairwise_f1

FILMS = pl.DataFrame(
    {
        "title": ["The Salt Road", "Winter Orchard", "Nine Lanterns"],
        "director": ["Ada Okafor", "Ben Weber", "Cleo Marsh"],
        "cast": ["Dan Ito, Eve Roth", "Flo Kahn, Gus Lee", "Hal Berg, Ida Moss"],
    }
)


def build(*tables):
    """Each is a frame, and may be followed by its targets and its guessed columns."""
    return Run.build(
        [
            Source(side, frame, range(start, start + frame.height), *rest)
            for side, start, (frame, *rest) in zip("ab", (0, 1000), tables, strict=True)
        ]
    )


def compared(run):
    return [field.columns for field in run.fields if len(field.columns) > 1]


def kind_of(run, column):
    roles = zip(run.fields, run.index.encoder.layout.kinds.values(), strict=True)
    return next(kind for field, kind in roles if [column] in field.columns.values())


def codes(count, seed):
    dice = random.Random(seed)
    return pl.Series([f"k{dice.getrandbits(32):08x}" for _ in range(count)])


def test_guessed_targets_give_way_to_headers_and_values_and_chosen_ones_do_not():
    ours = {"title": "Salutation", "director": "Agent"}
    theirs = {"title": "Subject", "director": "Agent", "cast": "Agent"}
    guessed = build((FILMS, ours, list(ours)), (FILMS, theirs, list(theirs)))
    assert compared(guessed) == [{"a": [column], "b": [column]} for column in FILMS.columns]

    chosen = build((FILMS, ours), (FILMS, theirs))
    assert {"a": ["title"], "b": ["title"]} not in compared(chosen)
    assert any(columns["b"] == ["director", "cast"] for columns in compared(chosen))


def test_a_guessed_target_joins_columns_that_have_nothing_else_in_common():
    other = FILMS.select("title", zq=pl.Series(["x", "y", "z"]))
    run = build((FILMS, {"cast": "Notes"}, ["cast"]), (other, {"zq": "Notes"}, ["zq"]))
    assert {"a": ["cast"], "b": ["zq"]} in compared(run)


@pytest.mark.parametrize(
    "ids", [codes(200, 1), *(pl.Series([f"{start}{n}" for n in range(200)]) for start in ("", "a"))]
)
def test_the_ids_of_one_table_alone_count_for_nothing(ids):
    shop = products(200, seed=5).frame
    run = build((shop.with_columns(listing=ids),), (shop,))
    assert kind_of(run, "listing") is Kind.BOOKKEEPING


def test_they_count_if_the_other_table_quotes_them():
    names, ids = products(200, seed=5).frame.to_series(), codes(200, 1)
    run = build(
        (pl.DataFrame({"name": names, "listing": ids}),),
        (pl.DataFrame({"name": names + " " + ids}),),
    )
    assert kind_of(run, "listing") is Kind.CODE


def test_a_full_name_is_not_taken_for_a_first_name():
    parts = people(300, seed=6).frame
    whole = parts.select("email", Customer=pl.concat_str("last_name", "first_name", separator=", "))
    assert compared(build((parts,), (whole,))) == [{"a": ["email"], "b": ["email"]}]


def cluttered(frame, makers):
    dice, rows = random.Random(0), range(frame.height)
    return frame.hstack([pl.Series(name, [makers[name](dice) for _ in rows]) for name in makers])


WORDS = products(100, seed=7).frame.to_series().str.join(" ")[0].split()
OF_A_CRM = {
    "Last Order": lambda dice: f"{dice.randint(2020, 2026)}-03-{dice.randint(10, 28)}",
    "Total Spent": lambda dice: f"{900 * dice.random():.2f}",
    "Owner Email": lambda dice: f"sales{dice.randint(1, 12)}@example.com",
    "Notes": lambda dice: " ".join(dice.choices(WORDS, k=20)),
    "Subject": lambda dice: " ".join(dice.choices(WORDS, k=3)),
    "Last Invoice": lambda dice: dice.choice(["", f"INV-{dice.randrange(10**4, 10**5)}"]),
}
OF_A_SHOP = {
    "Image": lambda dice: f"https://cdn.example/{dice.getrandbits(64):x}.jpg",
    "Shelf": lambda dice: f"{dice.choice('ABCDEFGH')}{dice.randrange(1000, 2000)}",
    "Stock": lambda dice: str(dice.randrange(500)),
    "Rating": lambda dice: f"{1 + 4 * dice.random():.1f}",
}


@pytest.mark.parametrize(
    ("make", "clutter"), [(people, OF_A_CRM), (companies, OF_A_CRM), (products, OF_A_SHOP)]
)
def test_columns_about_the_row_do_not_part_duplicates(make, clutter):
    sample = make(1000, seed=8)
    plain, with_clutter = (
        pairwise_f1(match(frame).entities["entity_id"], sample.entity)
        for frame in (sample.frame, cluttered(sample.frame, clutter))
    )
    assert with_clutter > plain - 0.02


def test_a_products_amounts_count_beside_its_sellers_email():
    shop = cluttered(products(300, seed=9).frame, OF_A_CRM)
    assert kind_of(build((shop,), (shop,)), "Total Spent") is Kind.QUANTITY


def test_a_code_counts_if_a_few_duplicates_share_it():
    shop = products(300, seed=9, mess=Mess(copies=0)).frame.with_columns(listing=codes(300, 2))
    assert kind_of(build((shop,), (shop[:3],)), "listing") is Kind.CODE


@pytest.mark.parametrize(("header", "kind"), [("sku", Kind.BOOKKEEPING), ("mpn", Kind.CODE)])
def test_two_shops_may_differ_in_their_skus_but_not_in_the_makers_numbers(header, kind):
    shop = products(300, seed=9).frame
    shops = [(shop.hstack([codes(300, seed).alias(header)]),) for seed in (1, 2)]
    assert kind_of(build(*shops), header) is kind


def test_a_table_of_only_ids_and_contacts_finds_its_duplicates():
    sample = people(600, seed=10, mess=Mess(lookalikes=0))
    frame = sample.frame.select("email", "phone", ref=codes(600, 3))
    assert pairwise_f1(match(frame).entities["entity_id"], sample.entity) > 0.7
