from dataclasses import asdict

from core.errors import InputError
from matching.quality import draw_sample
from webapp.jobs.registry import handler
from webapp.jobs.task import Task
from webapp.review import queue
from webapp.review.labels import labels
from webapp.runs import results


@handler("quality.draw", title="Drawing a sample", lock="refit")
def draw(task: Task, size: int) -> None:
    """Under the refits' lock, so that the result has taken in every earlier answer."""
    project = task.project
    if (fit := results.current_fit(project)) is None:
        raise InputError("There is no result to check yet. Match the tables first.")
    pairs = results.scored_pairs(fit).collect()
    decided = labels(project).join(pairs, on=["left", "right"], how="semi")
    design, sample = draw_sample(pairs, decided, size)
    if sample.is_empty():
        raise InputError("Every candidate pair has been answered, so there is nothing to check.")
    with task.finishing():
        check = project.quality_checks.create(fit=fit, design=asdict(design), sample=sample.rows())
        project.questions.exclude(check_id=None).delete()
        queue.ask_for_check(project, check.pk, sample.select("left", "right").iter_rows())
