from typing import Any

from django import forms

from matching.augment.policy import Policy
from webapp.tables.models import Source


class LimitsForm(forms.Form):
    budget = forms.IntegerField(
        label="Budget, in tokens",
        min_value=0,
        max_value=10**12,
        help_text="For the life of the project. A request that might exceed it is not sent.",
    )
    threshold = forms.FloatField(
        label="Confidence threshold",
        min_value=0.5,
        max_value=0.98,
        widget=forms.NumberInput({"step": "0.01"}),
        help_text="A record is sent if the model is less sure than this of one of its pairs.",
    )


class QuestionsForm(forms.Form):
    sent_columns = forms.MultipleChoiceField(
        label="Columns that may be sent",
        required=False,
        widget=forms.CheckboxSelectMultiple,
        help_text="If a table may be about people, its columns are withheld until you tick them.",
    )
    attributes = forms.CharField(
        label="Attributes to ask for",
        required=False,
        max_length=1000,
        help_text="With commas between. If blank: those that each record's candidates have.",
    )

    def __init__(self, data: Any, source: Source, policy: Policy) -> None:
        initial = {
            "sent_columns": policy.columns.get(str(source.pk), []),
            "attributes": ", ".join(policy.attributes.get(str(source.pk), [])),
        }
        super().__init__(data, initial=initial, prefix=str(source.pk))
        self.source = source
        self.fields["sent_columns"].choices = [(name, name) for name in source.columns]  # type: ignore[attr-defined]

    def clean_attributes(self) -> list[str]:
        return [name.strip() for name in self.cleaned_data["attributes"].split(",") if name.strip()]


class TemplateForm(forms.Form):
    template = forms.CharField(required=False, widget=forms.Textarea({"rows": 3}))
