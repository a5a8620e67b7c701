from collections.abc import Sequence

from django.db import transaction

from core.errors import InputError
from matching.softtoken.lessons import FEWEST_LABELS, shortfall
from matching.softtoken.templates import check_template
from webapp import storage
from webapp.accounts.actor import SYSTEM, Actor
from webapp.audit import log as audit
from webapp.jobs.models import Job, JobQuerySet
from webapp.jobs.services import cancel, enqueue
from webapp.projects.models import Project
from webapp.review.labels import labels
from webapp.runs.chunks import chunks
from webapp.runs.models import Fit
from webapp.runs.services import request_refit
from webapp.tables.models import Source
from webapp.training.models import Training, Version, Wording
from webapp.training.selectors import current_run

RETRAIN_GROWTH = 1.5  # a few more answers change the matcher too little to be worth minutes
RESCORE_ANSWERS = 50
STORED = "matchers", "opinions", "checkpoints"
UNMATCHED = "There is no result for the tables as they are now. Match the tables first."


def active_jobs(project: Project) -> JobQuerySet:
    return project.jobs.active().filter(kind__startswith="training.")


@transaction.atomic
def start_training(actor: Actor, project: Project) -> Job:
    if current_run(project) is None:
        raise InputError(UNMATCHED)
    if reason := shortfall(answers := labels(project)):
        raise InputError(reason)
    training = Training.lock(project)
    training.trained_on = answers["label"].count()
    training.save()
    job = enqueue(actor, "training.train", project, merge=True)
    audit.record(actor, "matcher.training_started", project=project, subject=job)
    return job


def keep_up(project: Project, fit: Fit) -> None:
    """After each refit: train when the answers have grown, and score what has become doubtful."""
    training = Training.of(project)
    has_grown = fit.answers >= max(FEWEST_LABELS, training.trained_on * RETRAIN_GROWTH)
    is_untrained = training.automatic and has_grown
    is_unscored = training.version is not None and (
        training.scored_run != fit.run_id or fit.answers >= training.scored_on + RESCORE_ANSWERS
    )
    if not (is_untrained or is_unscored) or current_run(project) is None:
        return
    is_training = active_jobs(project).filter(kind="training.train").exists()
    if is_untrained and not is_training and not shortfall(labels(project)):
        start_training(SYSTEM, project)
    if is_unscored:
        # Noted before the job runs, so that one that fails is not sent again after each answer.
        progress = {"scored_run": fit.run_id, "scored_on": fit.answers}
        Training.objects.filter(project=project).update(**progress)
        enqueue(SYSTEM, "training.score", project, merge=True)


@transaction.atomic
def set_automatic(actor: Actor, project: Project, automatic: bool) -> None:
    training = Training.lock(project)
    before = {"automatic": training.automatic}
    training.automatic = automatic
    training.save()
    after = {"automatic": automatic}
    audit.record(actor, "matcher.settings_changed", project=project, before=before, after=after)


@transaction.atomic
def use_version(actor: Actor, project: Project, version: Version | None) -> None:
    """Adopt a version or roll back to one. With None, the fast model decides alone."""
    if version and not version.folder:
        raise InputError(f"The files of version {version.number} are no longer kept.")
    training = Training.lock(project)
    before = {"version": training.version and training.version.number}
    training.version = version
    training.save()
    after = {"version": version and version.number}
    audit.record(actor, "matcher.version_changed", project=project, before=before, after=after)
    if version:
        enqueue(actor, "training.score", project, merge=True)
    else:
        project.attentions.all().delete()
        replace_opinions(training, "")


def replace_opinions(training: Training, name: str) -> None:
    """Save the locked row with these opinions, and bring the result into line with them."""
    previous, training.opinions = training.opinions, name
    training.save()
    if previous:
        transaction.on_commit(lambda: storage.delete(previous))
    request_refit(training.project)


@transaction.atomic
def set_template(actor: Actor, source: Source, template: str) -> None:
    """It counts from the next training on. A blank one stands for the basic form."""
    if template := template.strip():
        check_template(template, source.columns)
    Wording.objects.update_or_create(source=source, defaults={"template": template})
    # Someone may paste cell values into a template, and audit rows can never be erased.
    after = {"characters": len(template)}
    audit.record(
        actor, "matcher.template_changed", project=source.project, subject=source, after=after
    )


@transaction.atomic
def paraphrase_template(actor: Actor, source: Source) -> Job:
    job = enqueue(actor, "training.paraphrase", source.project, {"source": source.pk}, merge=True)
    audit.record(actor, "matcher.paraphrase_started", project=source.project, subject=source)
    return job


def forget_records(actor: Actor, project: Project, keys: Sequence[int]) -> None:
    """A model can remember what it learned from, so every version goes, and training restarts."""
    training = Training.lock(project)
    for job in active_jobs(project):
        cancel(actor, job)
    for some in chunks(keys):
        project.paid_replies.filter(record__in=some).delete()
        project.additions.filter(record__in=some).delete()
    project.attentions.all().delete()
    project.matcher_versions.update(folder="")
    training.version, training.opinions, training.trained_on = None, "", 0
    training.save()

    def delete_files() -> None:
        for kind in STORED:
            storage.delete(f"{storage.project_folder(project.pk)}/{kind}")

    transaction.on_commit(delete_files)
