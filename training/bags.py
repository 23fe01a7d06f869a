"""The arrays that bags.mjs writes, and batches of them."""

from pathlib import Path
from types import SimpleNamespace

import numpy as np
import torch


def starts_of(counts: np.ndarray) -> np.ndarray:
    return np.cumsum(counts) - counts


class Bags:
    def __init__(self, folder: Path) -> None:
        self.columns = {file.stem: np.fromfile(file, np.int32) for file in folder.glob("*.int32")}
        self.starts = {name: starts_of(column) for name, column in self.columns.items() if name.endswith("s")}
        self.is_attack = self.columns["bag_attack"] == 1
        self.is_real = self.columns["bag_real"] == 1
        self.kind = self.columns["bag_kind"]

    def members(self, column: str, owners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For a column such as "bag_windows": the windows of these bags, and how many each bag has."""
        counts = self.columns[column][owners]
        return np.repeat(self.starts[column][owners] - starts_of(counts), counts) + np.arange(counts.sum()), counts

    def batch(self, bags: np.ndarray) -> SimpleNamespace:
        windows, bag_windows = self.members("bag_windows", bags)
        words, window_words = self.members("window_words", windows)
        slots, window_slots = self.members("window_slots", windows)
        arrays = {
            **{name: self.columns[name][bags] for name in ("bag_attack", "bag_family", "bag_real")},
            **{name: self.columns[name][words] for name in ("word_row", "word_hash", "word_stem")},
            "window_bag": np.repeat(np.arange(len(bags)), bag_windows),
            "window_kind": np.repeat(self.kind[bags], bag_windows),
            "window_slots": window_slots,
            "word_window": np.repeat(np.arange(len(windows)), window_words),
            "slot": self.columns["slot"][slots],
            "slot_window": np.repeat(np.arange(len(windows)), window_slots),
        }
        return SimpleNamespace(**{name: torch.from_numpy(array).long() for name, array in arrays.items()})
