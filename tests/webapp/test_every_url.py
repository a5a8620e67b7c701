"""Every URL, with every method, for every kind of visitor. New URLs are picked up by themselves.

A URL under a project is for its members. Any other is for site admins unless it is listed here.
"""

import io
import re
import uuid
from contextlib import contextmanager

import polars as pl
import pytest
from django.apps import apps
from django.db import connection, transaction
from django.test import Client
from django.test.utils import CaptureQueriesContext
from django.urls import URLResolver, get_resolver, resolve, reverse

from core import synthetic
from webapp.accounts.actor import Actor, Interface
from webapp.apikeys.services import create_key
from webapp.audit.models import Event
from webapp.exports.services import start_export
from webapp.jobs.services import cancel
from webapp.review.services import comment, decide
from webapp.runs.services import start_match
from webapp.tables.services import add_upload

PUBLIC = {
    "accounts:sign_in",
    "accounts:welcome",
    "operations:health",
    "operations:readiness",
    "api:schema",
    "api:unknown",
}
FOR_ANY_USER = {
    "projects:list",
    "accounts:password",
    "accounts:sign_out",
    "apikeys:list",
    "apikeys:revoke",
    "demo",
    "api:docs",
    "api:projects",
}
FOR_PROJECT_ADMINS = {
    "projects:settings",
    "projects:members",
    "projects:erase",
    "audit:project",
    "revert_decisions",
    "tables:delete",
    "tables:erase",
    "mappings:preferences",
    "training:llm",
    "training:turn_on",
    "training:turn_off",
    "training:suggest",
    ("api:project", "put"),
    ("api:table", "delete"),
    ("api:record", "delete"),
}
POSTS_THAT_ONLY_READ = {"api:lookup"}

METHODS = ("get", "post", "put", "patch", "delete")
SECRET = "Quillfeather"
ACCESS_TABLES = ("accounts_", "apikeys_", "django_session", "projects_")


def routes(resolver=None, namespace="", parameters=()):
    for entry in (resolver or get_resolver()).url_patterns:
        names = (*parameters, *entry.pattern.regex.groupindex)
        if isinstance(entry, URLResolver):
            inner = f"{namespace}{entry.namespace}:" if entry.namespace else namespace
            yield from routes(entry, inner, names)
        else:
            yield namespace + entry.name, names


def methods_of(view):
    """A function takes whatever comes, and treats the other changing methods as it does POST."""
    if not hasattr(view, "view_class"):
        return METHODS[:2]
    return [method for method in METHODS if hasattr(view.view_class, method)]


IN_A_PROJECT = {name for name, parameters in routes() if "project_id" in parameters}
EVERY_URL = {name for name, _ in routes()}


class Site:
    """A project with one of everything, and the means to request its URLs."""

    def __init__(self, sign_in, project):
        self.sign_in, self.project = sign_in, project
        create_key(Actor(project.decisions.first().user, Interface.API), "theirs")
        left, right = project.decisions.first().pair
        self.values = {"left": left, "right": right, "number": 1, "batch": uuid.uuid4()}
        self.values |= {"token": "unknown", "rest": "unknown", "project_id": project.pk}

    def value(self, parameter):
        """`source_id` is the id of the first Source, and so on."""
        if parameter not in self.values:
            kind = parameter.removesuffix("_id")
            models = [model for model in apps.get_models() if model._meta.model_name.endswith(kind)]
            assert models, f"Give `Site.values` a value for <{parameter}>."
            models.sort(key=lambda model: model._meta.model_name != kind)
            ids = models[0].objects.order_by("pk").values_list("pk", flat=True)
            self.values[parameter] = ids.first() or 1
        return self.values[parameter]

    def requests(self, user, names, key=None, **values):
        """Each URL's name, a method and the response. Whatever the request changes is undone."""
        headers = {}
        if user:
            _, token = create_key(Actor(user, Interface.API), "walk", **key or {})
            headers["Authorization"] = f"Bearer {token}"
        for name, parameters in routes():
            if name not in names:
                continue
            url = reverse(name, kwargs={p: values.get(p) or self.value(p) for p in parameters})
            client = self.sign_in(user) if user else Client()
            for method in methods_of(resolve(url).func):
                with undone():
                    last_event = Event.objects.latest("id").pk
                    with CaptureQueriesContext(connection) as queries:
                        response = getattr(client, method)(url, headers=headers)
                    response.body = response.getvalue()
                    response.changed = Event.objects.filter(pk__gt=last_event).exists()
                    response.tables = set(
                        re.findall(r'(?:FROM|INTO|UPDATE) "(\w+)"', str([*queries]))
                    )
                yield name, method, response


