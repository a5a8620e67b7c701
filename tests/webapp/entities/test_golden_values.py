import pytest

from core.errors import InputError
from tests.webapp.matched import Result
from webapp.audit.models import Event
from webapp.entities import golden, selectors, services
from webapp.review.services import decide
from webapp.runs.layout import Layout
from webapp.runs.results import current_fit


def on_the_page(project):
    layout = Layout(current_fit(project).run)
    numbers = list(selectors.living(project).order_by("number").values_list("number", flat=True))
    return golden.with_origins(
        project, layout.fields, selectors.member_rows(project, layout, numbers)
    )


def test_each_rule_and_where_the_value_came_from(actor, project, import_table, match, refit):
    crm = import_table("name,source\nAda Byron,x\nAda Byron,y\nAugusta Ada Byron,z\n", "crm.csv")
    shop = import_table("name,source\nAda Lovelace,x\n", "shop.csv")
    match()
    first, *others = sorted(Result(project).homes)
    decide(actor, project, [(first, other, "match") for other in others])
    refit()
    for rule, expected, table in [
        (["most-frequent"], "Ada Byron", crm),
        (["longest"], "Augusta Ada Byron", crm),
        (["newest"], "Ada Lovelace", shop),
        (["preferred-source", shop.pk], "Ada Lovelace", shop),
    ]:
        services.set_rule(actor, project, "name", *rule)
        [values] = on_the_page(project).values()
        assert (values["name"].text, values["name"].row.source) == (expected, table)
        assert golden.golden(project).select("name", "source_").row(0) == (expected, "x")


def test_pages_and_exports_agree(matched, actor, project):
    services.set_rule(actor, project, "email", "newest")
    services.type_value(actor, project, 3, "city", "")
    shown = [(n, *(v.text for v in values.values())) for n, values in on_the_page(project).items()]
    assert shown == golden.golden(project).rows()


def test_a_typed_value_follows_a_merge_and_stays_out_of_the_audit_log(matched, actor, project):
    small, large = matched.homes[matched.strangers(1)[0]], matched.entities(size=3)[0]
    services.type_value(actor, project, small, "city", "Atlantis")
    services.merge(actor, project, [small, large])
    assert golden.golden(project).filter(city="Atlantis")["entity_id"].to_list() == [large]
    assert on_the_page(project)[large]["city"].typed.user == actor.user
    assert not Event.objects.filter(details__contains="Atlantis").exists()
    services.type_value(actor, project, large, "city", None)
    assert golden.golden(project).filter(city="Atlantis").is_empty()


def test_bad_rules_are_refused(matched, actor, project):
    for rule in [("nothing", "newest"), ("city", "best"), ("city", "preferred-source", 999)]:
        with pytest.raises(InputError):
            services.set_rule(actor, project, *rule)
