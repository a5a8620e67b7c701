from tests.webapp.matched import customers
from webapp.jobs.services import cancel
from webapp.mappings.services import confirm
from webapp.review.services import decide


def test_the_next_step_leads_through_the_job(
    actor, colleague, project, import_table, refit, sign_in
):
    client = sign_in(actor.user)

    def next_step():
        return client.get(project.get_absolute_url()).context["project_status"].next_step.label

    assert next_step() == "Upload a table"
    source = import_table(customers()[0])
    assert next_step() == "Confirm the columns"
    cancel(actor, source.mapping.job)
    confirm(actor, source)
    assert next_step() == "Follow the matching"
    cancel(actor, project.jobs.get(kind="runs.match"))
    assert next_step() == "Find the matches"
    client.post(f"/projects/{project.pk}/matching/start/")
    refit()
    assert next_step() == "Review pairs"

    pair = project.questions.first().pair
    decide(actor, project, [(*pair, "match")])
    decide(colleague, project, [(*pair, "not-match")])
    assert next_step() == "Settle the disagreements"
    import_table(customers()[0][:200], source=source)
    cancel(actor, project.jobs.active().get(kind="runs.match"))
    assert next_step() == "Match what changed"