@contextmanager
def undone():
    with transaction.atomic():
        yield
        transaction.set_rollback(True)


def refused(response, *statuses):
    """It was turned away before anything but the visitor's rights was looked at."""
    if response.status_code == 302:
        return 302 in statuses and response.url.startswith(reverse("accounts:sign_in"))
    # The page that says no has the project's tabs, which read the state of its work.
    looked_no_further = response.status_code == 403 or all(
        table.startswith(ACCESS_TABLES) for table in response.tables
    )
    return response.status_code in (*statuses, 405) and looked_no_further and not response.changed


@pytest.fixture
def fill(run_jobs):
    def run(project, user, note):
        actor = Actor(user, Interface.BROWSER)
        people = synthetic.people(30, seed=1).frame.select(pl.all() + pl.lit(note))
        content = io.BytesIO(people.write_csv().encode())
        source = add_upload(actor, project, content, "people.csv", preview=False).source
        run_jobs("tables.import")
        for prediction in project.jobs.active():
            cancel(actor, prediction)
        start_match(actor, project)
        run_jobs("runs.match")
        pair = tuple(source.records.values_list("pk", flat=True)[:2])
        decide(actor, project, [(*pair, "match")])
        comment(actor, project, pair, f"Why{note}?")
        run_jobs("runs.refit", start_export(actor, project, "golden", "csv").job.kind)

    return run


@pytest.fixture
def site(sign_in, fill, project, steward):
    fill(project, steward, f" {SECRET}")
    return Site(sign_in, project)


def failing(requests, is_right):
    return [
        (name, method, response.status_code)
        for name, method, response in requests
        if not is_right(name, method, response)
    ]


def test_the_lists_name_real_urls():
    listed = PUBLIC | FOR_ANY_USER | FOR_PROJECT_ADMINS | POSTS_THAT_ONLY_READ

    assert {name if isinstance(name, str) else name[0] for name in listed} <= EVERY_URL


def test_a_stranger_gets_only_the_public_pages(site):
    requests = site.requests(None, EVERY_URL - PUBLIC)

    assert not failing(requests, lambda name, method, reply: refused(reply, 302, 401, 403))


def test_an_outsider_finds_no_such_project(site, outsider):
    requests = site.requests(outsider, IN_A_PROJECT)

    assert not failing(requests, lambda name, method, reply: refused(reply, 404))


def test_an_outsider_cannot_reach_its_things_through_a_project_of_their_own(site, fill, outsider):
    own = outsider.memberships.get().project
    fill(own, outsider, "")
    shared_numbering = {"project_id", "number", "batch"}
    with_ids = {name for name, parameters in routes() if set(parameters) - shared_numbering}

    def keeps_out(name, method, reply):
        served = name in with_ids and (reply.status_code < 300 or reply.changed)
        return SECRET.encode() not in reply.body and not served

    requests = site.requests(outsider, IN_A_PROJECT | FOR_ANY_USER, project_id=own.pk)
    assert not failing(requests, keeps_out)


def test_a_viewer_changes_nothing(site, viewer):
    def only_reads(name, method, reply):
        return method == "get" or refused(reply, 403)

    assert not failing(site.requests(viewer, IN_A_PROJECT - POSTS_THAT_ONLY_READ), only_reads)


def test_a_steward_is_refused_exactly_the_admins_pages(site, steward):
    def is_right(name, method, reply):
        if FOR_PROJECT_ADMINS & {name, (name, method)}:
            return refused(reply, 403)
        return reply.status_code != 403

    assert not failing(site.requests(steward, IN_A_PROJECT), is_right)


def test_a_project_admin_has_the_project_but_not_the_site(site, project_admin):
    def is_right(name, method, reply):
        return reply.status_code != 403 if name in IN_A_PROJECT else refused(reply, 403)

    assert not failing(site.requests(project_admin, EVERY_URL - PUBLIC - FOR_ANY_USER), is_right)


def test_a_site_admin_has_everything_under_the_content_security_policy(site, admin):
    def is_right(name, method, reply):
        policy = reply.headers.get("Content-Security-Policy", "")
        return reply.status_code != 403 and "default-src 'self'" in policy

    assert not failing(site.requests(admin, EVERY_URL), is_right)


def test_a_key_does_no_more_than_its_scope(site, admin, outsider):
    api = {name for name in IN_A_PROJECT if name.startswith("api:")}
    reading = site.requests(admin, api - POSTS_THAT_ONLY_READ, {"can_write": False})
    elsewhere = site.requests(admin, api, {"project": outsider.memberships.get().project})

    assert not failing(reading, lambda name, method, reply: method == "get" or refused(reply, 403))
    assert not failing(elsewhere, lambda name, method, reply: refused(reply, 404))
