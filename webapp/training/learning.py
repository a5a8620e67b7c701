"""The training job: a new version, which takes over if the held-out answers find it no worse."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

import polars as pl
from django.db import transaction

from core.errors import InputError
from core.progress import portion
from matching.softtoken.blend import Say
from matching.softtoken.calibration import f1_alone
from matching.softtoken.cascade import Cascade
from matching.softtoken.lessons import shortfall
from matching.softtoken.options import Options
from webapp import storage
from webapp.audit import log as audit
from webapp.jobs.task import Task
from webapp.projects.models import Project
from webapp.training import workspace
from webapp.training.models import Training, Version, Wording
from webapp.training.selectors import current_run
from webapp.training.services import UNMATCHED, use_version

VERSIONS_KEPT = 5


class StoredCheckpoints:
    """In shared storage, so that any worker can go on from them."""

    def __init__(self, project: Project) -> None:
        self.project = project
        self.folder = f"{storage.project_folder(project.pk)}/checkpoints"

    def latest(self) -> Path | None:
        return next(map(storage.local, storage.names_under(self.folder)), None)

    @contextmanager
    def writing(self) -> Iterator[Path]:
        earlier = list(storage.names_under(self.folder))
        with storage.writing(storage.new_name(self.project.pk, "checkpoints")) as path:
            yield path
        for name in earlier:
            storage.delete(name)


def train(task: Task) -> None:
    project = task.project
    if (run := current_run(project)) is None:
        with task.writing():
            # So that the next run's first fit asks again.
            Training.objects.filter(project=project).update(trained_on=0)
        raise InputError(UNMATCHED)
    cascade = workspace.open_cascade(task, run)
    if reason := shortfall(cascade.answers):
        raise InputError(reason)
    templates = {str(w.pk): w.template for w in Wording.objects.filter(source__project=project)}
    checkpoints, folder = StoredCheckpoints(project), storage.new_name(project.pk, "matchers")
    try:
        matcher, held_out = cascade.train(
            Options.for_this_machine(), templates, checkpoints, portion(task.progress, 0.02, 0.95)
        )
        task.progress(0.95, "Comparing with the model in use")
        version = _measured(project, cascade, held_out)
        version.model, version.folder = matcher.options.model, folder
        with storage.writing(folder) as path:
            matcher.save(path)
        with workspace.finishing(task, cascade):
            _publish(task, version)
    finally:
        # Only a worker that is killed leaves its checkpoint, for the next attempt.
        storage.delete(checkpoints.folder)
        if not task.finished:
            storage.delete(folder)


def _measured(project: Project, cascade: Cascade, held_out: pl.DataFrame) -> Version:
    say, fast = Say.learn(held_out), Say()
    loss_to_beat = fast.loss(held_out)
    if in_use := Training.of(project).version:
        theirs = cascade.examine(workspace.load_matcher(in_use))
        loss_to_beat = Say.learn(theirs).loss(theirs)
    return Version(
        project=project,
        answers=cascade.answers.height,
        held_out=held_out.height,
        weight=say.weight,
        f1_fast=fast.f1(held_out),
        f1_alone=f1_alone(held_out, held_out),
        f1_blended=say.f1(held_out),
        loss=say.loss(held_out),
        loss_to_beat=loss_to_beat,
    )


def _publish(task: Task, version: Version) -> None:
    project = task.project
    in_use = Training.lock(project).version_id or 0
    version.number = project.matcher_versions.count() + 1
    version.save()
    figures = ["number", "model", "answers", "weight", "loss", "loss_to_beat", "took_over"]
    after = {name: getattr(version, name) for name in figures}
    audit.record(task.actor, "matcher.trained", project=project, subject=version, after=after)
    if version.took_over:
        use_version(task.actor, project, version)
    for old in project.matcher_versions.exclude(folder="").exclude(pk=in_use)[VERSIONS_KEPT:]:
        transaction.on_commit(partial(storage.delete, old.folder))
        old.folder = ""
        old.save()
