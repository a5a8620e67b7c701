"""The web process imports this module to enqueue, so the work itself is imported on demand."""

from webapp.jobs.registry import handler
from webapp.jobs.task import Task


@handler("runs.match", title="Matching", queue="long", lock="match")
def match(task: Task, afresh: bool = False) -> None:
    from webapp.runs import building

    building.match(task, afresh)


@handler("runs.refit", title="Learning from answers", lock="refit", routine=True)
def refit(task: Task) -> None:
    from webapp.runs import fitting

    fitting.refit(task)


@handler("runs.shard", title="Helping with a match", queue="long", routine=True)
def shard(task: Task, shared: int, index: str, step: str) -> None:
    from webapp.runs import sharding

    sharding.help_with(task, shared, index, step)
