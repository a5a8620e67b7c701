"""The kinds of job. The handler of "app.verb" is declared in webapp/app/jobs.py."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import TypeVar

from webapp.jobs.models import Queue

Function = TypeVar("Function", bound=Callable[..., None])


@dataclass(frozen=True)
class Handler:
    function: Callable[..., None]
    title: str
    queue: Queue
    lock: str
    after: str
    routine: bool
    cancellable: bool


_handlers: dict[str, Handler] = {}


def handler(
    kind: str,
    *,
    title: str,
    queue: str = Queue.QUICK,
    lock: str = "",
    after: str = "",
    routine: bool = False,
    cancellable: bool = True,
) -> Callable[[Function], Function]:
    """Declare `function(task, **arguments)`. It is run again if its worker is lost.

    A project's jobs that name the same lock run one at a time, in order. They must share a queue,
    or the quicker would wait for the slower one's workers. A job that only needs the results of
    earlier ones names their lock in `after`, and holds none of them up.

    A routine job, such as a refit, is not listed once it is done, and its row is removed a day
    later. An erasure is not cancellable, as stopping half way would leave values that nobody can
    see or erase.
    """

    def register(function: Function) -> Function:
        _handlers[kind] = Handler(function, title, Queue(queue), lock, after, routine, cancellable)
        return function

    return register


def find(kind: str) -> Handler:
    # Importing on demand means that a worker loads only the libraries that its jobs use.
    if kind not in _handlers:
        import_module(f"webapp.{kind.partition('.')[0]}.jobs")
    return _handlers[kind]
