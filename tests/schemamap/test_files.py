import json

import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from core.errors import InputError
from schemamap import Example, read_examples, read_schema
from schemamap.applying import COMBINE_RULES, apply_mapping
from schemamap.examples import dump_examples


@pytest.fixture
def saved(tmp_path):
    def save(document):
        path = tmp_path / "Person.json"
        text = document if isinstance(document, str) else json.dumps(document)
        path.write_text(text, encoding="utf-8-sig")
        return path

    return save


def test_json_schema_is_flattened(saved):
    address = {"properties": {"city": {"type": "string", "description": "The town"}}}
    document = {
        "$defs": {"address": address},
        "properties": {
            "born": {"anyOf": [{"type": "string", "format": "date"}, {"type": "null"}]},
            "home": {"$ref": "#/$defs/address"},
            "scores": {"type": "array", "items": {"type": ["integer", "null"]}},
        },
    }
    found = {
        target: (a.type, a.description)
        for target, a in read_schema(saved(document)).targets.items()
    }
    assert found == {
        "Person.born": ("date", ""),
        "Person.home.city": ("string", "The town"),
        "Person.scores": ("integer", ""),
    }


def test_a_type_that_contains_itself_is_followed_once(saved):
    document = {"properties": {"name": {}, "boss": {"$ref": "#"}}}
    assert list(read_schema(saved(document)).targets) == ["Person.name", "Person.boss.name"]


def multiplying():
    levels = {
        str(n): {"properties": {key: {"$ref": f"#/$defs/{n + 1}"} for key in "abcdefghij"}}
        for n in range(9)
    }
    return {"$defs": levels | {"9": {}}, "$ref": "#/$defs/0"}


@pytest.mark.parametrize(
    ("document", "complaint"),
    [
        ("{", "not valid JSON"),
        ("[" * 100_000, "nested too deeply"),
        ([], "neither"),
        ({"title": "x"}, "neither"),
        ({"object_types": []}, "no object types"),
        ({"object_types": [{"name": "A", "attributes": "b"}]}, "list of objects"),
        ({"object_types": [{"name": 3, "attributes": []}]}, "must be text"),
        ({"properties": {"a": {"$ref": "other.json"}}}, "another file"),
        ({"properties": {"a": {"$ref": "#/nowhere"}}}, "does not define"),
        (multiplying(), "more than 2,000"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 30 else "",
)
def test_a_faulty_schema_is_explained(saved, document, complaint):
    with pytest.raises(InputError, match=complaint):
        read_schema(saved(document))


def test_examples_survive_a_round_trip(saved):
    examples = [Example("Größe", "Product.Physical.Size", "Product", "text"), Example("x", None)]
    assert read_examples(saved(dump_examples(examples))) == examples


@pytest.mark.parametrize(
    "document",
    [
        {"format": 2, "examples": []},
        {"format": 1, "examples": [3]},
        {"format": 1, "examples": [{"header": "half \ud800", "target": None}]},
        {"format": 1, "examples": [{"header": "a", "target": ["b"]}]},
        {"format": 1, "examples": [{"header": "a", "target": None, "shape": "Okafor"}]},
    ],
)
def test_a_faulty_example_store_is_refused(saved, document):
    with pytest.raises(InputError, match=r"Person\.json"):
        read_examples(saved(document))


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.sampled_from([None, "a", "b", "T"]), min_size=4, max_size=4),
    st.sampled_from(list(COMBINE_RULES)),
)
def test_applying_a_mapping_loses_no_value(targets, rule):
    frame = pl.DataFrame({name: [f"<{name}>"] for name in "abcd"})
    mapped = apply_mapping(
        frame, dict(zip("abcd", targets, strict=True)), dict.fromkeys("abT", rule)
    )
    assert all(value in "".join(mapped.row(0)) for value in frame.row(0))
