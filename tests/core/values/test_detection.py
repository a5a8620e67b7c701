import polars as pl
import pytest

from core.synthetic import companies, people, products
from core.values import Kind, detect_kind

PEOPLE = people(
    400, 1, columns=("first_name", "full_name", "birth_date", "email", "phone", "street", "gender")
).frame


@pytest.mark.parametrize(
    ("values", "kind"),
    [
        (PEOPLE["first_name"], Kind.GIVEN_NAME),
        (PEOPLE["full_name"], Kind.PERSON_NAME),
        (PEOPLE["birth_date"], Kind.DATE),
        (PEOPLE["email"], Kind.EMAIL),
        (PEOPLE["phone"], Kind.PHONE),
        (PEOPLE["street"], Kind.ADDRESS),
        (PEOPLE["gender"], Kind.CATEGORY),
        (products(400, 1).frame["price"], Kind.QUANTITY),
        (products(400, 1).frame["product_name"], Kind.TEXT),
        (pl.Series(["51.5072, -0.1276", "48.8566, 2.3522"]), Kind.POSITION),
    ],
)
def test_values_alone_show_the_kind(values, kind):
    assert detect_kind("column 7", values) is kind


@pytest.mark.parametrize(
    ("header", "values", "kind"),
    [
        ("Nachname", ["Weber", "Koch"], Kind.FAMILY_NAME),
        ("billingZip", ["60614", "02134"], Kind.POSTCODE),
        ("Postal address", ["1 High Street", "20 Mill Road"], Kind.ADDRESS),
        ("Registered number", ["01007919", "01015838"], Kind.CODE),
        ("Name", ["Jürgen Müller", "Uwe Schmidt", "Agnieszka Nowak"], Kind.PERSON_NAME),
        ("DOB", ["30768", "27001"], Kind.DATE),
        ("created_at", ["2024-01-05", "2024-02-11"], Kind.BOOKKEEPING),
        ("Company", companies(200, 1).frame["company_name"], Kind.COMPANY),
    ],
)
def test_a_header_settles_what_values_cannot(header, values, kind):
    assert detect_kind(header, pl.Series(values)) is kind


def test_one_very_common_value_does_not_make_a_category():
    titles = pl.concat([products(300, 1).frame["product_name"], pl.Series(["Gift card"] * 300)])
    assert detect_kind("title", titles) is Kind.TEXT
