"""Why a pair scored as it did, field by field, in a steward's words and without its values."""

from dataclasses import dataclass
from math import exp, isnan

import polars as pl

from core.values import Kind
from matching.encoding.layout import Comparison
from matching.features.habits import Habits

# For each kind: the least agreement for which each phrase is true.
_SLIPS = [(0.8, "one digit apart"), (0.5, "two digits apart")]
_NAMES = [
    (0.96, "the same, with the names swapped"),
    (0.92, "a nickname of the other"),
    (0.87, "one letter apart"),
    (0.77, "a longer or shorter form"),
    (0.719, "fits the initial"),
]
_PHRASES = {
    Kind.GIVEN_NAME: _NAMES,
    Kind.FAMILY_NAME: _NAMES,
    Kind.EMAIL: [
        (0.9, "a typo apart"),
        (0.849, "the same name at another domain"),
        (0.55, "similar"),
    ],
    Kind.PHONE: [(0.96, "the same but for the area code"), *_SLIPS],
    Kind.DATE: [(0.9, "day and month swapped"), *_SLIPS, (0.29, "only the year agrees")],
    Kind.CODE: [(0.9, "one contains the other"), (0.7, "close, but not the same code")],
    Kind.QUANTITY: [(0.9, "within 1%"), (0.777, "within 5%"), (0.553, "within 20%")],
    Kind.YEAR: [(0.69, "a year apart")],
    Kind.POSITION: [(0.7, "within about 30 m"), (0.5, "within about 300 m")],
}
_TEXT_PHRASES = [(0.8, "nearly the same"), (0.4, "partly the same")]
_WHOLE_RECORD = "Whole record"
_CONVINCING = 1.5  # a logit
_COMMON_FROM = 25  # records that share a value


@dataclass(frozen=True)
class Reason:
    field: str
    text: str
    weight: float  # above 0 speaks for a match


def explain(
    pairs: pl.DataFrame, comparisons: list[Comparison], habits: Habits
) -> list[list[Reason]]:
    """For each pair, the weightiest reason first."""
    weights = [habits.evidence(pairs, number).tolist() for number in range(len(comparisons))]
    explained = []
    for place, pair in enumerate(pairs.iter_rows(named=True)):
        reasons = [
            _of_field(comparison, score, pair[f"sharers_{n}"], weights[n][place])
            for n, comparison in enumerate(comparisons)
            if comparison.kind is not Kind.BOOKKEEPING and not isnan(score := pair[f"agree_{n}"])
        ]
        reasons += _of_whole_record(pair, alone=not reasons)
        if pair["logit"] < _CONVINCING and all(reason.weight > 0 for reason in reasons):
            reasons.append(Reason(_WHOLE_RECORD, "too little agrees to rule out a lookalike", -1.0))
        explained.append(sorted(reasons, key=lambda reason: -abs(reason.weight)))
    return explained


def _of_field(comparison: Comparison, score: float, log_sharers: float, weight: float) -> Reason:
    text = _phrase(comparison.kind, score, log_sharers)
    # With few examples, a difference can be measured as slightly in favour. It never is.
    return Reason(comparison.label, text, min(weight, -0.1) if text == "different" else weight)


def _phrase(kind: Kind, score: float, log_sharers: float) -> str:
    if score == 1:
        sharers = round(exp(log_sharers))
        return (
            "the same" if sharers < _COMMON_FROM else f"the same, but {sharers:,} records have it"
        )
    phrases = _PHRASES.get(kind, _TEXT_PHRASES)
    return next((phrase for least, phrase in phrases if score >= least), "different")


def _of_whole_record(pair: dict[str, float], alone: bool) -> list[Reason]:
    """These weights only rank the reasons; the fields' weights are measured log odds."""
    shared = pair["record_words_contained"]
    doubtful = pair["logit"] < _CONVINCING
    findings = [
        (pair["longest_found_code"] > 0, "a code or number of one occurs in the other", 3.0),
        (pair["best_code_max"] < 0.9 and pair["sides_with_codes"] == 2, "their codes differ", -2.0),
        (pair["same_generation"] == 0, "the names say that they are different generations", -4.0),
        (doubtful and not pair["same_source"] and pair["logit_lead_min"] < 1,
         "one of them fits another record as well or better", -2.0),
        (alone and shared >= 0.3, "they share many uncommon words", 2.0),
        (alone and not shared >= 0.3, "they share few uncommon words", -2.0),
    ]  # fmt: skip
    return [Reason(_WHOLE_RECORD, text, weight) for holds, text, weight in findings if holds]
