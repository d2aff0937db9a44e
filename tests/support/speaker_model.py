"""A real speaker model, and speech from four voices that Flite builds on recorded people."""

import subprocess

from program import MODELS, ROOT

VOICES = ("slt", "rms", "awb", "kal16")
SENTENCES = (
    "The ferry leaves at seven, so we should be down by the harbour before the shops open.",
    "I planted beans and a row of onions, but the rain has washed half of them away.",
    "Please remind me to call my sister on Thursday, once the meeting about the roof is over.",
    "Nobody knew where the old key had gone until it turned up in a jar of buttons.",
    "We walked along the river for an hour and then ate our lunch under the bridge.",
)


def use_speaker_model(home):
    """Lets the home find the tests' speaker model, or download it if it is not there yet."""
    is_here = any(path.suffix in (".pt", ".onnx") for path in MODELS.glob("speakers/*"))
    home.env.update(KEEPSTONE_MODELS=str(MODELS), KEEPSTONE_OFFLINE=str(int(is_here)))


def speech(folder, voice, number):
    """A WAV file of about five seconds, of one of VOICES saying one of SENTENCES."""
    path = folder / f"{voice}-{number}.wav"
    flite = ROOT / ".toolchain/test/bin/flite"
    subprocess.run([flite, "-voice", voice, "-t", SENTENCES[number], "-o", path], check=True)
    return path
