import subprocess

from django.apps import apps

from tests.live.scene import Scene, upload
from tests.live.stack import until
from webapp.audit import chain
from webapp.jobs.models import State
from webapp.projects.models import Project
from webapp.projects.services import erase_project

MARK = "Quillfeather"


def traces(stack):
    """Every file and table in which the mark stands, in any case."""
    # In another process: closing the database file here would drop SQLite's locks on it.
    search = subprocess.run(["grep", "-rli", MARK, stack.folder], capture_output=True, text=True)
    found = search.stdout.splitlines()
    return found + [m for m in apps.get_models() if MARK[1:] in str(list(m.objects.values()))]


def test_erasing_a_project_leaves_no_trace_of_its_values(running):
    with running() as stack:
        kept, erased = Scene(stack, rows=200), Scene(stack, rows=200)
        upload(stack.actor, erased.project, f"name\nAda {MARK}\nA. {MARK}\n".encode())
        erased.settle()
        erased.rerun()
        erased.settle()
        assert traces(stack)
        erased.rerun_under_way()

        job = erase_project(stack.actor, erased.project)

        assert stack.get(erased.project.get_absolute_url())[0] == 404
        until(lambda: job.refresh_from_db() or not job.active)
        assert job.state == State.DONE
        assert list(Project.objects.all()) == [kept.project]
        assert not traces(stack)
        assert (erased.events("project.erased"), erased.events("decision.made")) == (1, 4)
        assert chain.verify().position > 0
        kept.assert_sound()


def test_erasure_needs_the_projects_name(sign_in, project, project_admin, run_jobs):
    client, url = sign_in(project_admin), f"{project.get_absolute_url()}erase/"

    assert "Nothing was erased" in client.post(url, {"confirmation": "yes"}, follow=True).text
    client.post(url, {"confirmation": project.name})
    run_jobs()

    assert not Project.objects.exists()
