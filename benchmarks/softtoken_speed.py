"""CPU time of the soft-token matcher, against a plain loop over the same model and labels.

    python -m benchmarks.softtoken_speed SET [--priors FOLDER] [--option NAME=JSON]...

The plain loop is float32, pads each shuffled batch to its longest prompt, tunes the word
embeddings too, and scores the whole vocabulary. Both loops get the same number of tokens.
"""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import Any
from unittest.mock import patch

import numpy as np
import torch
from torch import nn

from benchmarks.softtoken import Trial, arguments, options_from
from matching.softtoken import matcher as matcher_module
from matching.softtoken import training
from matching.softtoken.calibration import f1_alone
from matching.softtoken.network import LABEL_WORDS, Network
from matching.softtoken.passages import token_ids


class WholeVocabulary(nn.Module):
    def __init__(self, head: nn.Linear, tokenizer: Any) -> None:
        super().__init__()
        self.head, self.bias = head, head.bias
        self.words = [token_ids(tokenizer, " " + word) for word in LABEL_WORDS]

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        scores = self.head(states)[..., [token for word in self.words for token in word]]
        parts = scores.split([len(word) for word in self.words], dim=-1)
        return torch.stack([part.mean(dim=-1) for part in parts], dim=-1)


class PlainNetwork(Network):
    def __init__(self, language_model: Any, *rest: Any) -> None:
        super().__init__(language_model, *rest)
        language_model.requires_grad_(True).set_attn_implementation("sdpa")

    def _keep_label_words(self, tokenizer: Any) -> None:
        head = WholeVocabulary(self.language_model.get_output_embeddings(), tokenizer)
        self.language_model.set_output_embeddings(head)


def shuffled(prompts: Sequence[object], size: int) -> Iterator[np.ndarray]:
    order = np.random.default_rng(len(prompts)).permutation(len(prompts))
    return (order[start : start + size] for start in range(0, len(order), size))


def main() -> None:
    args = arguments(__doc__).parse_args()
    trial = Trial.prepare(args.sets[0], args.priors, args.on)
    plain = [
        patch.object(matcher_module, "fast_dtype", lambda: torch.float32),
        patch.object(matcher_module, "Network", PlainNetwork),
        patch.object(matcher_module, "by_length", shuffled),
        patch.object(training, "by_length", shuffled),
    ]
    print("loop       F1  CPU s training  scoring")
    for name, patches in (("ours", []), ("plain", plain)):
        with ExitStack() as stack:
            for change in patches:
                stack.enter_context(change)
            started = time.process_time()
            matcher, held_out = trial.cascade.train(options_from(args.option))
            trained = time.process_time()
            judged = matcher.score(trial.cascade.records, trial.judged)
            seconds = f"{trained - started:16.0f}{time.process_time() - trained:9.0f}"
        print(f"{name:<8}{100 * f1_alone(held_out, judged):5.1f}{seconds}", flush=True)


if __name__ == "__main__":
    main()
