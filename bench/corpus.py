"""Texts for the benchmarks, from the published LongMemEval file."""

import json
import lzma
import re
from collections.abc import Iterator
from itertools import cycle, islice
from pathlib import Path
from typing import Any
from uuid import UUID

Conversation = list[dict[str, str]]


def longmemeval(data: Path) -> list[dict[str, Any]]:
    path = next((data / "longmemeval").glob("*.json*"))
    raw = path.read_bytes()
    samples: list[dict[str, Any]] = json.loads(
        lzma.decompress(raw) if path.suffix == ".xz" else raw
    )
    return samples


def conversations(samples: list[dict[str, Any]]) -> list[Conversation]:
    """Each distinct conversation once, in the file's order."""
    by_id = {
        name: turns
        for sample in samples
        for name, turns in zip(
            sample["haystack_session_ids"], sample["haystack_sessions"], strict=True
        )
    }
    return [turns for turns in by_id.values() if turns]


def messages(distinct: list[Conversation], count: int) -> Iterator[dict[str, str]]:
    """`count` conversations in the universal format. Past the last, they repeat under new ids."""
    for number, turns in enumerate(islice(cycle(distinct), count)):
        for place, turn in enumerate(turns):
            yield {
                "id": f"m{number}-{place}",
                "conversation_id": f"c{number}",
                "role": turn["role"],
                "timestamp": "2026-01-01T00:00:00Z",
                "text": turn["content"],
            }


def write_chatgpt_export(distinct: list[Conversation], size: int, path: Path) -> None:
    """One array of about `size` bytes, in which the conversations repeat under new ids."""
    with open(path, "w", encoding="utf-8") as file:
        for number, turns in enumerate(cycle(distinct)):
            ids = [str(UUID(int=number << 16 | place)) for place in range(len(turns) + 1)]
            mapping = {
                node: {
                    "parent": parent,
                    "message": {
                        "author": {"role": turn["role"]},
                        "create_time": 1.7e9 + number,
                        "content": {"content_type": "text", "parts": [turn["content"]]},
                    },
                }
                for parent, node, turn in zip(ids, ids[1:], turns, strict=False)
            }
            file.write("," if number else "[")
            file.write(json.dumps({"id": ids[0], "current_node": ids[-1], "mapping": mapping}))
            if file.tell() >= size:
                break
        file.write("]")


def sentences(distinct: list[Conversation]) -> list[str]:
    """Each distinct sentence of 20 to 600 bytes, in the order they were said."""
    parts = (
        part.strip()
        for turns in distinct
        for turn in turns
        for part in re.split(r"(?<=[.!?])\s+|\n", turn["content"])
    )
    return list(dict.fromkeys(part for part in parts if 20 <= len(part.encode()) <= 600))
