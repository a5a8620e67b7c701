"""A run is saved, shared out, updated, explained and looked up in."""

import json
from dataclasses import replace
from itertools import pairwise

import numpy as np
import polars as pl
import pytest

from core.errors import InputError
from core.synthetic import Mess, people, products
from matching import Index, Model, Run, Source, building
from matching.search import postings
from tests.matching.helpers import decided, pairwise_f1, source, truthful

SAMPLE = people(1000, 930, Mess(blanks=0.02))


@pytest.fixture(scope="module")
def run():
    return Run.build([source(SAMPLE.frame.head(950))])


def test_a_saved_run_and_model_give_the_same_scores(run, tmp_path):
    decisions = truthful(run.resolve(run.score()).questions.head(60), SAMPLE.entity)
    scores, record = run.score(decisions), SAMPLE.frame.row(3, named=True)
    assert scores.model.forest
    run.save(tmp_path)
    scores.model.save(tmp_path / "model")
    loaded, model = Run.load(tmp_path), Model.load(tmp_path / "model")
    assert loaded.score(decisions).pairs.equals(scores.pairs)
    assert loaded.lookup(record, "people", model).equals(run.lookup(record, "people", scores.model))


def test_a_run_of_another_format_is_refused(run, tmp_path):
    (tmp_path / "manifest.json").write_text(json.dumps({"format": 0}))
    with pytest.raises(InputError, match="another version"):
        Run.load(tmp_path)


def test_sharding_does_not_change_the_result(run, tmp_path, monkeypatch):
    def elsewhere(index, step, chunks):
        index.save(tmp_path / step)
        return [Index.load(tmp_path / step).work(step, chunk) for chunk in chunks]

    monkeypatch.setattr(building, "_CHUNK_ROWS", {"search": 300, "compare": 5000})
    assert Run.build([source(SAMPLE.frame.head(950))], spread=elsewhere).pairs.equals(run.pairs)


def test_an_update_matches_new_rows_and_leaves_old_scores_alone(run):
    updated = run.update([source(SAMPLE.frame[950:], start=950)], removed=range(5))
    before, after = run.score().pairs, updated.score().pairs
    assert after.filter(pl.col("right") < 950).equals(before.filter(pl.col("left") >= 5))
    clusters = updated.resolve(updated.score()).clusters
    assert pairwise_f1(clusters["cluster"], SAMPLE.entity[clusters["key"]]) > 0.96


def test_an_update_matches_a_changed_row_again(run):
    updated = run.update([source(SAMPLE.frame[900])])
    cluster = dict(updated.resolve(updated.score()).clusters.select("key", "cluster").rows())
    assert cluster[0] == cluster[900]


@pytest.mark.parametrize("seed", range(4))
def test_an_updated_index_is_the_one_that_its_records_would_get(seed):
    random = np.random.default_rng(seed)
    frame = SAMPLE.frame[random.integers(120, size=400)]  # so that there are many copies
    run = Run.build([source(frame[:150], "a"), source(frame[150:300], "b", 150)])
    for start in (300, 350):
        keys = np.append(random.choice(150, 10, replace=False), np.arange(start, start + 40))
        changed = Source("a", frame[start : start + 50], keys)
        run = run.update([changed], removed=random.integers(150, 300, size=20))

    index = run.index
    empty = replace(index.finder, by_source=[postings.EMPTY] * 2)
    afresh = empty.amended(index.encoder, index.records, kept=np.arange(0))
    for got, wanted in zip(index.finder.by_source, afresh.by_source, strict=True):
        assert all(map(np.array_equal, got, wanted))
    assert index.records.ids["key"].is_unique().all()


@pytest.mark.parametrize("folders", [["a", "b", "c"], ["a", "a", "a"]])
def test_a_run_is_updated_and_saved_again_and_again(run, tmp_path, folders):
    run.save(tmp_path / folders[0])
    first, expected = Run.load(tmp_path / folders[0]), run
    for start, (before, after) in zip((950, 975), pairwise(folders), strict=True):
        more = [source(SAMPLE.frame.slice(start, 25), start=start)]
        Run.load(tmp_path / before).update(more).save(tmp_path / after)
        expected = expected.update(more)
    assert Run.load(tmp_path / folders[-1]).pairs.equals(expected.pairs)
    assert first.pairs.equals(run.pairs)


def test_an_updated_run_shares_most_of_its_bytes_with_the_last(run, tmp_path):
    run.save(tmp_path / "a")
    Run.load(tmp_path / "a").update([source(SAMPLE.frame[990:], start=990)]).save(tmp_path / "b")
    files = [file.stat() for file in (tmp_path / "b").iterdir()]
    assert sum(f.st_size for f in files if f.st_nlink == 2) > sum(f.st_size for f in files) / 2


def test_small_updates_add_up_to_a_full_run(run):
    assert run.is_worth_updating(150)
    assert not run.update([], removed=range(150)).is_worth_updating(150)


def test_an_update_with_other_columns_is_refused(run):
    with pytest.raises(InputError, match="full run"):
        run.update([source(SAMPLE.frame[950:].drop("phone"), start=950)])


def test_a_lookup_finds_a_records_entity_and_nothing_for_a_stranger(run):
    known = np.flatnonzero(SAMPLE.entity[950:].is_in(SAMPLE.entity[:950].implode())) + 950
    best = [
        run.lookup(SAMPLE.frame.row(row, named=True), "people", Model()).row(0)
        for row in known[:10]
    ]
    assert [SAMPLE.entity[key] for key, _ in best] == SAMPLE.entity[known[:10]].to_list()
    stranger = run.lookup({"first_name": "Michael", "last_name": "Zyxworth"}, "people", Model())
    assert (stranger["probability"] < 0.5).all()
    assert run.lookup({}, "people", Model()).is_empty()


def test_reasons_name_the_fields_and_hold_no_values():
    rows = [("Robert", "Vance", "1961-04-09", "612-555-0141"), ("Bob", "Vance", "1961-09-04", "")]
    crowd = SAMPLE.frame.select("first_name", "last_name", "birth_date", "phone")
    run = Run.build([source(pl.concat([pl.DataFrame(rows, crowd.schema, orient="row"), crowd]))])
    reasons, unknown = run.explain(decided((1, 0, None), (0, 10**9, None)))
    assert {reason.field: reason.text for reason in reasons} == {
        "first_name": "a nickname of the other",
        "last_name": "the same",
        "birth_date": "day and month swapped",
    }
    assert all(reason.weight > 0 for reason in reasons)
    assert unknown == []


def test_copies_stay_together_when_their_first_rows_are_removed():
    frame = pl.concat([SAMPLE.frame[[0] * 5], SAMPLE.frame[1:200]])
    run = Run.build([source(frame)]).update([], removed=[0, 1, 2])
    assert run.resolve(run.score()).clusters["cluster"][:2].n_unique() == 1


def test_a_lookup_by_barcode_alone():
    frame = products(50, 931).frame.with_columns(
        EAN=(4006381333931 + 977 * pl.int_range(50)).cast(pl.String)
    )
    found = Run.build([source(frame, "shop")]).lookup({"EAN": frame["EAN"][3]}, "shop", Model())
    assert found["key"][0] == 3
