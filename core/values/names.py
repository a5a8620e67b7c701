"""People's names: their parts, and which given names stand for each other."""

from functools import cache
from importlib import import_module

import polars as pl
from nicknames import NickNamer

from core.values.text import fold, words

_TITLES = r"^(?:(?:mr|mrs|ms|miss|mx|dr|prof|sir|dame|lord|lady|rev|herr|frau|mme|mlle) )+"
_SUFFIX = r" (jr|sr|ii|iii|iv|junior|senior)$"
_LOCALES = (
    "de_DE",
    "en_IN",
    "en_US",
    "es_ES",
    "fr_FR",
    "it_IT",
    "nl_NL",
    "pl_PL",
    "pt_BR",
    "sv_SE",
    "tr_TR",
)
_DEGREES = r"(?: (?:md|phd|esq|dds|dvm))+$"


def in_spoken_order(folded: pl.Series) -> pl.Series:
    """ "Dr. Okafor, Ada" becomes "ada okafor"."""
    text = folded.str.replace(r",\s*((?:jr|sr|ii|iii|iv|md|phd|esq)\.?)$", " ${1}")
    text = text.str.replace(r"^([^,]+(?: [^,]+)??),([^,]+)$", "${2} ${1}")
    return without_titles(words(text))


def without_titles(name: pl.Series) -> pl.Series:
    return name.str.replace(_TITLES, "").str.replace(_DEGREES, "")


def generation(name: pl.Expr) -> pl.Expr:
    return name.str.extract(_SUFFIX).replace({"junior": "jr", "senior": "sr", "ii": "jr"})


def without_generation(name: pl.Expr) -> pl.Expr:
    return name.str.replace(_SUFFIX, "")


@cache
def nickname_pairs() -> pl.Series:
    """ "robert bob" and "bob robert", for every known nickname."""
    pairs = [(name, nick) for name, nicks in NickNamer().nickname_lookup.items() for nick in nicks]
    return pl.Series([f"{a} {b}" for pair in pairs for a, b in (pair, pair[::-1])])


@cache
def known_given_names() -> frozenset[str]:
    return frozenset(pair.split()[0] for pair in nickname_pairs())


@cache
def given_names_of_many_lands() -> frozenset[str]:
    lists = (import_module(f"faker.providers.person.{locale}").Provider for locale in _LOCALES)
    names = pl.Series([name for provider in lists for name in provider.first_names])
    return known_given_names() | frozenset(fold(names))
