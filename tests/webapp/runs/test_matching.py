import polars as pl
import pytest

from core.errors import InputError
from tests.webapp.matched import Result, customers
from webapp.entities.golden import golden
from webapp.jobs.services import cancel
from webapp.mappings import services as mappings
from webapp.review.services import decide
from webapp.runs import inputs, results, services
from webapp.runs.layout import Layout
from webapp.runs.models import Matching
from webapp.tables.services import set_key


def pairs_of(groups):
    frame = pl.DataFrame({"group": groups}).with_row_index()
    both = frame.join(frame, on="group").filter(pl.col("index") < pl.col("index_right"))
    return set(both.select("index", "index_right").iter_rows())


def test_a_first_result_needs_no_answers(matched, project):
    found = pairs_of([home for _, home in sorted(matched.homes.items())])
    true = pairs_of(customers()[1])
    assert 2 * len(found & true) / (len(found) + len(true)) > 0.8
    assert len(matched.homes) == 240
    assert project.questions.exists()
    assert golden(project).height == results.current_fit(project).entities


def test_there_must_be_rows_to_match(actor, project):
    with pytest.raises(InputError, match="nothing to match"):
        services.start_match(actor, project)


def test_a_table_of_one_row_is_one_entity(project, import_table, match):
    import_table("name,city\nAda,London\n")
    match()
    assert golden(project).rows() == [(1, "Ada", "London")]


def test_a_full_rerun_changes_nothing(matched, match, project):
    homes, rows = matched.homes, set(project.entities.values_list("pk"))
    match(afresh=True)
    assert matched.homes == homes
    assert set(project.entities.values_list("pk")) == rows
    assert results.current_fit(project).flipped == 0


def test_next_months_file_keeps_ids_and_decisions(matched, actor, project, import_table, match):
    source, table = project.sources.get(), customers()[0]
    set_key(actor, source, ["id"])
    a, b, gone = matched.strangers(3)
    decide(actor, project, [(a, b, "match")])
    match()
    before, first = matched.homes, min(matched.homes)
    repeated = matched.members(matched.entities(size=3)[0])[0]

    copy = table[repeated - first].with_columns(id=pl.lit("C9999"))
    import_table(
        pl.concat([table.filter(pl.col("id") != f"C{gone - first:04}"), copy]), source=source
    )
    state = Matching.of(project)
    assert inputs.is_outdated(state.fit.run, inputs.tables(project), state)
    assert match().result["incremental"]

    after = matched.homes
    assert after.pop(max(after)) == before[repeated]
    assert after == {key: home for key, home in before.items() if key != gone}
    assert after[a] == after[b]
    change = project.changes.first()
    assert (change.added, change.removed, change.moved, change.ended) == (1, 1, 0, 1)


def test_an_update_follows_every_upload_since_the_last_run(
    matched, actor, project, import_table, match
):
    source, table = project.sources.get(), customers()[0]
    set_key(actor, source, ["id"])
    match()
    first = min(matched.homes)
    changed, twin, back, gone = (key - first for key in matched.strangers(4))
    rows = pl.int_range(pl.len())
    import_table(table.filter(~rows.is_in([back, gone])), source=source)
    copy = table[twin].with_columns(id=pl.lit(table["id"][changed]))
    import_table(pl.concat([table[back], copy]), source=source, mode="append")
    assert match().result["incremental"]

    homes = matched.homes
    assert set(homes) == set(range(first, first + table.height)) - {first + gone}
    assert homes[first + changed] == homes[first + twin]


@pytest.fixture
def linked(project, import_table, match):
    table = customers()[0].drop("id")
    import_table(table[:120], "crm.csv")
    import_table(table[120:].rename({"last_name": "surname"}), "shop.csv")
    match()
    return Result(project)


def largest_share(project):
    """The most records that one table has in one entity."""
    members = list(project.entity_members.values_list("entity", "record__source"))
    return max(map(members.count, members))


def test_the_link_setting_limits_partners(linked, actor, project, refit):
    services.change_settings(actor, project, link="one-to-one")
    refit()
    assert largest_share(project) == 1
    services.change_settings(actor, project, link="many-to-many")
    refit()
    assert largest_share(project) > 1


def test_duplicates_inside_linked_tables_are_found_on_request(linked, actor, project, refit):
    inside_one_table = project.entities.filter(size__gt=1, only_source__isnull=False)
    assert not inside_one_table.exists()
    services.change_settings(actor, project, within=True)
    refit()
    assert inside_one_table.exists()


def test_a_third_table_joins_the_entities(linked, project, import_table, match):
    before = linked.homes
    import_table(customers()[0].drop("id")[:20], "events.csv")
    match()
    joined = [home for key, home in linked.homes.items() if key not in before]
    assert sum(home in before.values() for home in joined) >= 18


def test_columns_on_one_target_are_joined_by_their_rule(actor, project, import_table, refit):
    source = import_table("first,last,town\nAda,Byron,London\nAlan,,Wilmslow\n")
    cancel(actor, source.mapping.job)
    mappings.choose(actor, source, dict.fromkeys(["first", "last"], "Profile.Name.FirstName"))
    mappings.set_combine_rule(actor, source, "Profile.Name.FirstName", "comma")
    mappings.confirm(actor, source)
    refit()
    assert golden(project)["first + last"].to_list() == ["Ada, Byron", "Alan"]
    rows = Layout(results.current_fit(project).run).rows(Result(project).homes)
    assert sorted(row.values["first + last"] for row in rows.values()) == ["Ada, Byron", "Alan"]


@pytest.mark.parametrize("bad", [{"threshold": 1}, {"link": "some"}, {"second_opinions": 101}])
def test_bad_settings_are_refused(actor, project, bad):
    with pytest.raises(InputError):
        services.change_settings(actor, project, **bad)
