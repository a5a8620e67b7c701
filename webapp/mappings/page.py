"""What the mapping page shows."""

from itertools import groupby
from operator import itemgetter
from typing import Any

from schemamap.applying import COMBINE_RULES, DEFAULT_RULE, by_target
from schemamap.schema import ObjectType
from webapp.mappings import selectors
from webapp.mappings.models import CONFIDENT, Mapping

ALTERNATIVES = 3


def editor_context(mapping: Mapping) -> dict[str, Any]:
    values = selectors.sample_values(mapping.source)
    sharers = by_target(mapping.targets)

    def label(target: str | None) -> str:
        if target is None:
            return "No target"
        return target if mapping.onto else target.removeprefix(f"{mapping.object_type}.")

    rows = []
    for number, choice in enumerate(mapping.columns):
        ranked = dict.fromkeys([choice["predicted"], *choice["candidates"]])
        others = [target for target in ranked if target and target != choice["target"]]
        offered = others[:ALTERNATIVES] + ([None] if choice["target"] else [])
        rows.append(
            choice
            | {
                "number": number,
                "label": label(choice["target"]),
                "sample": values.get(choice["name"], ()),
                "alternatives": [(target or "", label(target)) for target in offered],
                "minor": len(values.get(choice["name"], ())) < 2 and not choice["predicted"],
                "changed": choice["target"] != choice["predicted"],
                "shared": len(sharers.get(choice["target"], ())) > 1,
            }
        )
    # Rows keep their places while the steward works: the order is that of the prediction.
    doubtful = sorted(
        (r for r in rows if r["confidence"] < CONFIDENT), key=itemgetter("minor", "confidence")
    )
    confident = [row for row in rows if row["confidence"] >= CONFIDENT]
    return {
        "mapping": mapping,
        "source": mapping.source,
        "doubtful": doubtful,
        "confident": confident,
        "open_confident": sum(not row["accepted"] for row in confident),
        "open_doubtful": sum(not (row["accepted"] or row["minor"]) for row in doubtful),
        "shared_targets": [
            (target, label(target), columns, mapping.combine.get(target, DEFAULT_RULE))
            for target, columns in sharers.items()
            if len(columns) > 1
        ],
        "rules": COMBINE_RULES,
        "is_last": not selectors.unconfirmed_sources(mapping.source.project)
        .exclude(pk=mapping.source_id)
        .exists(),
    }


def target_tree(mapping: Mapping) -> list[dict[str, Any]]:
    """Branches of groups of leaves, the table's own object type first."""
    if mapping.onto:
        values = selectors.sample_values(mapping.onto)
        leaves = [(name, name, ", ".join(sample[:3])) for name, sample in values.items()]
        return [{"name": mapping.onto.name, "groups": [("", leaves)]}]
    kinds = sorted(
        selectors.site_schema().object_types, key=lambda k: k.name != mapping.object_type
    )
    return [{"name": kind.name, "groups": _groups(kind)} for kind in kinds]


def _groups(kind: ObjectType) -> list[tuple[str, list[tuple[str, str, str]]]]:
    return [
        (group, [(kind.target(a), a.name, a.description) for a in attributes])
        for group, attributes in groupby(kind.attributes, lambda attribute: attribute.group)
    ]
