from django import forms

from webapp.runs.models import Link


class SettingsForm(forms.Form):
    link = forms.ChoiceField(
        choices=Link.choices, widget=forms.RadioSelect, label="How the tables' records pair up"
    )
    within = forms.NullBooleanField(
        widget=forms.RadioSelect(
            choices=[
                ("", "In lists of people or companies, unless their partners are limited above"),
                (True, "Always, with no limit on partners"),
                (False, "Never: only link the tables"),
            ]
        ),
        label="Find duplicates inside each table",
        help_text="Changing this matches the tables again.",
    )
    second_opinions = forms.IntegerField(
        min_value=0,
        max_value=100,
        label="Second opinions, in per cent of answers",
        help_text="These pairs go to another steward as well, who does not see the first answer.",
    )
