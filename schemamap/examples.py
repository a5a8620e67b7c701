"""Decisions that stewards made about headers, and the file that carries them."""

import json
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from dataclasses import asdict, dataclass
from pathlib import Path

from core.errors import InputError
from schemamap.files import read_json
from schemamap.validators import SHAPES, shapes_agree
from schemamap.words import header_key

FORMAT_VERSION = 1
MAX_TEXT_LENGTH = 1000


@dataclass(frozen=True)
class Example:
    header: str
    target: str | None  # None is the decision that nothing fits
    object_type: str = ""  # of the table that it was in; "" when mapped onto another table
    shape: str = ""


class Memory:
    """Finds the decisions about a header. Of examples that disagree, the later one wins."""

    def __init__(self, examples: Iterable[Example], targets: Collection[str]) -> None:
        self._by_header: dict[str, list[Example]] = {}
        for example in examples:
            if example.target is None or example.target in targets:
                self._by_header.setdefault(header_key(example.header), []).append(example)

    def recall(self, spellings: Sequence[str], shape: str, object_type: str) -> Example | None:
        for spelling in spellings:
            for example in reversed(self._by_header.get(header_key(spelling), [])):
                if example.object_type == object_type and shapes_agree(example.shape, shape):
                    return example
        return None

    def familiar_type(self, headers: Sequence[str]) -> str | None:
        """The object type under which most of these headers were decided, if there is one."""
        votes = Counter(
            kind
            for header in headers
            for kind in dict.fromkeys(
                example.object_type for example in self._by_header.get(header_key(header), [])[::-1]
            )
        )
        return next((k for k, count in votes.most_common(1) if count > 0.8 * len(headers)), None)


def dump_examples(examples: Iterable[Example]) -> str:
    document = {"format": FORMAT_VERSION, "examples": [asdict(example) for example in examples]}
    return json.dumps(document, ensure_ascii=False, indent=1)


def read_examples(path: Path | str) -> list[Example]:
    path = Path(path)
    document = read_json(path)
    if not isinstance(document, dict) or not isinstance(document.get("examples"), list):
        raise InputError(f"{path.name} is not an exported example store.")
    if document.get("format") != FORMAT_VERSION:
        raise InputError(f"{path.name} is in a format that this release of Matchdesk cannot read.")
    examples = []
    for number, entry in enumerate(document["examples"], 1):
        try:
            example = Example(**entry)
        except TypeError:
            example = Example("", None)
        texts = (example.header, example.target or "", example.object_type)
        if not (example.header and all(map(_is_text, texts)) and example.shape in ("", *SHAPES)):
            raise InputError(f"Example {number} of {path.name} is not a header with its target.")
        examples.append(example)
    return examples


def _is_text(value: object) -> bool:
    return isinstance(value, str) and len(value) <= MAX_TEXT_LENGTH and "\0" not in value
