# /// script
# dependencies = ["numpy", "tokenizers<1", "safetensors", "huggingface_hub", "wordfreq"]
# ///
"""Distils model/words.bin: one small vector for each common word, close to those of its synonyms and translations.

usage: uv run scripts/train-vectors.py

The file is little-endian: the number of words and of dimensions (uint32), each word's hash in ascending order
(int32), then each word's vector (int8). It does not depend on the corpus, so retraining does not need it rebuilt.
"""

import re
import unicodedata
from pathlib import Path

import numpy as np
from huggingface_hub import hf_hub_download
from safetensors.numpy import load_file
from tokenizers import Tokenizer
from wordfreq import top_n_list

TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LAYERS, HEADS = 12, 12
WORDS_BY_LANGUAGE = {"en": 30_000, "es": 22_000, "pt": 8_000, "fr": 8_000, "de": 9_000, "zh": 9_000}
DIMENSIONS = 96
BATCH = 512


def fold(word: str) -> str:
    """Agrees with src/text/fold.ts on the six languages."""
    plain = "".join(c for c in unicodedata.normalize("NFKD", word) if not unicodedata.combining(c))
    return plain.lower().replace("ß", "ss").replace("œ", "oe").replace("æ", "ae").replace("'t", "t")


def hash_of(word: str) -> int:
    """FNV-1a, as in src/rules/attacks/prose/hash.ts."""
    value = 0x811C9DC5
    for character in word:
        value = ((value ^ ord(character)) * 0x01000193) & 0xFFFFFFFF
    return value - (value >> 31 << 32)


def vocabulary() -> dict[int, str]:
    """Of the spellings that fold alike, the most frequent one speaks for all."""
    ranked = [
        (rank, word)
        for language, count in WORDS_BY_LANGUAGE.items()
        for rank, word in enumerate(top_n_list(language, count))
        if re.fullmatch("[a-z]{1,30}|[\u4e00-\u9fff]{1,2}", fold(word))
    ]
    words: dict[int, str] = {}
    for _, word in sorted(ranked):
        words.setdefault(hash_of(fold(word)), word)
    return dict(sorted(words.items()))


def encode(weights: dict[str, np.ndarray], ids: np.ndarray) -> np.ndarray:
    """BERT's forward pass and mean pooling, for rows of equal length."""

    def dense(x: np.ndarray, name: str) -> np.ndarray:
        return x @ weights[f"{name}.weight"].T + weights[f"{name}.bias"]

    def norm(x: np.ndarray, name: str) -> np.ndarray:
        x = x - x.mean(-1, keepdims=True)
        x /= np.sqrt((x * x).mean(-1, keepdims=True) + 1e-12)
        return x * weights[f"{name}.LayerNorm.weight"] + weights[f"{name}.LayerNorm.bias"]

    rows, length = ids.shape
    x = weights["embeddings.word_embeddings.weight"][ids] + weights["embeddings.position_embeddings.weight"][:length]
    x = norm(x + weights["embeddings.token_type_embeddings.weight"][0], "embeddings").reshape(rows * length, -1)
    for layer in (f"encoder.layer.{index}" for index in range(LAYERS)):
        query, key, value = (
            dense(x, f"{layer}.attention.self.{part}").reshape(rows, length, HEADS, -1).transpose(0, 2, 1, 3)
            for part in ("query", "key", "value")
        )
        scores = query @ key.transpose(0, 1, 3, 2) / query.shape[-1] ** 0.5
        scores = np.exp(scores - scores.max(-1, keepdims=True))
        attended = (scores / scores.sum(-1, keepdims=True) @ value).transpose(0, 2, 1, 3).reshape(x.shape)
        x = norm(x + dense(attended, f"{layer}.attention.output.dense"), f"{layer}.attention.output")
        inner = dense(x, f"{layer}.intermediate.dense")
        inner *= 0.5 + 0.5 * np.tanh(inner * (0.7978846 + 0.0356774 * inner * inner))
        x = norm(x + dense(inner, f"{layer}.output.dense"), f"{layer}.output")
    return x.reshape(rows, length, -1).mean(1)


def embed(words: list[str]) -> np.ndarray:
    weights = load_file(hf_hub_download(TEACHER, "model.safetensors"))
    tokenizer = Tokenizer.from_file(hf_hub_download(TEACHER, "tokenizer.json"))
    ids = [tokenizer.encode(word).ids for word in words]
    vectors = np.zeros((len(words), 384), np.float32)
    for length in sorted({len(row) for row in ids}):
        alike = [index for index, row in enumerate(ids) if len(row) == length]
        for start in range(0, len(alike), BATCH):
            batch = alike[start : start + BATCH]
            vectors[batch] = encode(weights, np.array([ids[index] for index in batch]))
    return vectors


def compress(vectors: np.ndarray) -> np.ndarray:
    """The main components, half whitened so that the first few do not drown the rest, at unit length."""
    centred = (vectors - vectors.mean(0)).astype(np.float64)
    variances, axes = np.linalg.eigh(centred.T @ centred)
    reduced = centred @ (axes / variances.clip(1e-9) ** 0.25)[:, ::-1][:, :DIMENSIONS]
    reduced /= np.linalg.norm(reduced, axis=1, keepdims=True)
    return np.round(reduced * 256).clip(-127, 127).astype(np.int8)


def write(words: dict[int, str], vectors: np.ndarray) -> None:
    header = np.array([*vectors.shape, *words], "<i4")
    (Path(__file__).parent.parent / "model" / "words.bin").write_bytes(header.tobytes() + vectors.tobytes())


if __name__ == "__main__":
    chosen = vocabulary()
    write(chosen, compress(embed(list(chosen.values()))))
