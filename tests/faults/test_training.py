from itertools import combinations

from core import synthetic
from tests.live.scene import Scene
from tests.live.stack import until
from webapp import storage
from webapp.jobs.models import Job, State
from webapp.review.services import decide

ROWS = 200
TOKENS = "60000"  # more than an epoch, as the first checkpoint follows one


def test_a_worker_killed_in_mid_training(running):
    with running(MATCHDESK_MATCHER_TOKENS=TOKENS) as stack:
        stack.spawn("worker", "training")
        scene = Scene(stack, rows=ROWS)
        unanswered = 2 * len(scene.answers)
        people = zip(sorted(scene.entities()), synthetic.people(ROWS, 1).entity, strict=True)
        pairs = list(combinations(list(people)[unanswered:], 2))
        same = [(a, b, "match") for (a, one), (b, other) in pairs if one == other]
        apart = [(a, b, "not-match") for (a, one), (b, other) in pairs if one != other]
        decide(stack.actor, scene.project, same[:30] + apart[::300][:32])
        job = until(scene.project.jobs.filter(kind="training.train").first)
        checkpoints = f"{storage.project_folder(scene.project.pk)}/checkpoints"
        unfinished = Job.objects.filter(pk=job.pk).active()
        until(lambda: any(storage.names_under(checkpoints)) or not unfinished.exists(), timeout=900)

        for process in scene.worker_of(job):
            process.kill()

        scene.assert_readable()
        until(lambda: not unfinished.exists(), timeout=900)
        job.refresh_from_db()
        assert (job.state, job.attempt) == (State.DONE, 2)
        assert scene.project.matcher_versions.count() == 1
        assert scene.project.decisions.filter(standing=True).count() == len(scene.answers) + 62
        until(lambda: not any(storage.names_under(checkpoints)))  # they go once the job is done
