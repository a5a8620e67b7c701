from matching.softtoken.templates import basic_template
from webapp.jobs.models import Job
from webapp.projects.models import Project
from webapp.runs.inputs import tables
from webapp.runs.models import Run
from webapp.runs.results import current_fit
from webapp.tables.models import Source
from webapp.training.models import Wording


def current_run(project: Project) -> Run | None:
    """None while the tables are ahead of it, and so hold other records than it does."""
    fit = current_fit(project)
    if fit is None or fit.run.files != Run.Files.READY:
        return None
    versions = [table.version for table in tables(project)]
    return fit.run if fit.run.inputs["versions"] == versions else None


def template_of(source: Source) -> str:
    wording = Wording.objects.filter(source=source).first()
    return (wording and wording.template) or basic_template(described_columns(source))


def described_columns(source: Source) -> list[str]:
    return [name for name in source.columns if [name] != source.key_columns] or source.columns


def latest_job(project: Project, *verbs: str) -> Job | None:
    """The one to show: at work, or else the last, which may have failed."""
    jobs = project.jobs.filter(kind__in=[f"training.{verb}" for verb in verbs])
    return jobs.active().last() or jobs.first()
