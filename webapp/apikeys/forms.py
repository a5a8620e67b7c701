from typing import Any

from django import forms

from webapp.accounts.models import User
from webapp.projects.access import visible_projects
from webapp.projects.models import Project


class KeyForm(forms.Form):
    name = forms.CharField(max_length=80, help_text="What will use it, such as “nightly import”.")
    project = forms.ModelChoiceField(
        Project.objects.none(), required=False, empty_label="All my projects"
    )
    days = forms.IntegerField(label="Days until it expires", min_value=1, max_value=730, initial=90)
    can_write = forms.BooleanField(label="May make changes", required=False, initial=True)

    def __init__(self, user: User, *args: Any) -> None:
        super().__init__(*args)
        field: Any = self.fields["project"]
        field.queryset = visible_projects(user)
