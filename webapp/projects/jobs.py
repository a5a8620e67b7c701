from webapp import erasure, storage
from webapp.audit import log as audit
from webapp.jobs.registry import handler
from webapp.jobs.task import Task
from webapp.projects.models import Project


@handler("projects.erase", title="Erasing a project", queue="long", cancellable=False)
def erase(task: Task, project_id: int) -> None:
    task.progress(0.1, "Deleting files")
    storage.delete(storage.project_folder(project_id))
    task.progress(0.3, "Deleting rows")
    erasure.purge(task, Project.objects.filter(pk=project_id))
    erasure.scrub()
    with task.finishing():
        project = Project(pk=project_id)
        audit.record(task.actor, "project.erased", project=project, subject=project)
