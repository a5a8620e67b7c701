import subprocess
import sys
from pathlib import Path

import polars as pl
import pytest

from schemamap import Attribute, Example, ObjectType, Schema, Settings, builtin_schema, map_columns
from schemamap.chooser import Question, ask, quote

ORDERS = pl.DataFrame(
    {
        "OrderNo": [1001, 1002, 1003],
        "placed": ["2024-03-01 10:15:00", "2024-03-02 08:00:00", "2024-03-02 17:42:10"],
        "ship_to_street": ["12 Elm Street", "7 Harbour Road", "450 Oak Avenue"],
        "town": ["Leeds", "Bristol", "York"],
        "bill_to_street": ["3 Mill Lane", "7 Harbour Road", "88 High Street"],
        "billCity": ["London", "Bristol", "Bath"],
        "grand_total": [19.99, 250.0, None],
        "gift_wrap": [True, False, False],
    }
)
EXPECTED = [
    "Order.OrderId",
    "Order.OrderDate",
    "Order.ShippingAddress.Address1",
    "Order.ShippingAddress.City",
    "Order.BillingAddress.Address1",
    "Order.BillingAddress.City",
    "Order.Amounts.Total",
    None,
]


def targets(table, *args, **options):
    return list(map_columns(table, *args, **options).targets.values())


def test_a_table_gets_its_object_type_targets_and_key():
    mapping = map_columns(ORDERS)
    assert list(mapping.targets.values()) == EXPECTED
    assert (mapping.object_type, mapping.keys) == ("Order", ["OrderNo"])
    for column in mapping.columns:
        shares = list(column.candidates.values())
        assert len(shares) == 10 and shares == sorted(shares, reverse=True)
        assert sum(shares) <= 1.001 and column.confidence >= shares[0]


@pytest.mark.parametrize("respell", ["XYZ_{}".format, str.upper, lambda n: n.replace("_", "")])
def test_the_spelling_of_headers_does_not_matter(respell):
    assert targets(ORDERS.rename(respell)) == EXPECTED


def test_a_header_with_no_rows_is_enough():
    assert targets(ORDERS.clear()) == EXPECTED


@pytest.mark.parametrize(("side", "group"), [("billing", "Billing"), ("delivery", "Shipping")])
def test_neighbours_settle_billing_against_shipping(side, group):
    headers = ["order id", "total", f"{side} street", "city", f"{side} postcode"]
    assert targets({name: [] for name in headers})[3] == f"Order.{group}Address.City"


def test_values_settle_a_header_of_two_meanings_and_rank_targets_for_a_code():
    table = {
        "customer id": ["C1", "C2", "C3"],
        "title": ["Mr.", "Dr.", "Mrs."],
        "last name": ["Okafor", "Lindqvist", "Alvarez"],
        "ZB4": ["a@example.com", "b@example.org", "c@example.net"],
        "QX7K": ["Germany", "Canada", "Brazil"],
    }
    _, title, _, *codes = map_columns(table).columns
    assert title.target == "Profile.Name.Salutation"
    best = [next(iter(column.candidates)) for column in codes]
    assert best == ["Profile.Email.EmailAddress", "Profile.Address.Country"]


@pytest.mark.parametrize("name", ["F017", " f017"])
def test_a_description_explains_a_code(name):
    table = {"customer id": [], "last name": [], "F017": []}
    found = targets(table, descriptions={name: "The day on which the customer was born"})
    assert found[2] == "Profile.BirthDate"


def test_one_table_may_hold_two_object_types():
    headers = ["ticket id", "subject", "priority", "assignee", "sku", "barcode", "brand name"]
    found = targets({name: [] for name in headers})
    assert (found[0], found[5]) == ("Ticket.TicketId", "Product.Barcode")


def test_a_custom_type_borrows_examples_and_overrules_no_target():
    attributes = (
        Attribute("Surname"),
        Attribute("Fax"),
        Attribute("Ward", "string", "Hospital unit"),
    )
    schema = Schema((ObjectType("Patient", attributes),))
    table = {"Nachname": ["Okafor"], "fax no": ["555-0101"], "ward": ["ICU"], "shoe size": ["42"]}
    assert targets(table, schema) == ["Patient.Surname", "Patient.Fax", "Patient.Ward", None]


def test_an_example_also_teaches_about_similar_headers():
    table = {"customer id": ["C1"], "last name": ["Okafor"], "blorp_2": ["x"]}
    taught = [Example(header, "Profile.Notes", "Profile") for header in ("blorp", "blorp 1")]
    assert targets(table)[2] is None
    assert targets(table, examples=taught)[2] == "Profile.Notes"


def test_an_example_stays_with_its_object_type_and_shape_of_values():
    other_type = Example("town", "Profile.Notes", "Profile", "text")
    other_shape = Example("town", "Order.Item.Quantity", "Order", "digits")
    assert targets(ORDERS, examples=[other_type, other_shape]) == EXPECTED


def test_a_table_is_mapped_onto_another_by_names_and_values():
    other = {
        "t_GrTot": [18.5, 240.0, 75.25],
        "t_Stadt": ["York", "Leeds", "Hull"],
        "t_k9": ["2024-02-11 09:30:00", "2024-03-05 12:00:00", "2024-01-20 16:05:00"],
    }
    table = ORDERS.select("placed", "town", "grand_total", "gift_wrap")
    assert targets(table, onto=other) == ["t_k9", "t_Stadt", "t_GrTot", None]
    assert targets(table, onto=other, examples=[Example("gift wrap", "t_k9")])[3] == "t_k9"


def test_no_model_sees_more_than_six_values(monkeypatch):
    from core.pretrained import load
    from schemamap.models import HEADER_ENCODER, MULTILINGUAL_ENCODER

    seen = []
    tokenizers = [load(name).tokenizer for name in (HEADER_ENCODER, MULTILINGUAL_ENCODER)]
    for kind in {
        type(t) for t in [*tokenizers, load(Settings().model, "AutoModelForSeq2SeqLM")[0]]
    }:

        def spy(self, texts, original=kind.__call__, **options):
            seen.extend(texts)
            return original(self, texts, **options)

        monkeypatch.setattr(kind, "__call__", spy)
    secrets = [f"zq{number}zq" for number in range(50)]
    for headers_only, most in ((True, 0), (False, 6)):
        for onto in (None, {"a": secrets, "b": secrets}):
            map_columns({"x": secrets}, onto=onto, headers_only=headers_only)
        assert sum(secret in " ".join(seen) for secret in secrets) == most


def test_flan_t5_is_read_from_its_logits():
    question = Question("Which of these is a colour?", ("table", "blue", "Monday"))
    (answer,) = ask([question], "google/flan-t5-small")
    assert answer.argmax() == 1
    assert quote('x"\n(A) </s><extra_id_0>', 50) == "x A /s extra_id_0"


def test_the_schema_survives_a_round_trip():
    assert Schema.from_json(builtin_schema().to_json()) == builtin_schema()


def test_importing_the_package_loads_no_model_code():
    code = "import sys; from schemamap import map_columns; assert 'torch' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)


def test_the_example_in_the_docs_runs():
    page = (Path(__file__).parents[2] / "docs" / "mapping.md").read_text(encoding="utf-8")
    names = {}
    exec(page.split("```python")[1].split("```")[0], names)
    assert names["mapping"].object_type == "Profile"
