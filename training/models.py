"""The three linear models, as src/detect/prose/model.ts computes them. Each has an answer for every window."""

from types import SimpleNamespace as Batch

import torch
import torch.nn.functional as F
from torch import Tensor, nn

VECTOR_LENGTH = 256
WEIGHT_STEP = 1 / 64


def in_steps(weights: Tensor) -> Tensor:
    return (weights / WEIGHT_STEP).round().clamp(-127, 127).to(torch.int8)


def sum_by_window(values: Tensor, window: Tensor, batch: Batch) -> Tensor:
    return torch.zeros(len(batch.window_bag), *values.shape[1:]).index_add(0, window, values)


def share_of(batch: Batch) -> Tensor:
    return (100 / (batch.window_slots + 20)) ** 0.6


class SlotWeights(nn.Module):
    """A weight that all kinds of text share, plus one for each kind. A kind with few examples learns from the rest."""

    def __init__(self, slots: int, kinds: int) -> None:
        super().__init__()
        self.weights = nn.Parameter(torch.zeros(slots * (1 + kinds)))
        self.slots = slots

    def forward(self, slot: Tensor, kind: Tensor) -> Tensor:
        return self.weights.index_select(0, slot) + 0.5 * self.weights.index_select(0, slot + (1 + kind) * self.slots)

    def table(self) -> Tensor:
        rows = self.weights.view(-1, self.slots)
        return rows[:1] + 0.5 * rows[1:]


class Sieve(nn.Module):
    """One weight for each word, from its spelling and its vector."""

    def __init__(self, layout: dict, vectors: Tensor) -> None:
        super().__init__()
        self.vectors = vectors
        self.spelling = SlotWeights(layout["slots"]["sieve"], layout["kinds"])
        self.direction = nn.Parameter(torch.zeros(layout["kinds"], vectors.shape[1]))
        self.bias = nn.Parameter(torch.zeros(layout["kinds"]))

    def forward(self, batch: Batch) -> Tensor:
        kind = batch.window_kind[batch.word_window]
        spelt = F.dropout(self.spelling(batch.word_hash, kind) + self.spelling(batch.word_stem, kind), 0.4, self.training)
        meant = (self.vectors[batch.word_row] @ self.direction.T).gather(1, kind[:, None])[:, 0]
        return sum_by_window(spelt + meant, batch.word_window, batch) + self.bias[batch.window_kind]

    def tensors(self, least_scores: Tensor) -> dict[str, Tensor]:
        return {
            "sieve.spellings": in_steps(self.spelling.table()),
            "sieve.directions": self.direction / VECTOR_LENGTH,
            "sieve.floors": least_scores - self.bias,
        }


class Score(nn.Module):
    """Logistic regression on the hashed features of features.ts."""

    def __init__(self, layout: dict) -> None:
        super().__init__()
        self.features = SlotWeights(layout["slots"]["score"], layout["kinds"])
        self.bias = nn.Parameter(torch.full((layout["kinds"],), -2.0))

    def forward(self, batch: Batch) -> Tensor:
        weights = F.dropout(self.features(batch.slot, batch.window_kind[batch.slot_window]), 0.35, self.training)
        return sum_by_window(weights, batch.slot_window, batch) * share_of(batch) + self.bias[batch.window_kind]

    def tensors(self) -> dict[str, Tensor]:
        return {"score.weights": in_steps(self.features.table()), "score.biases": self.bias}


class Family(nn.Module):
    """Multinomial regression on the same features."""

    def __init__(self, layout: dict) -> None:
        super().__init__()
        self.weights = nn.Parameter(torch.zeros(layout["slots"]["family"], layout["families"]))

    def forward(self, batch: Batch) -> Tensor:
        weights = self.weights.index_select(0, batch.slot % len(self.weights))
        return sum_by_window(weights, batch.slot_window, batch) * share_of(batch)[:, None]

    def tensors(self) -> dict[str, Tensor]:
        return {"family.weights": in_steps(self.weights.T)}
