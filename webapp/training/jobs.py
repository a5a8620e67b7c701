"""The web process imports this module to enqueue, so the work itself is imported on demand."""

from webapp.jobs.registry import handler
from webapp.jobs.task import Task


@handler("training.train", title="Training the matcher", queue="training", lock="matcher")
def train(task: Task) -> None:
    from webapp.training import learning

    learning.train(task)


@handler(
    "training.score", title="Scoring doubtful pairs", queue="training", lock="matcher", routine=True
)
def score(task: Task) -> None:
    from webapp.training import scoring

    scoring.score(task)


@handler("training.help", title="Helping to score pairs", queue="training", routine=True)
def help_to_score(task: Task, **arguments: int) -> None:
    from webapp.training import scoring

    scoring.help_with(task, **arguments)


@handler("training.paraphrase", title="Rewording a template", queue="gpu")
def paraphrase(task: Task, source: int) -> None:
    from webapp.training import drafting

    drafting.paraphrase_template(task, task.project.sources.get(pk=source))


@handler("training.draft", title="Drafting a template", queue="long")
def draft(task: Task, source: int) -> None:
    from webapp.training import drafting

    drafting.draft_template(task, task.project.sources.get(pk=source))


@handler("training.suggest", title="Suggesting attributes", queue="long")
def suggest(task: Task, source: int) -> None:
    from webapp.training import drafting

    drafting.suggest_attributes(task, task.project.sources.get(pk=source))
