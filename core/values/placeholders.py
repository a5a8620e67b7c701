"""What people type when they have no value."""

import polars as pl

_WORDS = (
    r"n\s?/\s?a|n\.a|na|nan|nil|null|none|missing|undefined|unspecified|unknown|unk|tbd|tba|empty"
    r"|blank|not (?:available|applicable|provided|given|known|specified|set|listed)|refused"
    r"|no\s?(?:data|name|value|phone|address|e-?mail)|unbekannt|k\.\s?a|inconnue?|desconocido"
    r"|onbekend|sconosciuto|x{3,}|(?:ref|value|name|div/0)[!?]"
)
_NUMBERS = r"(?:\+?1\W*)?(?:(?:0\W*){4,}|(?:9\W*){7,}|(?:1\W*){9,}|123\W?456\W?7890?)"
_DATES = (
    r"(?:(?:1900|0001|1753)\W?01\W?01|0?1\W0?1\W(?:1900|0001|1753)"
    r"|9999\W?12\W?31|(?:31\W12|12\W31)\W9999|1899\W12\W3[01])(?:[ t][0:.]+z?)?"
)
_EMAILS = (
    r"(?:no|na|none|null|unknown|no[-_.]?e?-?mail|no[-_.]?reply|test|dummy|noone|nobody|x{2,})@\S+"
)
_PLACEHOLDER = rf"(?i)^\W*(?:{_WORDS}|{_NUMBERS}|{_DATES}|{_EMAILS})?\W*$"


def is_placeholder(text: pl.Expr) -> pl.Expr:
    """True for blanks, bare punctuation, and fillers such as "N/A" or 000-000-0000."""
    return text.str.contains(_PLACEHOLDER)
