from typing import Any

from django import forms
from django.http import QueryDict

from webapp.review.models import Pair, Verdict
from webapp.ui.forms import FilterForm, id_field, search_field


class PairField(forms.RegexField):
    """A pair, written "12-34"."""

    def __init__(self, **options: Any) -> None:
        super().__init__(r"^[0-9]{1,18}-[0-9]{1,18}$", **options)

    def clean(self, value: Any) -> Pair | None:
        text = super().clean(value)
        keys = sorted(map(int, text.split("-"))) if text else None
        return (keys[0], keys[1]) if keys else None


class PairsField(forms.Field):
    widget = forms.MultipleHiddenInput

    def __init__(self, most: int, **options: Any) -> None:
        super().__init__(required=False, **options)
        self.most = most

    def to_python(self, value: Any) -> list[Pair | None]:
        if len(value or []) > self.most:
            raise forms.ValidationError(f"There can be at most {self.most}.")
        return [PairField().clean(text) for text in value or []]


class CheckForm(forms.Form):
    check = id_field(required=False)


class DealForm(CheckForm):
    holding = PairsField(most=10)


class AnswerForm(DealForm):
    pair = PairField()
    verdict = forms.ChoiceField(choices=Verdict.choices)
    batch = forms.UUIDField()


class DecideForm(forms.Form):
    pair = PairsField(most=500, label="Pairs")
    verdict = forms.ChoiceField(choices=Verdict.choices)
    seen = id_field(required=False)


class UndoForm(forms.Form):
    batch = forms.UUIDField()


class CommentForm(forms.Form):
    pair = PairField()
    text = forms.CharField(label="Comment")


class PairFilters(FilterForm):
    q = search_field("Search the records")
    show = forms.ChoiceField(
        label="Prediction",
        choices=[("", "All pairs"), ("matches", "Matches"), ("others", "Not matches")],
    )
    answered = forms.ChoiceField(
        label="Answered",
        choices=[("", "Unanswered"), ("yes", "Answered"), ("any", "Answered or not")],
    )
    band = forms.ChoiceField(
        label="Score",
        choices=[("", "Any score")]
        + [
            (f"{a}-{b}", f"{a} to {b}%")
            for a, b in [(90, 100), (70, 90), (30, 70), (10, 30), (0, 10)]
        ],
    )
    order = forms.ChoiceField(
        label="Order",
        choices=[("", "Least certain first"), ("high", "Highest first"), ("low", "Lowest first")],
    )


class AnswerFilters(FilterForm):
    user = forms.TypedChoiceField(label="Steward", coerce=int)
    verdict = forms.ChoiceField(label="Answer", choices=[("", "Any answer"), *Verdict.choices])
    state = forms.ChoiceField(
        label="State", choices=[("", "Standing"), ("all", "Also replaced and undone")]
    )

    def __init__(self, data: QueryDict, stewards: Any) -> None:
        super().__init__(data)
        everyone = [("", "Everyone"), *((user.pk, user.username) for user in stewards)]
        self.fields["user"].choices = everyone  # type: ignore[attr-defined]
