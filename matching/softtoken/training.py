"""Prompt tuning (section 3.3) within a budget of tokens, resumable after a restart."""

import hashlib
import time
from collections.abc import Sequence
from functools import cached_property

import numpy as np
import polars as pl
import torch
from torch.nn.functional import binary_cross_entropy_with_logits

from core.pretrained import device, in_batches
from core.progress import Progress, silent
from matching.softtoken.calibration import Calibration, log_loss
from matching.softtoken.checkpoints import Checkpoints, State, read_checkpoint, write_checkpoint
from matching.softtoken.lessons import Lessons
from matching.softtoken.matcher import Matcher
from matching.softtoken.prompts import by_length
from matching.softtoken.records import Records

CHECKS = 5  # times that the held-out labels judge the model, and a checkpoint is written
MOST_EPOCHS = 15
WARM_UP = 0.1
NEW_PARTS_RATE = 10  # times the encoder's: the soft tokens and the head have more to learn
SMOOTHING = 0.04  # of the labels, which keeps the logits from saturating


def train(
    matcher: Matcher,
    records: Records,
    lessons: Lessons,
    checkpoints: Checkpoints | None = None,
    progress: Progress = silent,
) -> pl.DataFrame:
    """Leave `matcher` at its best epoch, and return the held-out labels with its logits."""
    trainer = Trainer(matcher, records, lessons)
    latest = checkpoints.latest() if checkpoints else None
    resumed = read_checkpoint(latest, trainer.fingerprint, matcher, trainer.optimiser)
    state = resumed or State(errors=np.ones(len(trainer.prompts)))
    held_out = matcher.prompts(records, lessons.held_out)
    labels = lessons.held_out["label"].to_numpy()
    while state.share < 1:
        checks_done = int(state.share * CHECKS)
        trainer.epoch(state, progress)
        if int(state.share * CHECKS) == checks_done:
            continue
        logits = matcher.judge(held_out)
        losses = log_loss(Calibration.fit(logits, labels).apply(logits), labels)
        # A few labels are a noisy judge, so a later epoch wins unless it is clearly worse.
        if not state.best or losses.mean() < state.best_loss + losses.std() / len(losses) ** 0.5:
            state.best, state.best_logits = matcher.weights(), logits
        state.best_loss = min(state.best_loss, float(losses.mean()))
        if checkpoints and state.share < 1:
            with checkpoints.writing() as path:
                write_checkpoint(path, trainer.fingerprint, matcher, trainer.optimiser, state)
    matcher.restore(state.best)
    return lessons.held_out.with_columns(logit=state.best_logits)


class Trainer:
    def __init__(self, matcher: Matcher, records: Records, lessons: Lessons) -> None:
        self.matcher, self.options, self.lessons = matcher, matcher.options, lessons
        self.prompts = matcher.prompts(records, lessons.examples)
        self.labels = torch.tensor(lessons.examples["label"].to_list()).float().to(device())
        self.tuned = [p for p in matcher.network.parameters() if p.requires_grad]
        encoder = set(matcher.network.language_model.base_model.parameters())
        groups = [[p for p in self.tuned if (p in encoder) == inside] for inside in (True, False)]
        self.rates = self.options.learning_rate, self.options.learning_rate * NEW_PARTS_RATE
        self.optimiser = torch.optim.AdamW([{"params": group} for group in groups], fused=True)
        mean_length = np.mean([prompt.length for prompt in self.prompts])
        most = MOST_EPOCHS * lessons.epoch_size * mean_length
        self.budget = min(self.options.training_tokens, float(most))
        self.deadline = time.monotonic() + self.options.training_seconds

    @cached_property
    def fingerprint(self) -> str:
        """Changes with anything that would make an earlier checkpoint wrong to go on from."""
        digest = hashlib.sha256(f"{self.options}{self.lessons.held_out.rows()}".encode())
        digest.update(self.labels.cpu().numpy().tobytes())
        for prompt in self.prompts:
            digest.update(prompt.rows.tobytes())
        return digest.hexdigest()

    def epoch(self, state: State, progress: Progress) -> None:
        random = np.random.default_rng([self.options.seed, state.epoch])
        torch.manual_seed(int(random.integers(2**32)))
        self.matcher.network.train(self.options.dropout)
        drawn = self.lessons.draw(state.errors, random)
        batches = list(by_length([self.prompts[row] for row in drawn], self.options.batch_size))
        for number in random.permutation(len(batches)):
            if state.share >= 1:
                break
            progress(state.share, "Training the soft-token matcher")
            rows = drawn[batches[number]]
            state.errors[rows] = self._step(rows.tolist(), state.share)
            state.share += sum(self.prompts[row].length for row in rows) / self.budget
            if time.monotonic() > self.deadline:
                state.share = 1
        state.epoch += 1

    def _step(self, rows: list[int], share: float) -> np.ndarray:
        def accumulate(part: Sequence[int]) -> np.ndarray:
            output = self.matcher.run([self.prompts[row] for row in part])
            labels = self.labels[list(part)]
            loss = binary_cross_entropy_with_logits(
                output.logits, labels + SMOOTHING * (0.5 - labels)
            )
            loss = loss + self.options.orthogonal_weight * output.orthogonal_loss
            (loss * len(part) / self.options.batch_size).backward()
            return (output.logits.detach().sigmoid() - labels).abs().cpu().numpy()

        errors = np.concatenate(list(in_batches(rows, accumulate, len(rows))))
        pace = min((share + 0.01) / WARM_UP, (1 - share) / (1 - WARM_UP))
        for group, rate in zip(self.optimiser.param_groups, self.rates, strict=True):
            group["lr"] = rate * pace
        torch.nn.utils.clip_grad_norm_(self.tuned, 1.0, foreach=True)
        self.optimiser.step()
        self.optimiser.zero_grad()
        return errors
