"""Rebuild the value-category head: python -m schemamap.training.categories"""

import numpy as np
import torch
from safetensors.numpy import save_file

from schemamap.categories import CATEGORIES, HEAD_FILE, describe
from schemamap.training.values import Generator

SAMPLES_PER_CATEGORY = 300
EPOCHS = 25
BATCH = 128


def train(features: np.ndarray, labels: np.ndarray) -> dict[str, np.ndarray]:
    torch.manual_seed(0)
    inputs, targets = torch.from_numpy(features), torch.eye(len(CATEGORIES))[labels]
    head = torch.nn.Sequential(
        torch.nn.Linear(inputs.shape[1], 192),
        torch.nn.ReLU(),
        torch.nn.Dropout(0.3),
        torch.nn.Linear(192, len(CATEGORIES)),
    )
    optimizer = torch.optim.AdamW(head.parameters(), 2e-3, weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.CosineAnnealingLR(optimizer, EPOCHS)
    for _ in range(EPOCHS):
        for rows in torch.randperm(len(inputs)).split(BATCH):
            # Mixup, as in the paper: a column may hold values of two categories.
            others = rows[torch.randperm(len(rows))]
            share = torch.rand(len(rows), 1) ** 4 / 2
            mixed = torch.nn.functional.dropout(inputs[rows].lerp(inputs[others], share), 0.15)
            wanted = targets[rows].lerp(targets[others], share)
            loss = torch.nn.functional.cross_entropy(head(mixed), wanted)
            optimizer.zero_grad()
            loss.backward()
            optimizer.step()
        schedule.step()
    return {name: tensor.half().numpy() for name, tensor in head.state_dict().items()}


def main() -> None:
    generator = Generator(seed=0)
    labels = np.repeat(np.arange(len(CATEGORIES)), SAMPLES_PER_CATEGORY)
    features = describe([generator.sample(CATEGORIES[label]) for label in labels])
    save_file(train(features, labels), HEAD_FILE, metadata={"format": "1"})


if __name__ == "__main__":
    main()
