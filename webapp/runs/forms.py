from django import forms

from webapp.runs.models import Link


class SettingsForm(forms.Form):
    link = forms.ChoiceField(
        choices=Link.choices, widget=forms.RadioSelect, label="How the tables' records pair up"
    )
    within = forms.BooleanField(
        required=False,
        label="Also find duplicates inside each table",
        help_text="Changing this matches the tables again.",
    )
    second_opinions = forms.IntegerField(
        min_value=0,
        max_value=100,
        label="Second opinions, in per cent of answers",
        help_text="These pairs go to another steward as well, who does not see the first answer.",
    )
