from django import forms
from django.contrib.auth.forms import BaseUserCreationForm

from webapp.accounts.models import User


class InviteForm(forms.ModelForm):
    class Meta:
        model = User
        fields = ["username", "name", "is_admin"]


class FirstAdminForm(BaseUserCreationForm):
    class Meta:
        model = User
        fields = ["username", "name"]
