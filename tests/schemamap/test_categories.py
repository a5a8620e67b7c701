import pytest

from schemamap.categories import CATEGORIES, classify
from schemamap.validators import is_barcode, is_card_number


@pytest.mark.parametrize(
    ("values", "category"),
    [
        (["Harriet", "Oliver", "Sofia", "n/k"], "FirstName"),
        (["Northwind Traders Ltd", "Baltic Freight GmbH"], "BusinessName"),
        (["ana@example.com"], "Email"),
        (["221B Baker Street", "Lindenallee 4"], "AddressLine"),
        (["4111 1111 1111 1111"], "CreditCardNumber"),
        (["2001-03-14T19:43:01.342998"], "Timestamp"),
        (["2lbs", "15ct"], "Weight"),
    ],
)
def test_values_are_classified(values, category):
    assert CATEGORIES[classify([values])[0].argmax()] == category


def test_an_empty_column_has_no_category():
    assert not classify([[]]).any()


def test_check_digits_are_checked():
    assert is_card_number("4111-1111-1111-1111") and not is_card_number("4111-1111-1111-1112")
    assert is_barcode("4006381333931") and not is_barcode("4006381333932")
