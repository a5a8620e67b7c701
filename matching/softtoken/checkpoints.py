"""All that training needs in order to go on after a restart, in one safetensors file."""

import json
import math
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

import numpy as np
import torch
from safetensors import safe_open
from safetensors.torch import save_file

from matching.softtoken.matcher import Matcher


class Checkpoints(Protocol):
    def latest(self) -> Path | None: ...

    def writing(self) -> AbstractContextManager[Path]:
        """A path for the next file, which becomes the latest only once it is whole."""


@dataclass
class State:
    errors: np.ndarray  # how far off each example was when it was last seen
    epoch: int = 0
    share: float = 0  # of the budget
    best_loss: float = math.inf
    best: dict[str, torch.Tensor] = field(default_factory=dict)
    best_logits: np.ndarray = field(default_factory=lambda: np.zeros(0))


def write_checkpoint(
    path: Path, fingerprint: str, matcher: Matcher, optimiser: torch.optim.Optimizer, state: State
) -> None:
    groups = {
        "latest": matcher.weights(),
        "best": state.best,
        "state": {"errors": torch.tensor(state.errors), "logits": torch.tensor(state.best_logits)},
        **optimiser.state_dict()["state"],  # by each parameter's number
    }
    tensors = {
        f"{group}/{name}": tensor.cpu()
        for group, members in groups.items()
        for name, tensor in members.items()
    }
    position = json.dumps([state.epoch, state.share, state.best_loss])
    save_file(tensors, path, {"fingerprint": fingerprint, "position": position})


def read_checkpoint(
    path: Path | None, fingerprint: str, matcher: Matcher, optimiser: torch.optim.Optimizer
) -> State | None:
    """Restore the matcher and optimiser, if the file is from this very training."""
    if path is None:
        return None
    groups: dict[str, dict[str, torch.Tensor]] = {}
    with safe_open(path, "pt") as file:
        about = file.metadata()
        if about["fingerprint"] != fingerprint:
            return None
        for key in file.keys():  # noqa: SIM118 (not a dict)
            group, name = key.split("/")
            groups.setdefault(group, {})[name] = file.get_tensor(key)
    matcher.restore(groups["latest"])
    moments = {int(number): group for number, group in groups.items() if number.isdigit()}
    optimiser.load_state_dict(optimiser.state_dict() | {"state": moments})
    epoch, share, best_loss = json.loads(about["position"])
    errors, logits = (groups["state"][name].numpy() for name in ("errors", "logits"))
    return State(errors, epoch, share, best_loss, groups["best"], logits)
