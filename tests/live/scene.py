"""A matched project with answers given, and what must hold for it after any fault."""

import io
from contextlib import contextmanager
from copy import copy

import psutil

from core import synthetic
from tests.live.stack import until
from webapp.audit import chain
from webapp.audit.models import Event
from webapp.entities.selectors import crosswalk
from webapp.jobs.models import Job, State
from webapp.review.models import Verdict
from webapp.review.services import decide
from webapp.runs.models import Matching
from webapp.runs.services import start_match
from webapp.tables.services import add_upload

ROWS = 3_000
NEURAL = ("gpu", "training")  # these installations have no workers for them


def people_csv(rows, seed=1):
    return synthetic.people(rows, seed).frame.write_csv().encode()


def upload(actor, project, content, **options):
    return add_upload(actor, project, io.BytesIO(content), "people.csv", preview=False, **options)


class Scene:
    def __init__(self, stack, rows=ROWS):
        self.stack = stack
        self.project = stack.new_project()
        self.answers = {}
        upload(stack.actor, self.project, people_csv(rows))
        self.settle()
        self.rerun()
        self.settle()
        for _ in range(4):
            self.answer()
        self.settle()
        self.assert_readable()

    def moved_to(self, stack):
        """The same project in an installation restored from a backup, made some answers ago."""
        moved = copy(self)
        moved.stack = stack
        moved.answers = dict(list(self.answers.items())[: self.project.decisions.count()])
        return moved

    def settle(self):
        self.stack.settle(self.project, ignoring=NEURAL)

    def rerun(self):
        return start_match(self.stack.actor, self.project, afresh=True)

    def rerun_under_way(self):
        job = self.rerun()
        until(self.project.runs.filter(job=job).exists, pause=0.005)
        return job

    @contextmanager
    def paused(self, job):
        """Keep the job from ending while a fault is being set up."""
        processes = self.worker_of(job)
        for process in processes:
            process.suspend()
        try:
            yield
        finally:
            for process in processes:
                process.resume()

    def answer(self):
        """Decide on two records not yet decided on, so that no answer contradicts another."""
        keys = self.entities()
        left, right = sorted(keys)[2 * len(self.answers) :][:2]
        verdict = Verdict.APART if keys[left] == keys[right] else Verdict.MATCH
        decide(self.stack.actor, self.project, [(left, right, verdict)])
        self.answers[left, right] = verdict

    def entities(self):
        return dict(crosswalk(self.project).select("key", "entity_id").iter_rows())

    def worker_of(self, job):
        """The Celery worker that runs the job, and then its pool's processes."""
        name = Job.objects.get(pk=job.pk).worker.partition("/")[0]
        family = [child for process in self.stack.processes for child in _children(process)]
        (worker,) = (process for process in family if name in _command(process))
        return [worker, *worker.children()]

    def assert_readable(self):
        for page in ("", "entities/", "review/"):
            assert self.stack.get(f"{self.project.get_absolute_url()}{page}")[0] == 200

    def assert_sound(self):
        """Every answer stands once, the entities obey it, and the audit log is whole."""
        self.settle()
        self.assert_readable()
        stored = [(made.pair, made.verdict) for made in self.project.decisions.all()]
        assert stored == list(self.answers.items())
        entity = self.entities()
        for (left, right), verdict in self.answers.items():
            assert (entity[left] == entity[right]) == (verdict == Verdict.MATCH)
        assert not Matching.of(self.project).refit_due
        assert self.events("decision.made") == len(self.answers)
        chain.verify()

    def assert_done_once(self, job, attempts):
        job.refresh_from_db()
        assert (job.state, job.attempt) == (State.DONE, attempts)
        assert Matching.of(self.project).fit.run.job == job

    def events(self, action):
        return Event.objects.filter(project_id=self.project.pk, action=action).count()


def _children(process):
    return process.children() if process.poll() is None else []


def _command(process):
    try:
        return process.cmdline()
    except psutil.NoSuchProcess:
        return []
