"""A microphone and a loudspeaker that work in real time, on files in the current folder.

microphone STEP...   plays each WAV, and is silent until each other file exists; then it ends
loudspeaker SPEED... writes said-N.raw as it plays at the Nth speed, and makes done-N at the end
"""

import os
import sys
import time
import wave
from pathlib import Path

RATE = int(os.environ["RATE"])
TENTH = RATE // 10 * 2


def send(sound):
    for at in range(0, len(sound), TENTH):
        sys.stdout.buffer.write(sound[at : at + TENTH])
        sys.stdout.buffer.flush()
        time.sleep(0.1)


def microphone(*steps):
    for step in steps:
        if step.endswith(".wav"):
            with wave.open(step) as sound:
                assert sound.getframerate() == RATE
                send(bytes(2 * TENTH) + sound.readframes(sound.getnframes()))
        else:
            while not Path(step).exists():
                send(bytes(TENTH))


def loudspeaker(*speeds):
    number = len(list(Path().glob("said-*.raw")))
    sound = sys.stdin.buffer.read(TENTH)
    with open(f"said-{number}.raw", "wb", buffering=0) as said:
        while sound:
            said.write(sound)
            time.sleep(0.1 / float(speeds[number]))
            sound = sys.stdin.buffer.read(TENTH)
    Path(f"done-{number}").touch()


{"microphone": microphone, "loudspeaker": loudspeaker}[sys.argv[1]](*sys.argv[2:])
