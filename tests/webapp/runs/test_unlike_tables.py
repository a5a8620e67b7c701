"""Tables that hold the same things in other shapes."""

import polars as pl
import pytest

from tests.webapp.entities.test_golden_values import on_the_page
from tests.webapp.matched import Result, customers
from webapp.entities.golden import golden
from webapp.jobs.services import cancel
from webapp.mappings import services as mappings
from webapp.review import cards
from webapp.review.models import Question
from webapp.review.services import decide
from webapp.runs.layout import Layout
from webapp.runs.results import current_fit
from webapp.runs.services import change_settings


@pytest.fixture
def add_table(actor, import_table):
    def run(frame, name, targets):
        source = import_table(frame, name)
        cancel(actor, source.mapping.job)
        for target, columns in targets.items():
            mappings.choose(actor, source, dict.fromkeys(columns, target))
        mappings.choose_key(actor, source, frame.columns[:1])
        mappings.confirm(actor, source)

    return run


@pytest.fixture
def contacts(project, add_table, refit):
    crm, rest = customers()[0][:120], customers()[0][120:]
    shop = rest.select(
        pl.col("id").str.replace("C", "S").alias("login"),
        pl.format("{} {}", "first_name", "last_name").alias("contact"),
        pl.exclude("id", "first_name", "last_name"),
    )
    parts = {"Profile.Name.FirstName": ["first_name"], "Profile.Name.LastName": ["last_name"]}
    add_table(crm, "crm.csv", parts | {"Profile.ProfileId": ["id"]})
    add_table(
        shop, "shop.csv", {"Profile.Name.FullName": ["contact"], "Profile.ProfileId": ["login"]}
    )
    refit()
    return Result(project)


def first_card(project):
    """The first record of each table, side by side."""
    left, right = (table.records.earliest("pk").pk for table in project.sources.order_by("pk"))
    question = Question(left_id=left, right_id=right, reasons="[]")
    return cards.full(Layout(current_fit(project).run), [question])[0]


@pytest.mark.parametrize("setting", [{"within": False}, {"link": "one-to-one"}])
def test_contact_lists_lose_their_own_duplicates_unless_told_otherwise(
    contacts, actor, project, refit, setting
):
    inside_one_table = project.entities.filter(size__gt=1, only_source__isnull=False)
    assert inside_one_table.exists()
    change_settings(actor, project, **setting)
    refit()
    assert not inside_one_table.exists()


def test_every_customer_has_a_full_name_and_its_parts(contacts, project):
    merged = golden(project)
    assert merged.columns[:6] == ["entity_id", "id", "login", "contact", "first_name", "last_name"]
    assert merged["id"].str.contains("^C|^$").all()
    assert merged["login"].str.contains("^S|^$").all()

    alone = project.entities.filter(size=1).values_list("number", flat=True)
    whole = merged.filter(
        pl.col("entity_id").is_in(list(alone)), pl.col("contact").str.contains(r"^\w+ \w+$")
    )
    assert "" in whole["id"]
    assert "" in whole["login"]
    assert (whole["contact"] == whole["first_name"] + " " + whole["last_name"]).all()
    shown = [[value.text for value in own.values()] for own in on_the_page(project).values()]
    assert shown == [list(row) for row in merged.drop("entity_id").rows()]

    labels = [line.label for line in first_card(project).lines]
    assert [label for label in labels if "name" in label] == ["first_name + last_name / contact"]


def test_a_golden_address_is_one_that_a_record_has(actor, project, add_table, refit):
    homes = pl.DataFrame(
        {
            "id": ["a", "b"],
            "first": ["Kyle", "Millford"],
            "last": ["Millford", "Kyle"],
            "street": ["9557 Daviton Street", "17 Duke Court"],
            "town": ["Ayr", "Aberdeen"],
        }
    )
    targets = ["Name.FirstName", "Name.LastName", "Address.Address1", "Address.City"]
    columns = zip(targets, homes.columns[1:], strict=True)
    add_table(homes, "crm.csv", {f"Profile.{target}": [column] for target, column in columns})
    refit()
    decide(actor, project, [(*sorted(Result(project).homes), "match")])
    refit()
    assert golden(project).drop("entity_id", "id").rows() == [homes.drop("id").row(0)]


def test_nested_records_stand_beside_free_text(project, add_table, refit):
    nested = pl.DataFrame(
        {
            "id": ["a1", "a2", "a3"],
            "specs.code": ["SKX007", "SNK809", "F91W"],
            "specs.Colour": ["", "red", ""],
            "specs.Farbe": ["black", "", ""],
            "specs.Kleur": ["", "", "green"],
        }
    )
    text = pl.DataFrame({"id": ["b1", "b2"], "text": ["Seiko diver SKX007", "Casio alarm F91W"]})
    targets = {
        "Product.ProductId": nested.columns[:2],
        "Product.Physical.Color": nested.columns[2:],
    }
    add_table(nested, "stock.csv", targets)
    add_table(text, "offers.csv", {})
    refit()

    assert set(golden(project).columns) == {
        *("entity_id", "id", "id (offers)", "specs.code", "specs.Colour + others", "text")
    }
    card = first_card(project)
    assert [row.summary for row in card.rows] == ["SKX007 · black", "Seiko diver SKX007"]
    assert not card.shared_lines
    assert [[line.label for line, _ in own] for own in card.own_lines] == [
        ["specs.code", "specs.Farbe"],
        ["text"],
    ]
