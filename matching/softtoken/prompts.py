"""The paper's prompt, "A the keyword is [S]… is [MASK] to B the keyword is [S]…", in batches."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch

from matching.softtoken.passages import Passage, Token, token_ids

RECORD, SOFT, MASK = 1, 2, 3  # a position's role; 0 is any other word of the prompt


class Prompt(NamedTuple):
    rows: np.ndarray  # a row for each of Batch's fields, a column for each position
    words: list[str]

    @property
    def length(self) -> int:
        return len(self.words)

    def strongest_words(self, attention: np.ndarray, count: int) -> list[str]:
        """Up to `count` words from each record, among those with more than an even share."""
        batch = Batch(*self.rows)
        words = []
        for side in (0, 1):
            own = np.flatnonzero((batch.sides == side) & (batch.roles == RECORD))
            ranked = own[np.argsort(-attention[own])]
            strong = (self.words[at] for at in ranked if attention[at] > 1 / len(own))
            words += list(dict.fromkeys(filter(None, strong)))[:count]
        return words


class Batch(NamedTuple):
    ids: torch.Tensor
    clauses: torch.Tensor
    roles: torch.Tensor
    sides: torch.Tensor
    present: torch.Tensor


class Prompter:
    def __init__(self, tokenizer: Any, soft_tokens: int, record_tokens: int) -> None:
        def words(text: str) -> list[tuple[Token, int]]:
            return [(Token(token), 0) for token in token_ids(tokenizer, text)]

        self.record_tokens = record_tokens
        soft = [(Token(tokenizer.unk_token_id), SOFT)] * soft_tokens
        keywords = [*words(" the keyword is"), *soft] if soft else []
        mask, separator = (Token(tokenizer.mask_token_id), MASK), (Token(tokenizer.sep_token_id), 0)
        self.opening = [(Token(tokenizer.cls_token_id), 0)]
        self.middle = [*keywords, *words(" is"), mask, *words(" to"), separator]
        self.closing = [*keywords, separator]

    def prompt(self, left: Passage, right: Passage) -> Prompt:
        first, second = (
            [(token, RECORD) for token in own.beside(other, self.record_tokens)]
            for own, other in ((left, right), (right, left))
        )
        sides = [*self.opening, *first, *self.middle], [*second, *self.closing]
        rows = [
            (token.id, token.clause, role, side, 1)
            for side, tokens in enumerate(sides)
            for token, role in tokens
        ]
        words = [token.word for tokens in sides for token, _ in tokens]
        return Prompt(np.array(rows, dtype=np.int32).T, words)


def collate(prompts: Sequence[Prompt], device: torch.device) -> Batch:
    # Few distinct shapes keep the processor's compiled kernels in their cache.
    width = -(-max(prompt.length for prompt in prompts) // 8) * 8
    rows = np.zeros((len(Batch._fields), len(prompts), width), dtype=np.int64)
    for number, prompt in enumerate(prompts):
        rows[:, number, : prompt.length] = prompt.rows
    return Batch(*torch.from_numpy(rows).to(device))


def by_length(prompts: Sequence[Prompt], size: int) -> Iterator[np.ndarray]:
    """Batches of positions in `prompts`, of like length, so that little is padding."""
    order = np.argsort([prompt.length for prompt in prompts], kind="stable")
    for start in range(0, len(order), size):
        yield order[start : start + size]
