import os
from dataclasses import dataclass, replace
from typing import Literal

from core.errors import InputError

CPU_MODEL = "cross-encoder/ms-marco-MiniLM-L6-v2"
GPU_MODEL = "FacebookAI/roberta-base"


@dataclass(frozen=True)
class Options:
    """The matcher's shape, and how much work it may do. The defaults suit a CPU."""

    model: str = CPU_MODEL
    soft_tokens: int = 4  # the paper's K
    encoder_layers: int = 0  # the paper's N
    positions: Literal["none", "token", "column"] = "token"
    orthogonal_weight: float = 1.0
    natural_language: bool = True
    taught_pairs: bool = True  # learn from the fast model's too, not from answers alone
    record_tokens: int = 56
    learning_rate: float = 1e-4
    batch_size: int = 16
    dropout: bool = False
    seed: int = 0
    # The budget is work, so that the machine's load does not change the result.
    training_tokens: int = 1_000_000
    training_seconds: float = 600  # for a machine too slow to spend that budget
    scored_pairs: int = 5000

    @classmethod
    def for_this_machine(cls) -> "Options":
        """The defaults for its device, with the operator's MATCHDESK_MATCHER_* settings."""
        from core.pretrained import device

        options = GPU_OPTIONS if device().type == "cuda" else cls()
        if (model := os.environ.get("MATCHDESK_MATCHER_MODEL") or options.model) != options.model:
            options = replace(options, model=model, learning_rate=CAUTIOUS_LEARNING_RATE)
        return replace(
            options,
            training_tokens=int(setting("MATCHER_TOKENS", options.training_tokens)),
            training_seconds=setting("MATCHER_SECONDS", options.training_seconds),
        )


CAUTIOUS_LEARNING_RATE = 3e-5  # base-sized models diverge at the small model's rate
GPU_OPTIONS = Options(
    model=GPU_MODEL,
    record_tokens=128,
    learning_rate=2e-5,
    batch_size=24,
    dropout=True,
    training_tokens=3_000_000,
    scored_pairs=200_000,
)


def setting(name: str, default: float) -> float:
    text = os.environ.get(f"MATCHDESK_{name}")
    if not text:
        return default
    if not text.replace(".", "", 1).isdecimal():
        raise InputError(f"MATCHDESK_{name} must be a plain number, not {text!r}.")
    return float(text)
