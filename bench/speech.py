"""How well and how fast recordings are transcribed on import. See docs/voice.md."""

import os
import re
import subprocess
import wave
from functools import partial
from pathlib import Path

from driver import BIN, Home, print_table, timed

TOOLS = BIN.parent.parent / ".toolchain"
VOICE = "rhasspy/piper-voices/en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
PASSAGE = (
    "The spare key to the boat shed is under the blue flower pot. "
    "Remind me to call the plumber about the kitchen sink before the weekend. "
    "My sister is allergic to walnuts, so we should order the lemon cake instead. "
    "We moved the meeting because the train from the coast was late. "
    "The garden needs water every evening while the family is away."
)


def words(text: str) -> list[str]:
    return re.findall(r"[a-z0-9']+", text.lower())


def word_errors(said: list[str], heard: list[str]) -> int:
    row = list(range(len(heard) + 1))
    for count, word in enumerate(said, 1):
        above, row = row, [count]
        for at, other in enumerate(heard):
            row.append(min(above[at] + (word != other), above[at + 1] + 1, row[at] + 1))
    return row[-1]


def seconds_of(file: Path) -> float:
    if file.suffix == ".wav":
        with wave.open(str(file)) as sound:
            return float(sound.getnframes() / sound.getframerate())
    # FLAC's first block has the rate in 20 bits, then 8 others, then the samples in 36.
    fields = int.from_bytes(file.read_bytes()[18:26])
    return (fields % (1 << 36)) / (fields >> 44)


def report(data: Path, scratch: Path) -> None:
    os.environ.setdefault("KEEPSTONE_WHISPER", str(TOOLS / "speech/bin/whisper-cli"))
    os.environ.setdefault("KEEPSTONE_SPEECH_LANGUAGE", "en")
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    folder = data / "librispeech"
    lines = (line for file in folder.rglob("*.trans.txt") for line in file.read_text().splitlines())
    known = dict(line.split(" ", 1) for line in lines) | {"passage": PASSAGE}
    everything = sorted(folder.rglob("*.flac"))
    count = int(os.environ.get("BENCH_RECORDINGS", "10"))
    people = everything[:: max(len(everything) // count, 1)][:count]
    passage = scratch / "passage.wav"
    rows = []
    for model in os.environ.get("BENCH_WHISPERS", "whisper-tiny whisper-base").split():
        home = Home(scratch / model)
        home.run("voice", "download", model, Path(VOICE).stem)
        home.run("consent", "grant", "sensors", "--for", "audio", "--purpose", "Benchmark")
        if not passage.exists():
            voice = Path(home.run("models")["folder"], VOICE)
            piper = [TOOLS / "test/bin/piper", "--model", voice, "--output-file", passage]
            subprocess.run(list(map(str, piper)), input=PASSAGE.encode(), check=True)
        for name, files in ("LibriSpeech", people), ("Piper's voice", [passage]):
            if not files:
                continue
            took = timed(partial(home.run, "import", "--no-embed", *files))
            items = home.run("list", "--all")["items"]
            heard = {Path(item["source_ref"]).stem: words(item["text"]) for item in items}
            said = {file.stem: words(known[file.stem]) for file in files if file.stem in known}
            errors = sum(word_errors(text, heard.get(key, [])) for key, text in said.items())
            rate = f"{errors} of {sum(map(len, said.values()))}" if said else "no transcripts"
            length = sum(map(seconds_of, files))
            rows.append((model, name, len(files), round(length), round(took), rate))
    print_table(("Model", "Speech", "Files", "Seconds", "Seconds to import", "Word errors"), rows)
