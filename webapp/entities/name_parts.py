"""First and last names for entities whose records have only a full name."""

import polars as pl

from core.values import Kind, is_placeholder

_TITLE = r"(?:(?:mr|mrs|ms|miss|mx|dr|prof|sir|rev|herr|frau|mme)\.?\s+)"
_PARTICLES = r"(?:(?:van|von|de|del|della|der|den|da|di|dos|du|la|le|ten|ter|bin|al|st\.?)\s+)*"
_SUFFIX = r"(?:,?\s+(?:jr|sr|ii|iii|iv|md|phd|esq)\.?)*"
_SPOKEN = (
    rf"(?i)^(?:{_TITLE}+|{_TITLE}*(?<given>[^,]+?)\s+)(?<family>{_PARTICLES}[^\s,]+{_SUFFIX})$"
)
_LISTED = rf"(?i)^(?<family>[^,]+),\s*{_TITLE}*(?<given>.+)$"


def name_part(names: pl.Series, kind: str) -> pl.Series:
    """The given or the family name, as it is spelt. Blank where a name is not in two parts."""
    name, part = pl.col("name").str.strip_chars(), "given" if kind == Kind.GIVEN_NAME else "family"
    found = pl.coalesce(
        name.str.extract_groups(order).struct.field(part) for order in (_SPOKEN, _LISTED)
    )
    parts = pl.when(~is_placeholder(name)).then(found).fill_null("")
    return names.to_frame("name").select(parts).to_series()
