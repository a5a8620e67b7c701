"""Sentence embeddings. Importing this module does not import torch."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from core.pretrained import in_batches, load
from core.progress import Progress, silent


def embed(
    texts: Sequence[str], model_name: str, max_tokens: int = 64, progress: Progress = silent
) -> np.ndarray:
    """One float32 row of unit length per text: the mean of its token vectors."""
    import torch

    tokenizer, model = load(model_name, progress=progress)
    vectors = np.empty((len(texts), model.config.hidden_size), np.float32)
    if not texts:
        return vectors
    tokens = tokenizer(list(texts), truncation=True, max_length=max_tokens)["input_ids"]

    def encode(rows: Sequence[int]) -> tuple[Sequence[int], Any]:
        batch = tokenizer.pad({"input_ids": [tokens[row] for row in rows]}, return_tensors="pt")
        batch = batch.to(model.device)
        with torch.inference_mode():
            states = model(**batch).last_hidden_state.float()
        summed = (states * batch["attention_mask"].unsqueeze(-1)).sum(1)
        return rows, torch.nn.functional.normalize(summed, dim=1).cpu().numpy()

    by_length = sorted(range(len(texts)), key=lambda row: len(tokens[row]))
    done = 0
    for rows, encoded in in_batches(by_length, encode, 64):
        vectors[list(rows)] = encoded
        done += len(rows)
        progress(done / len(texts), "Embedding")
    return vectors
