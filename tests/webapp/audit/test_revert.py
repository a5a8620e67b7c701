from datetime import timedelta

from django.urls import reverse
from django.utils import timezone

from webapp.accounts.actor import Actor, Interface
from webapp.review.services import decide


def test_an_admin_reverts_one_stewards_period(sign_in, project, project_admin, actor, import_table):
    a, b, c, d = import_table("name\nAda\nAdah\nBo\nBeau\n").records.values_list("pk", flat=True)
    decide(actor, project, [(a, c, "not-match")])
    project.decisions.update(created_at=timezone.now() - timedelta(days=2))
    decide(Actor(project_admin, Interface.BROWSER), project, [(a, b, "match")])
    decide(actor, project, [(c, d, "match")])
    minute = f"{timezone.localtime(project.decisions.last().created_at):%Y-%m-%dT%H:%M}"
    period = {"steward": actor.user.pk, "since": minute, "until": minute}
    client, url = (
        sign_in(project_admin),
        reverse("revert_decisions", args=[project.pk], query=period),
    )

    assert "Revert 1 decision of steward" in client.get(url).text
    assert "decision.reverted" in client.post(url, follow=True).text

    assert {made.pair for made in project.decisions.filter(standing=True)} == {(a, b), (a, c)}
