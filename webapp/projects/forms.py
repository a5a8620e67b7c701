from typing import Any

from django import forms

from webapp.accounts.models import User
from webapp.projects.models import Project, Role


class NameForm(forms.Form):
    name = forms.CharField(max_length=Project._meta.get_field("name").max_length)


class MemberForm(forms.Form):
    """With no role, the member is removed."""

    user = forms.ModelChoiceField(User.objects.all(), empty_label="Choose a person")
    role = forms.TypedChoiceField(
        choices=Role.choices,
        coerce=lambda value: Role(int(value)),
        initial=Role.STEWARD,
        required=False,
        empty_value=None,
        help_text="Viewers read. Stewards also upload, map and decide. "
        "Admins also manage members and read the audit log.",
    )

    @classmethod
    def for_newcomers(cls, project: Project) -> "MemberForm":
        form = cls()
        field: Any = form.fields["user"]
        field.queryset = User.objects.filter(is_active=True).exclude(memberships__project=project)
        return form
