"""The soft-token matcher: pairs of record keys in, log odds of a match out."""

import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path

import numpy as np
import polars as pl
import torch
from safetensors.torch import load_file, save_file

from core.errors import InputError
from core.pretrained import device, fast_dtype, in_batches, load_fresh
from core.progress import Progress, silent
from matching.softtoken.network import Network, Output
from matching.softtoken.options import Options
from matching.softtoken.passages import read_passage
from matching.softtoken.prompts import Prompt, Prompter, by_length, collate
from matching.softtoken.records import Records
from matching.softtoken.templates import sentence, tagged

FORMAT = 1
SCORING_BATCH = 32
PAIRS_AT_ONCE = 1024


class Matcher:
    def __init__(
        self,
        options: Options,
        templates: Mapping[str, str] | None = None,
        progress: Progress = silent,
    ) -> None:
        """`templates` holds a template for each source that has one, by the source's name."""
        self.options, self.templates = options, dict(templates or {})
        torch.manual_seed(options.seed)
        self.tokenizer, model = load_fresh(options.model, "AutoModelForMaskedLM", progress)
        self.network = Network(model, self.tokenizer, options).to(device()).eval()
        self.prompter = Prompter(self.tokenizer, options.soft_tokens, options.record_tokens)

    def prompts(self, records: Records, pairs: pl.DataFrame) -> list[Prompt]:
        passages = {}
        for key, (source, cells) in records.fetch([*pairs["left"], *pairs["right"]]).items():
            record = {**cells, **records.added(key)}
            if self.options.natural_language:
                clauses = sentence(record, self.templates.get(source, ""))
            else:
                clauses = tagged(record)
            passages[key] = read_passage(clauses, self.tokenizer, records.rarity)
        keys = pairs.select("left", "right").iter_rows()
        return [self.prompter.prompt(passages[left], passages[right]) for left, right in keys]

    def run(self, prompts: Sequence[Prompt]) -> Output:
        mixed = fast_dtype() == torch.bfloat16
        with torch.autocast(device().type, torch.bfloat16, enabled=mixed):
            return self.network(collate(prompts, device()))

    def judge(self, prompts: Sequence[Prompt]) -> np.ndarray:
        logits = np.zeros(len(prompts))
        for positions, output in self._infer(prompts):
            logits[positions] = output.logits.cpu().numpy()
        return logits

    def score(
        self, records: Records, pairs: pl.DataFrame, progress: Progress = silent
    ) -> pl.DataFrame:
        """`pairs` with a `logit` column. The logits are raw: blend.Calibration scales them."""
        logits = [np.zeros(0)]
        for start in range(0, pairs.height, PAIRS_AT_ONCE):
            progress(start / pairs.height, "Scoring doubtful pairs")
            logits.append(self.judge(self.prompts(records, pairs.slice(start, PAIRS_AT_ONCE))))
        return pairs.with_columns(logit=np.concatenate(logits))

    def attended(self, records: Records, pairs: pl.DataFrame, count: int = 4) -> list[list[str]]:
        """For each pair, the words of each record that its soft tokens attended to most."""
        prompts = self.prompts(records, pairs)
        words: list[list[str]] = [[] for _ in prompts]
        for positions, output in self._infer(prompts):
            for position, attention in zip(positions, output.attention.cpu().numpy(), strict=True):
                words[position] = prompts[position].strongest_words(attention, count)
        return words

    def _infer(self, prompts: Sequence[Prompt]) -> Iterator[tuple[list[int], Output]]:
        @torch.no_grad()
        def step(positions: Sequence[int]) -> tuple[list[int], Output]:
            return list(positions), self.run([prompts[position] for position in positions])

        self.network.eval()
        order = [int(at) for batch in by_length(prompts, SCORING_BATCH) for at in batch]
        return in_batches(order, step, SCORING_BATCH)

    def weights(self) -> dict[str, torch.Tensor]:
        """A copy of what training changes. The rest comes from the pretrained model."""
        parameters = self.network.named_parameters()
        return {name: p.detach().cpu().clone() for name, p in parameters if p.requires_grad}

    def restore(self, weights: Mapping[str, torch.Tensor]) -> None:
        self.network.load_state_dict(weights, strict=False)

    def save(self, folder: Path) -> None:
        folder.mkdir(parents=True, exist_ok=True)
        save_file(self.weights(), folder / "weights.safetensors")
        about = {"format": FORMAT, "options": asdict(self.options), "templates": self.templates}
        (folder / "matcher.json").write_text(json.dumps(about))

    @classmethod
    def load(cls, folder: Path) -> "Matcher":
        about = json.loads((folder / "matcher.json").read_text())
        if about["format"] > FORMAT:
            raise InputError("This model was saved by a newer release of Matchdesk.")
        matcher = cls(Options(**about["options"]), about["templates"])
        matcher.restore(load_file(folder / "weights.safetensors"))
        return matcher
