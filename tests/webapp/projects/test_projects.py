import pytest
from django.urls import reverse

from core.errors import InputError
from webapp.accounts.actor import SYSTEM
from webapp.audit.models import Event
from webapp.projects.access import role_of
from webapp.projects.models import Project, Role
from webapp.projects.services import set_role


def test_whoever_creates_a_project_is_its_admin(sign_in, viewer):
    response = sign_in(viewer).post(reverse("projects:list"), {"name": "Leads"})

    created = Project.objects.get(name="Leads")
    assert response.url == created.get_absolute_url()
    assert role_of(viewer, created) == Role.ADMIN
    assert Event.objects.get(project_id=created.pk).username == "viewer"


def test_the_list_shows_only_ones_own_projects(sign_in, admin, outsider):
    def names(user):
        return {p.name for p in sign_in(user).get(reverse("projects:list")).context["projects"]}

    assert names(outsider) == {"Suppliers"}
    assert names(admin) == {"Customers", "Suppliers"}


def test_an_admin_adds_changes_and_removes_a_member(sign_in, project, project_admin, outsider):
    client, url = sign_in(project_admin), reverse("projects:members", args=[project.pk])
    assert "outsider" in client.get(url).text

    for role in (Role.VIEWER, Role.STEWARD, None):
        client.post(url, {"user": outsider.pk, "role": role or ""})
        assert role_of(outsider, project) == role

    changes = Event.objects.filter(action="role.changed").order_by("id")
    assert [(event.before["role"], event.after["role"]) for event in changes] == [
        (None, "Viewer"),
        ("Viewer", "Steward"),
        ("Steward", None),
    ]


def test_a_steward_cannot_promote_themselves(sign_in, project, steward):
    url = reverse("projects:members", args=[project.pk])

    response = sign_in(steward).post(url, {"user": steward.pk, "role": Role.ADMIN})

    assert response.status_code == 403
    assert role_of(steward, project) == Role.STEWARD


def test_a_project_keeps_its_last_admin(project, project_admin):
    with pytest.raises(InputError, match="only admin"):
        set_role(SYSTEM, project, project_admin, Role.STEWARD)


def test_a_name_stays_text(sign_in, project, project_admin):
    url = reverse("projects:settings", args=[project.pk])

    page = sign_in(project_admin).post(url, {"name": "<b>Leads</b>"}, follow=True)

    assert "&lt;b&gt;Leads" in page.text
    assert "<b>Leads" not in page.text
