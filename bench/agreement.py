"""Compares our vectors and speed with sentence-transformers', on 300 LoCoMo turns.

Usage: python bench/agreement.py DATA, after `./dev bench` and `pip install sentence-transformers`.
"""

import random
import sys
import tempfile
from functools import partial
from pathlib import Path

import labelled
import numpy as np
from driver import Home, measure, timed, write_lines
from sentence_transformers import SentenceTransformer

REFERENCES = {"Xenova/all-MiniLM-L6-v2": "sentence-transformers/all-MiniLM-L6-v2"}
PREFIXES = {"intfloat/e5-small-v2": "passage: "}


def compare(home: Home, name: str, texts: list[str]) -> None:
    folder = Path(home.run("models", "pull", name)["folder"], name)
    files = write_lines(home.path / "texts.jsonl", texts), home.path / "vectors"
    ours = measure("embed", folder, *files)
    model = SentenceTransformer(REFERENCES.get(name, name))
    encode = partial(
        model.encode, [PREFIXES.get(name, "") + text for text in texts], normalize_embeddings=True
    )
    expected = encode()
    cosines = (np.fromfile(files[1], "float32").reshape(expected.shape) * expected).sum(axis=1)
    print(
        f"{name}: cosine mean {cosines.mean():.4f}, least {cosines.min():.4f}; "
        f"{timed(encode) / ours['seconds']:.1f} times as fast"
    )


def main(data: Path) -> None:
    turns = [f"{m['speaker']}: {m['text']}" for h in labelled.locomo(data) for m in h.messages]
    with tempfile.TemporaryDirectory() as scratch:
        home = Home(Path(scratch))
        for model in home.run("models")["models"]:
            if model["job"] == "embedding":
                compare(home, model["name"], random.Random(1).sample(turns, 300))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
