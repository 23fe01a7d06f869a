"""Distils model/words.safetensors: a small vector for each common word, close to its synonyms' and translations'.

usage: python training/vectors.py, after a build. Retrain afterwards.
"""

import re
import subprocess
from collections import Counter
from pathlib import Path

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from safetensors.numpy import save
from sklearn.cluster import MiniBatchKMeans
from sklearn.decomposition import PCA
from transformers import AutoModel, AutoTokenizer

HERE = Path(__file__).parent
TEACHER = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
DIMENSIONS = 96
# A row number is stored in 16 bits.
MOST_WORDS = 64_000
CLUSTERS = 2048
BATCH = 256

ENGLISH = re.compile("[a-z]{2,24}")
LATIN = re.compile("[a-záéíóúüñàâãçèêëîôõùûäöß]{1,24}")
RUSSIAN = re.compile("[а-яё]{1,24}")
IDEOGRAPHS = re.compile("[\u3041-\u30fc\u4e00-\u9fff]{1,2}")


def matching(pattern: re.Pattern[str], words: list[str]) -> list[str]:
    return list(dict.fromkeys(word for word in words if pattern.fullmatch(word)))


def wordpieces(model: str) -> list[str]:
    return Path(hf_hub_download(model, "vocab.txt")).read_text("utf8").split("\n")


def candidates(tokenizer: AutoTokenizer) -> list[str]:
    """The most wanted first: our corpus's words, then the vocabularies of Apache-licensed tokenizers by frequency."""
    corpus = " ".join(file.read_text("utf8") for file in sorted((HERE / "corpus/train").iterdir()))
    counted = Counter(re.findall(r"[^\W\d_]+", corpus.replace("\\n", " ").lower()))
    ours = [word for word, _ in counted.most_common()]
    pieces = tokenizer.convert_ids_to_tokens(range(len(tokenizer)))
    beginnings = [piece[1:] for piece in pieces if piece.startswith("▁")]
    multilingual = set(wordpieces("google-bert/bert-base-multilingual-cased"))
    return [
        *matching(LATIN, ours),
        *matching(RUSSIAN, ours),
        *matching(ENGLISH, wordpieces("google-bert/bert-base-uncased"))[:17_000],
        *matching(IDEOGRAPHS, pieces)[:8_000],
        *matching(RUSSIAN, beginnings)[:5_000],
        *(word for word in matching(LATIN, beginnings) if word in multilingual),
        *(word for word in matching(LATIN, beginnings) if len(word) > 5),
    ]


def vocabulary(spellings: list[str]) -> tuple[list[str], dict[int, int]]:
    """The words and the row of each key. Of the words that share a key or a beginning, the first speaks for all."""
    listed = subprocess.run(
        ["node", HERE / "word-keys.mjs"], input="\n".join(spellings), capture_output=True, encoding="utf8", check=True
    )
    words: list[str] = []
    exact: dict[int, int] = {}
    stems: dict[int, int] = {}
    for spelling, line in zip(spellings, listed.stdout.split("\n")):
        keys = [int(key) for key in line.split()]
        if keys and keys[0] not in exact and len(words) < MOST_WORDS:
            exact[keys[0]] = len(words)
            for key in keys[1:]:
                stems.setdefault(key, len(words))
            words.append(spelling)
    return words, stems | exact


@torch.inference_mode()
def embed(words: list[str], tokenizer: AutoTokenizer) -> np.ndarray:
    teacher = AutoModel.from_pretrained(TEACHER, dtype=torch.bfloat16)
    ids = tokenizer(words)["input_ids"]
    vectors = torch.zeros(len(words), teacher.config.hidden_size)
    for length in sorted({len(row) for row in ids}):
        alike = torch.tensor([index for index, row in enumerate(ids) if len(row) == length])
        for batch in alike.split(BATCH):
            vectors[batch] = teacher(torch.tensor([ids[index] for index in batch])).last_hidden_state.float().mean(1)
    return vectors.numpy()


def compress(vectors: np.ndarray) -> np.ndarray:
    """The main components, half whitened so that the first few do not drown the rest, at a length of 256."""
    pca = PCA(DIMENSIONS, svd_solver="covariance_eigh")
    reduced = pca.fit_transform(vectors) / pca.explained_variance_**0.25
    reduced /= np.linalg.norm(reduced, axis=1, keepdims=True)
    return np.ascontiguousarray(np.round(reduced * 256).clip(-127, 127), np.int8)


def cluster(vectors: np.ndarray) -> np.ndarray:
    """Groups of words that mean about the same. They are fitted to the first rows, which hold the commoner words."""
    means = MiniBatchKMeans(CLUSTERS, init="random", batch_size=4096, max_iter=8, reassignment_ratio=0, random_state=1)
    return means.fit(vectors[:30_000].astype(np.float32)).predict(vectors.astype(np.float32)).astype(np.uint16)


def main() -> None:
    tokenizer = AutoTokenizer.from_pretrained(TEACHER)
    words, rows = vocabulary(candidates(tokenizer))
    vectors = compress(embed(words, tokenizer))
    keys = sorted(rows)
    tensors = {
        "keys": np.array(keys, np.int32),
        "rows": np.array([rows[key] for key in keys], np.uint16),
        "vectors": vectors,
        "clusters": cluster(vectors),
    }
    (HERE.parent / "model/words.safetensors").write_bytes(save(tensors))


if __name__ == "__main__":
    main()
