"""Compares our vectors and speed with sentence-transformers', on 300 LoCoMo turns.

Usage: python bench/agreement.py DATA, after `./dev bench` and `pip install sentence-transformers`.
"""

import json
import random
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

import corpus
import numpy as np
from run import BIN, Bench, timed
from sentence_transformers import SentenceTransformer

REFERENCES = {"Xenova/all-MiniLM-L6-v2": "sentence-transformers/all-MiniLM-L6-v2"}
PREFIXES = {"intfloat/e5-small-v2": "passage: "}


def compare(bench: Bench, name: str, texts: list[str]) -> None:
    folder = Path(bench.run("home", "models", "pull", name)["folder"], name)
    files = bench.write("texts.jsonl", texts), bench.scratch / "vectors"
    ours = json.loads(subprocess.check_output([BIN / "keepstone-bench", "embed", folder, *files]))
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
    texts = [text.strip() for text in random.Random(1).sample(corpus.locomo(data)[0], 300)]
    with tempfile.TemporaryDirectory() as scratch:
        bench = Bench(data, Path(scratch))
        for model in bench.run("home", "models")["models"]:
            compare(bench, model["name"], texts)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
