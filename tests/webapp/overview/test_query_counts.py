from django.db import connection
from django.test.utils import CaptureQueriesContext

from webapp.entities.services import merge, type_value
from webapp.review.services import comment, decide


def test_query_counts_do_not_grow_with_the_rows_shown(matched, actor, colleague, project, sign_in):
    client, alone = sign_in(actor.user), matched.strangers(60)
    hub = matched.entities(size=4)[0]
    pair = project.questions.first().pair

    def add(count):
        for _ in range(count):
            a, b, c = alone.pop(), alone.pop(), alone.pop()
            decide(actor, project, [(a, b, "match")])
            decide(colleague, project, [(a, b, "not-match"), (*pair, "match")])
            comment(colleague, project, pair, "Look again")
            type_value(actor, project, matched.homes[c], "city", "Paris")
            merge(actor, project, [hub, matched.homes[c]])

    def counts(search):
        pages = ["", "review/answers/", "review/disagreements/", "review/team/"]
        pages += [f"review/pairs/?q={search}", f"review/pairs/{pair[0]}-{pair[1]}/"]
        pages += [f"entities/?q={search}", f"entities/{hub}/", "entities/changes/"]
        found = []
        for page in pages:
            with CaptureQueriesContext(connection) as queries:
                assert client.get(f"/projects/{project.pk}/{page}").status_code == 200
            found.append(len(queries))
        return found

    add(1)
    few = counts("C000")
    add(12)
    assert counts("C0") == few
    assert max(few) < 30
