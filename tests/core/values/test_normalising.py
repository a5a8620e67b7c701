from datetime import date

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.values import Kind, normalise


def normalised(kind, *values):
    return normalise(pl.Series(values, dtype=pl.String), kind).to_list()


@pytest.mark.parametrize(
    ("kind", "expected", "spellings"),
    [
        (Kind.DATE, "19840327", ["1984-03-27", "3/27/1984", "27.03.84", "27 Mar 1984", "19840327"]),
        (Kind.DATE, "19840327", ["March 27th, 1984", "1984-03-27T08:15:00Z", "30768"]),
        (Kind.PHONE, "155550132", ["(415) 555-0132", "+1 415 555 0132", "415.555.0132 ext. 4"]),
        (Kind.PHONE, "123456788", ["01 23 45 67 88", "+33 1 23 45 67 88"]),
        (Kind.PHONE, "155550132", ["415-555-0132 / 415-555-0999", "415 / 555 0132"]),
        (Kind.PHONE, None, ["0", "4.47911E+11"]),
        (Kind.FAMILY_NAME, "blank", ["Blank"]),
        (Kind.TEXT, "1234567", ["1,234,567"]),
        (Kind.EMAIL, "ada@example.org", [" Ada@Example.org", "Ada <ada+shop@example.org>"]),
        (Kind.ADDRESS, "12 n mill st", ["12 North Mill Street", "12 N. MILL ST."]),
        (Kind.COMPANY, "ash elm", ["The Ash & Elm Co., Ltd.", "ASH AND ELM L.L.C."]),
        (Kind.PERSON_NAME, "jose okafor jr", ["Dr. José Okafor, Jr.", "Jose Okafor JR"]),
        (Kind.PERSON_NAME, "ada okafor", ["Okafor, Ada", "Ms Ada Okafor, PhD"]),
        (Kind.QUANTITY, "1299.5", ["$1,299.50", "1.299,50 €", "1 299,5", "1.2995E+03"]),
        (Kind.QUANTITY, "1500", ["1.5 kg", "1500 g", "1500g"]),
        (Kind.POSTCODE, "2134", ["02134", "2134", "02134-1001"]),
        (Kind.CODE, "dscw120", ["DSC-W120", "dsc w120"]),
        (Kind.TEXT, "kettle 1500ml kt200", ["Kettle, 1.5 L (KT-200)", "KETTLE 1500 ml KT200"]),
    ],
)
def test_spellings_of_one_value_agree(kind, expected, spellings):
    assert normalised(kind, *spellings) == [expected] * len(spellings)


@pytest.mark.parametrize("kind", Kind)
def test_placeholders_are_missing(kind):
    fillers = ["", " ", "-", "N/A", "Unknown", "000-000-0000", "1900-01-01", "none@example.com"]
    assert normalised(kind, *fillers) == [None] * len(fillers)


def test_an_ambiguous_value_follows_its_column():
    assert normalised(Kind.DATE, "01/02/2003", "25/12/2003")[0] == "20030201"
    assert normalised(Kind.DATE, "01/02/2003", "12/25/2003")[0] == "20030102"
    assert normalised(Kind.QUANTITY, "1.500", "2,25")[0] == "1500"
    assert normalised(Kind.QUANTITY, "1.500", "2.25")[0] == "1.5"


@settings(max_examples=30, derandomize=True, deadline=None)
@given(
    st.dates(date(1901, 1, 1), date(2099, 1, 1)),
    st.sampled_from(["%d.%m.%Y", "%m/%d/%Y", "%d-%b-%Y"]),
)
def test_any_date_is_read_back(day, style):
    assert normalised(Kind.DATE, day.strftime(style)) == [day.strftime("%Y%m%d")]


@settings(max_examples=20, derandomize=True, deadline=None)
@given(st.lists(st.text(max_size=20), max_size=8))
def test_any_text_becomes_ascii_or_nothing(values):
    for kind in Kind:
        assert all(value is None or value.isascii() for value in normalised(kind, *values))
