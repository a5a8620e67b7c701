"""Double-RAG: how well a header fits each option of an object type, and each option's examples."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
from scipy import linalg

from schemamap.catalog import Option
from schemamap.decision import Evidence
from schemamap.headers import Headers, abbreviations, lexicon, meaning_of

_RIDGE = 0.5


class Retriever:
    """Nearest neighbours, and a kernel ridge regression that learns which words tell options apart.

    The regression has a closed form, so a new object type or example needs no training run.
    """

    def __init__(self, options: Sequence[Option]) -> None:
        self.options = options
        sizes = [len(option.headers) for option in options]
        self._starts = np.cumsum([0, *sizes[:-1]])
        self._examples = Headers.encode([h for option in options for h in option.headers])
        kernel = _kernel(self._examples.similarities(self._examples))
        kernel[np.diag_indices_from(kernel)] += _RIDGE
        labels = np.repeat(np.eye(len(options), dtype=np.float32), sizes, axis=0)
        self._coefficients = linalg.cho_solve(linalg.cho_factor(kernel, overwrite_a=True), labels)
        self._vocabularies = [
            {word for phrase in phrases for word in phrase.split()}
            for phrases in np.split(np.array(self._examples.phrases), self._starts[1:])
        ]
        self._definitions = meaning_of([_definition(option) for option in options])

    def evidence(self, headers: Headers) -> Evidence:
        similarities = headers.similarities(self._examples)
        similarities["abbreviation"] = abbreviations(headers.texts, self._examples.texts)
        nearest = {
            name: np.maximum.reduceat(cosine, self._starts, axis=1)
            for name, cosine in similarities.items()
        }
        regression = _kernel(similarities) @ self._coefficients
        words = [set(phrase.split()) for phrase in headers.phrases]
        return nearest | {
            "regression": regression,
            "log_regression": np.log(regression.clip(0) + 0.1),
            "covered": np.array([[len(w & v) / len(w) for v in self._vocabularies] for w in words]),
            "name": similarities["meaning"][:, self._starts],
            "definition": headers.meaning @ self._definitions.T,
        }

    def best_examples(self, meaning: np.ndarray, option: Option, count: int) -> list[str]:
        start = self._starts[self.options.index(option)]
        rows = slice(start + 1, start + len(option.headers))  # the first is its own name
        order = np.argsort(-self._examples.meaning[rows] @ meaning, kind="stable")
        phrases = self._examples.phrases[rows]
        return list(dict.fromkeys(phrases[row] for row in order[: 3 * count]))[:count]


@lru_cache(32)
def retriever_for(options: tuple[Option, ...]) -> Retriever:
    return Retriever(options)


def _kernel(similarities: dict[str, np.ndarray]) -> np.ndarray:
    meaning = np.exp(2 * (similarities["meaning"] - 1))
    return 0.4 * meaning + 0.3 * similarities["words"] + 0.3 * similarities["spelling"]


def _definition(option: Option) -> str:
    if option.attribute is None:
        return option.kind.description or option.kind.name
    name = lexicon().phrase(f"{option.kind.name} {option.attribute.path}")
    return f"{name}: {option.attribute.description}"
