import polars as pl
import pytest

from core.values import Kind
from webapp.entities.name_parts import name_part


@pytest.mark.parametrize(
    ("name", "given", "family"),
    [
        (" Ada Okafor ", "Ada", "Okafor"),
        ("Dr. Mary Jane O'Neil-Watson", "Mary Jane", "O'Neil-Watson"),
        ("Okafor, Ms Ada", "Ada", "Okafor"),
        ("Joost van der Meer", "Joost", "van der Meer"),
        ("Al Green, Jr.", "Al", "Green, Jr."),
        ("Mrs Okafor", "", "Okafor"),
        ("Cher", "", ""),
        ("not known", "", ""),
        ("", "", ""),
    ],
)
def test_a_full_name_is_cut_in_two(name, given, family):
    parts = [name_part(pl.Series([name]), kind) for kind in (Kind.GIVEN_NAME, Kind.FAMILY_NAME)]
    assert [part.item() for part in parts] == [given, family]
