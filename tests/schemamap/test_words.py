import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from schemamap.headers import lexicon
from schemamap.words import header_key, without_shared_affixes


@pytest.mark.parametrize(
    ("header", "phrase"),
    [
        ("BILLINGPOSTALCODE", "billing postal code"),
        ("custNmbr", "customer number"),
        ("Rechnungsort", "billing city"),
        ("fecha_de_pedido", "order date"),
        ("N° commande", "order number"),
        ("Дата создания", "created date"),
        ("配送先郵便番号", "delivery postal code"),
        ("ORT01", "city"),
        ("data_cadastro", "created date"),
        ("data type", "data type"),
        ("carpet", "carpet"),
    ],
)
def test_a_header_is_read_as_english_words(header, phrase):
    assert lexicon().phrase(header) == phrase


def test_spellings_of_a_header_share_a_key():
    assert len({header_key(h) for h in ("Größe_2", "GROSSE 2", "grosse-2", " Grosse2")}) == 1


@pytest.mark.parametrize(
    ("headers", "stems"),
    [
        (["XYZ_id", "XYZ_firstName"], ["id", "first name"]),
        (["size__c", "tier__c"], ["size", "tier"]),
        (["order_id", "order_date"], ["order id", "order date"]),
        (["CMNAME", "CMADDR", "CMCITY", "CMZIP", "CMTEL"], ["name", "addr", "city", "zip", "tel"]),
        (["first name"], ["first name"]),
    ],
)
def test_what_every_header_shares_is_dropped_unless_it_means_something(headers, stems):
    assert without_shared_affixes(headers, {"order"}) == stems


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(st.text(min_size=1), min_size=1, max_size=6))
def test_no_header_is_reduced_to_nothing(headers):
    assert all(
        lexicon().phrase(stem).split() for stem in without_shared_affixes(headers) if stem.strip()
    )
