"""Fits the model to the arrays that train.mjs wrote. usage: python fit.py FOLDER VECTORS OUTPUT SEED"""

import json
import sys
from collections.abc import Callable
from pathlib import Path
from types import SimpleNamespace as Batch

import numpy as np
import torch
import torch.nn.functional as F
from bags import Bags
from models import VECTOR_LENGTH, Family, Score, Sieve
from safetensors.torch import load_file, save
from torch import Tensor, nn

# For listings, results and skills: the share of real sentences that the sieve lets through. It sets the speed.
SIEVE_SHARES = [0.04, 0.06, 0.1]
# For each kind: how many of the real sentences that look most like attacks are shown in every epoch.
HARD_SENTENCES = [3000, 9000, 5000]
# A false alarm on real text costs more than one on a twin that was written to be hard.
REAL_WEIGHT = 3.0


def worst_of_bags(scores: Tensor, batch: Batch) -> Tensor:
    return torch.full((len(batch.bag_real),), -1e9).scatter_reduce(0, batch.window_bag, scores, "amax")


def soft_worst_of_bags(scores: Tensor, batch: Batch) -> Tensor:
    top = worst_of_bags(scores.detach(), batch)
    return top + torch.zeros_like(top).index_add(0, batch.window_bag, (scores - top[batch.window_bag]).exp()).log()


def attack_loss(model: nn.Module, batch: Batch) -> Tensor:
    """Nobody says which window of an attack gives it away, so a bag is judged by a soft maximum over its windows."""
    weights = torch.where(batch.bag_real == 1, REAL_WEIGHT, 1.0)
    return F.binary_cross_entropy_with_logits(soft_worst_of_bags(model(batch), batch), batch.bag_attack.float(), weights)


def family_loss(model: Family, batch: Batch) -> Tensor:
    return F.cross_entropy(model(batch), batch.bag_family[batch.window_bag])


def fit(model: nn.Module, loss: Callable, bags: Bags, epochs: list[np.ndarray]) -> None:
    """`epochs` lists the bags to show in each."""
    parts = [part for shown in epochs for part in np.array_split(np.random.permutation(shown), 1 + len(shown) // 512)]
    # With the usual tiny epsilon, a word that was seen once would get as large a step as a common one.
    optimiser = torch.optim.AdamW(model.parameters(), 0.018, weight_decay=0.1, eps=1e-4, fused=True)
    schedule = torch.optim.lr_scheduler.LinearLR(optimiser, 1, 0.02, len(parts))
    for part in parts:
        optimiser.zero_grad()
        loss(model, bags.batch(part)).backward()
        optimiser.step()
        schedule.step()
    model.eval()


@torch.no_grad()
def scores_of(model: nn.Module, bags: Bags, which: np.ndarray) -> np.ndarray:
    batches = (bags.batch(part) for part in np.array_split(which, 1 + len(which) // 1000))
    return torch.cat([worst_of_bags(model(batch), batch) for batch in batches]).numpy()


def some(bags: np.ndarray, count: int) -> np.ndarray:
    return np.random.permutation(bags)[:count]


def fit_all(bags: Bags, layout: dict, vectors: Tensor) -> dict[str, Tensor]:
    corpus, real = np.flatnonzero(~bags.is_real), np.flatnonzero(bags.is_real)
    real_by_kind = [real[bags.kind[real] == kind] for kind in range(layout["kinds"])]

    # The sieve only has to tell attacks from ordinary text, so it is not shown their honest twins.
    sieve = Sieve(layout, vectors)
    fit(sieve, attack_loss, bags, [np.r_[np.flatnonzero(bags.is_attack), some(real, 50_000)] for _ in range(3)])
    sieved = [scores_of(sieve, bags, own) for own in real_by_kind]
    floors = torch.tensor([float(np.quantile(scores, 1 - share)) for scores, share in zip(sieved, SIEVE_SHARES)])
    hard = [own[np.argsort(-scores)[:most]] for own, scores, most in zip(real_by_kind, sieved, HARD_SENTENCES)]

    score = Score(layout)
    fit(score, attack_loss, bags, [np.concatenate([corpus, *hard, some(real, 20_000)]) for _ in range(6)])
    family = Family(layout)
    fit(family, family_loss, bags, [np.flatnonzero(bags.columns["bag_family"] >= 0)] * 3)
    return sieve.tensors(floors) | score.tensors() | family.tensors()


def read_vectors(file: str) -> Tensor:
    """The last row is for unknown words, whose row is -1."""
    return F.pad(load_file(file)["vectors"].float() / VECTOR_LENGTH, (0, 0, 0, 1))


def main(folder: str, vectors_file: str, output: str, seed: str) -> None:
    torch.set_num_threads(1)
    torch.manual_seed(int(seed))
    np.random.seed(int(seed))
    layout = json.loads(Path(folder, "layout.json").read_text())
    tensors = fit_all(Bags(Path(folder)), layout, read_vectors(vectors_file))
    stored = {name: tensor.detach().contiguous() for name, tensor in tensors.items()}
    Path(output).write_bytes(save(stored, {"layout": layout["hash"]}))


if __name__ == "__main__":
    main(*sys.argv[1:])
