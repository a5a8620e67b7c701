"""One spelling for each value, so that equal things compare equal."""

from collections.abc import Callable

import polars as pl

from core.values import names
from core.values.dates import parse_dates, parse_serial_dates
from core.values.kinds import Kind
from core.values.placeholders import is_placeholder
from core.values.quantities import parse_quantities
from core.values.text import fold, prose, words

_ADDRESS_WORDS = {
    "street": "st", "saint": "st", "avenue": "ave", "av": "ave", "road": "rd", "drive": "dr",
    "lane": "ln", "boulevard": "blvd", "court": "ct", "place": "pl", "square": "sq",
    "highway": "hwy", "parkway": "pkwy", "terrace": "ter", "circle": "cir", "crescent": "cres",
    "north": "n", "south": "s", "east": "e", "west": "w", "northeast": "ne", "northwest": "nw",
    "southeast": "se", "southwest": "sw", "apartment": "apt", "suite": "ste", "floor": "fl",
    "building": "bldg", "mount": "mt", "first": "1st", "second": "2nd", "third": "3rd",
}  # fmt: skip
_COMPANY_WORDS = {
    "and": "", "the": "", "international": "intl", "brothers": "bros", "centre": "center",
    "ctr": "center", "services": "svcs", "manufacturing": "mfg", "associates": "assoc",
}  # fmt: skip
LEGAL_FORMS = (
    r"inc|incorporated|corp|corporation|co|company|llc|llp|ltd|limited|plc|pty|gmbh|ag|kg|sarl"
    r"|sas|srl|spa|sa|bv|nv|ab|oy"
)
_NATIONAL_NUMBER = r"([0-9]{6,9})$"  # most numbers, without their country and trunk prefixes
_REAL_NAMES = ["Blank", "Null", "Na", "Nan"]


def normalise(values: pl.Series, kind: Kind) -> pl.Series:
    """Lower-case ASCII words, or null where the value says nothing."""
    seen = values.unique(maintain_order=True).to_frame("value")
    is_name = pl.col("value").is_in(_REAL_NAMES) & (kind in (Kind.GIVEN_NAME, Kind.FAMILY_NAME))
    distinct = seen.filter(is_name | ~is_placeholder(pl.col("value")))["value"]
    spelt = _NORMALISERS.get(kind, _text)(distinct).replace("", None)
    return values.replace_strict(distinct, spelt, default=None, return_dtype=pl.String)


def _text(values: pl.Series) -> pl.Series:
    return prose(fold(values))


def _name_part(values: pl.Series) -> pl.Series:
    return names.without_titles(words(fold(values)))


def _company(values: pl.Series) -> pl.Series:
    text = _respell(words(fold(values).str.replace_all(".", "", literal=True)), _COMPANY_WORDS)
    return text.str.replace(rf"(?: (?:{LEGAL_FORMS}))+$", "")


def _email(values: pl.Series) -> pl.Series:
    return fold(values).str.replace_all(r"^mailto:|^.*<|>.*$|\+[^@]*|\s", "")


def _phone(values: pl.Series) -> pl.Series:
    """A number that a spreadsheet has rounded to 4.47911E+11 is lost, as is a stray digit."""
    text = fold(values).str.replace(r"^.*\de\+\d+$", "")
    first_number = text.str.replace(r"((?:\d\W*){7,}?)(?:x|ext|or|[;,]| / |\.0$).*", "${1}")
    return first_number.str.replace_all(r"\D", "").str.extract(_NATIONAL_NUMBER)


def _address(values: pl.Series) -> pl.Series:
    text = words(fold(values)).str.replace_all(r"strasse\b", "str")
    return _respell(text, _ADDRESS_WORDS)


def _code(values: pl.Series) -> pl.Series:
    """Spreadsheets add ".0" to codes and drop their leading zeros."""
    return fold(values).str.replace_all(r"\.0$|[^a-z0-9]", "").str.strip_chars_start("0")


def _postcode(values: pl.Series) -> pl.Series:
    return _code(values.str.replace(r"^\s*(\d{5})-\d{4}\s*$", "${1}"))


def _date(values: pl.Series) -> pl.Series:
    dates = parse_dates(values).fill_null(parse_serial_dates(values))
    return dates.fill_null(words(fold(values)).str.replace_all(" ", ""))


def _quantity(values: pl.Series) -> pl.Series:
    return parse_quantities(values).round_sig_figs(6).cast(pl.String).str.strip_suffix(".0")


def _degrees(values: pl.Series) -> pl.Series:
    return values.str.replace(",", ".").str.extract(r"(-?\d+(?:\.\d+)?)")


def _position(values: pl.Series) -> pl.Series:
    return values.str.extract_all(r"-?\d+\.\d+").list.head(2).list.join(" ")


def _respell(text: pl.Series, spellings: dict[str, str]) -> pl.Series:
    # Doubled spaces give each word its own margins, so that neighbours can both be replaced.
    spaced = " " + text.str.replace_all(" ", "  ", literal=True) + " "
    respelt = spaced.str.replace_many({f" {old} ": f" {new} " for old, new in spellings.items()})
    return respelt.str.replace_all(r" +", " ").str.strip_chars()


_NORMALISERS: dict[Kind, Callable[[pl.Series], pl.Series]] = {
    Kind.GIVEN_NAME: _name_part,
    Kind.FAMILY_NAME: _name_part,
    Kind.PERSON_NAME: lambda values: names.in_spoken_order(fold(values)),
    Kind.COMPANY: _company,
    Kind.EMAIL: _email,
    Kind.PHONE: _phone,
    Kind.ADDRESS: _address,
    Kind.POSTCODE: _postcode,
    Kind.LATITUDE: _degrees,
    Kind.LONGITUDE: _degrees,
    Kind.POSITION: _position,
    Kind.DATE: _date,
    Kind.YEAR: lambda values: values.str.extract(r"([0-9]{4})"),
    Kind.QUANTITY: _quantity,
    Kind.CODE: _code,
}
