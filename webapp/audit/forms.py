from datetime import date, datetime, time, timedelta
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db.models import QuerySet
from django.utils import timezone

from webapp.accounts.actor import Interface
from webapp.accounts.models import User
from webapp.audit.models import Event, Mention
from webapp.projects.models import Project

NOT_SYSTEM = "people"


def _day(label: str) -> forms.DateField:
    return forms.DateField(
        label=label,
        required=False,
        widget=forms.DateInput({"type": "date"}),
        validators=[MinValueValidator(date(1970, 1, 1)), MaxValueValidator(date(9000, 1, 1))],
    )


def _start_of(day: date) -> datetime:
    return timezone.make_aware(datetime.combine(day, time.min))


class Filters(forms.Form):
    person = forms.ModelChoiceField(User.objects.all(), required=False, empty_label="Anyone")
    project = forms.TypedChoiceField(coerce=int, required=False)
    action = forms.ChoiceField(required=False)
    through = forms.ChoiceField(
        choices=[("", "Any way"), (NOT_SYSTEM, "All but System"), *Interface.choices],
        required=False,
    )
    since = _day("From")
    until = _day("To")
    about = forms.CharField(
        required=False, widget=forms.TextInput({"placeholder": "entity:12 record:340"})
    )

    def __init__(self, data: Any, project: Project | None) -> None:
        super().__init__(data)
        self.scope = Event.objects.filter(project_id=project.pk) if project else Event.objects.all()
        fields: dict[str, Any] = self.fields
        actions = self.scope.order_by("action").values_list("action", flat=True).distinct()
        fields["action"].choices = [("", "Anything"), *((name, name) for name in actions)]
        if project:
            del fields["project"]
        else:
            created = Event.objects.filter(action="project.created").order_by("-id")
            names = {event.project_id: f"{event.after['name']} (erased)" for event in created}
            self.project_names = names | dict(Project.objects.values_list("pk", "name"))
            fields["project"].choices = [("", "Any"), *self.project_names.items()]

    def events(self) -> QuerySet[Event]:
        if not self.is_valid():
            return Event.objects.none()
        chosen = self.cleaned_data
        since, until, about = chosen["since"], chosen["until"], chosen["about"].lower().split()
        conditions = {
            "user": chosen["person"],
            "project_id": chosen.get("project"),
            "action": chosen["action"],
            "at__gte": since and _start_of(since),
            "at__lt": until and _start_of(until + timedelta(days=1)),
        }
        events = self.scope.filter(**{name: value for name, value in conditions.items() if value})
        if chosen["through"] == NOT_SYSTEM:
            events = events.exclude(interface=Interface.SYSTEM)
        elif chosen["through"]:
            events = events.filter(interface=chosen["through"])
        if about:
            events = events.filter(
                pk__in=Mention.objects.filter(reference__in=about).values("event")
            )
        return events
