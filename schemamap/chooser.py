"""FLAN-T5 as a multiple-choice reader. It is scored from logits, so it cannot invent an answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase, ascii_uppercase

import numpy as np

from core.pretrained import in_batches, load
from core.progress import Progress, silent

LABELS = ascii_uppercase + ascii_lowercase
_BATCH = 8


@dataclass(frozen=True)
class Question:
    text: str
    answers: tuple[str, ...]

    @property
    def labels(self) -> list[str]:
        return list(LABELS[: len(self.answers)])

    @property
    def prompt(self) -> str:
        options = " ".join(f"({n}) {a}" for n, a in zip(self.labels, self.answers, strict=True))
        return f"{self.text}\nOptions: {options}\nAnswer:"


def quote(text: str, length: int) -> str:
    """Users' text on one line, without the marks of T5's special tokens or of our options."""
    return " ".join(text.translate(str.maketrans('<>()"', "     ")).split())[:length]


def ask(
    questions: Sequence[Question], model_name: str, progress: Progress = silent
) -> list[np.ndarray]:
    """For each question, the log-probability of each of its answers."""
    if not questions:
        return []
    import torch

    tokenizer, model = load(model_name, "AutoModelForSeq2SeqLM", progress)
    prompts = tokenizer([question.prompt for question in questions])["input_ids"]
    start = [model.config.decoder_start_token_id, tokenizer.encode("(A)")[0]]  # up to the letter

    def read(rows: Sequence[int]) -> list[tuple[int, np.ndarray]]:
        batch = tokenizer.pad({"input_ids": [prompts[row] for row in rows]}, return_tensors="pt")
        opening = torch.tensor([start] * len(rows), device=model.device)
        with torch.inference_mode():
            logits = model(
                **batch.to(model.device), decoder_input_ids=opening, use_cache=False
            ).logits
        scored = []
        for row, last in zip(rows, logits[:, -1].float().cpu(), strict=True):
            labels = [tokenizer.convert_tokens_to_ids(label) for label in questions[row].labels]
            scored.append((row, last[labels].log_softmax(0).numpy()))
        return scored

    answers: dict[int, np.ndarray] = {}
    by_length = sorted(range(len(prompts)), key=lambda row: len(prompts[row]))
    for scored in in_batches(by_length, read, _BATCH):
        answers.update(scored)
        progress(len(answers) / len(prompts), "Choosing targets")
    return [answers[row] for row in range(len(prompts))]
