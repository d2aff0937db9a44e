"""Speech with the real Whisper and the real Piper, which also speaks the questions."""

import json
import re
import signal
import subprocess
import sys
import wave
from array import array
from pathlib import Path

import pytest
from program import MODELS, ROOT, Home
from small_models import GGUF, LLAMA_MODULE, prepare
from waiting import eventually

WHISPER = ROOT / ".toolchain/speech/bin/whisper-cli"
PIPER = ROOT / ".toolchain/test/bin/piper"
VOICE = MODELS / "rhasspy/piper-voices/en/en_US/ljspeech/medium/en_US-ljspeech-medium.onnx"
DEVICES = f"{sys.executable} {Path(__file__).with_name('sound_devices.py')}"
PHRASES = {
    "dog": "What is the name of my dog?",
    "count": "Count the files in the folder.",
    "yes": "Yes, I approve, go ahead.",
}


def write_wav(path, samples, rate=16000):
    with wave.open(str(path), "wb") as sound:
        sound.setparams((1, 2, rate, 0, "NONE", ""))
        sound.writeframes(samples)
    return path


def consent(home, sensor):
    home.run("consent", "grant", "sensors", "--for", sensor, "--purpose", "To talk")


@pytest.fixture(scope="module")
def spoken(tmp_path_factory):
    folder = tmp_path_factory.mktemp("spoken").resolve()
    home = Home(folder)
    home.env.update(KEEPSTONE_MODELS=str(MODELS), KEEPSTONE_OFFLINE="0")
    home.run("voice", "download", "whisper-tiny", VOICE.stem)
    steady = ["--noise-scale", "0", "--noise-w-scale", "0"]
    text = "\n".join(PHRASES.values()).encode()
    piper = ["env", "ORT_DISABLE_TELEMETRY=1", PIPER, "-m", VOICE, "-d", folder, *steady]
    subprocess.run(piper, input=text, check=True)
    files = {}
    for name, file in zip(PHRASES, sorted(folder.glob("*.wav")), strict=True):
        with wave.open(str(file)) as sound:
            samples = array("h", sound.readframes(sound.getnframes()))
            step = sound.getframerate() / 16000
        slower = array("h", (samples[int(n * step)] for n in range(int(len(samples) / step))))
        files[name] = write_wav(folder / f"{name}.wav", slower.tobytes())
    return files


@pytest.fixture
def home(tmp_path, spoken):
    """Each run of Whisper adds a line to the file "runs"."""
    home = Home(tmp_path.resolve())
    runs = home.write("runs", "")
    counter = home.write("whisper", f'#!/bin/sh\necho >>"{runs}"\nexec "{WHISPER}" "$@"\n')
    counter.chmod(0o700)
    home.env.update(
        KEEPSTONE_MODELS=str(MODELS),
        KEEPSTONE_WHISPER=str(counter),
        KEEPSTONE_PIPER=str(PIPER),
        KEEPSTONE_SPEECH_LANGUAGE="en",
        KEEPSTONE_MICROPHONE="touch listened",
        KEEPSTONE_LOUDSPEAKER="cat",
    )
    home.run("voice", "use", "whisper-tiny")
    return home


def words(text):
    return set(re.findall(r"\w{3,}", text.lower()))


def runs(home):
    return (home.scratch / "runs").stat().st_size


def test_a_spoken_question_gets_a_spoken_answer_from_real_models(home, spoken):
    prepare()
    home.env["KEEPSTONE_CHAT_MODEL"] = str(GGUF)
    home.run("config", "set", "embedding_threads", 1)
    home.run("config", "set", "llama_module", LLAMA_MODULE)
    home.run("assistant", "set", "--pace", "brief")
    home.run("remember", "The name of my dog is Charlie.")
    (fact,) = home.items()
    consent(home, "audio")

    reply = home.run("chat", "--audio", spoken["dog"], "--audio-out", "answer.wav")

    assert "name of my dog" in reply["heard"].lower()
    assert fact["id"] in reply["sources"]
    with wave.open(str(home.scratch / "answer.wav")) as sound:
        assert sound.getnframes() > sound.getframerate() / 4
        assert max(array("h", sound.readframes(sound.getnframes()))) > 3000


def test_an_answer_is_spoken_so_that_it_can_be_understood(home, model):
    """With set words, since so small a model's own change from day to day."""
    model.reply = lambda request: None if request.schema else "Good morning, how can I help?"
    consent(home, "audio")
    home.run("chat", "Hello!", "--audio-out", "answer.wav")
    home.run("import", "answer.wav")
    assert {"morning", "help"} <= words(*home.texts("--source", "audio"))


def test_speech_interrupts_an_answer_and_never_approves_a_command(home, model, spoken):
    def reply(request):
        if request.purpose == "plan":
            return {"steps": [{"tool": "command", "argument": "touch ran"}]}
        return None if request.schema else "Noted."

    model.reply = reply
    work = home.write("work/file", "").parent
    home.run("assistant", "allow", work)
    consent(home, "microphone")
    steps = f"{spoken['count']} said-0.raw {spoken['yes']} done-1"
    home.env["KEEPSTONE_MICROPHONE"] = f"{DEVICES} microphone {steps}"
    home.env["KEEPSTONE_LOUDSPEAKER"] = f"{DEVICES} loudspeaker 0.1 50"

    done = home.call("--json", "chat", "--voice")

    assert done.returncode == 0, done.stdout + done.stderr
    first, second = map(json.loads, done.stdout.splitlines())
    assert first["interrupted"]
    assert not (home.scratch / "done-0").exists()
    assert "approve" in second["heard"]
    assert not second["interrupted"]
    assert (home.scratch / "said-1.raw").stat().st_size > 10_000
    (plan,) = home.run("plan")["plans"]
    assert plan["state"] == "waiting"
    assert not (work / "ran").exists()
    assert b"WAVEfmt" not in home.stored_bytes()


def test_ctrl_c_silences_an_answer_and_withdrawn_consent_closes_the_microphone(home, model, spoken):
    home.run("remember", "The name of my dog is Charlie.")
    model.reply = "The name of your dog is Charlie. " + "Dogs like long walks. " * 200
    model.delay = 0.1
    consent(home, "microphone")
    home.env["KEEPSTONE_MICROPHONE"] = f"{DEVICES} microphone {spoken['dog']} never"
    home.env["KEEPSTONE_LOUDSPEAKER"] = f"{DEVICES} loudspeaker 1"
    with home.start("--json", "chat", "--voice") as chat:
        try:
            assert eventually((home.scratch / "said-0.raw").exists, seconds=120)
            chat.send_signal(signal.SIGINT)
            # So the first sentence was spoken while the model was still writing.
            assert json.loads(chat.stdout.readline())["stopped"]
            home.run("consent", "withdraw", "sensors")
            assert json.loads(chat.stdout.readline())["error"]["code"] == "forbidden"
            assert chat.wait(30) == 1
        finally:
            chat.kill()
    assert not (home.scratch / "done-0").exists()


def test_nothing_is_heard_or_said_without_consent(home, model, spoken):
    for args in (
        ("chat", "--voice"),
        ("chat", "--audio", spoken["dog"]),
        ("chat", "Hello", "--audio-out", "answer.wav"),
        ("import", spoken["dog"]),
    ):
        assert "consent grant sensors" in home.error(*args)["message"]
    consent(home, "audio")
    assert "--for microphone" in home.error("chat", "--voice")["message"]
    assert runs(home) == 0
    assert not (home.scratch / "listened").exists()


def test_what_is_missing_or_broken_is_named_with_the_next_step(home, model):
    consent(home, "microphone")
    assert home.run("voice")["missing"] == []
    for variable, value, advice in (
        ("KEEPSTONE_MICROPHONE", "false", "Check the microphone"),
        ("KEEPSTONE_PIPER", "absent", "pipx install piper-tts"),
        ("KEEPSTONE_MODELS", str(home.scratch / "none"), "voice download whisper-tiny"),
        ("KEEPSTONE_WHISPER", "absent", "conda-forge whisper.cpp"),
    ):
        home.env[variable] = value
        assert advice in home.error("chat", "--voice")["message"]


def test_a_recording_is_transcribed_once_and_only_when_asked_for(home, spoken):
    consent(home, "audio")
    memo = home.write("notes/memo.wav", spoken["count"].read_bytes())
    home.write("notes/note.md", "The roof was mended.")
    assert "--audio" in " ".join(home.run("import", "notes")["notices"])
    assert home.run("import", memo, "--dry-run")["added"] == 1
    assert runs(home) == 0

    assert home.run("import", "notes", "--audio")["added"] == 1
    (item,) = home.items("--source", "audio")
    assert "files in the folder" in item["text"]
    shown = json.dumps(home.run("show", item["id"]))
    assert '"written_by_model": true' in shown
    assert "whisper-tiny" in shown

    assert home.run("import", memo)["unchanged"] == 1
    renamed = memo.rename(memo.with_name("monday.wav"))
    assert home.run("import", renamed)["updated"] == 1
    assert home.texts("--source", "audio") == [item["text"]]
    home.run("forget", item["id"], "--yes")
    assert home.run("import", renamed)["held_back"] == 1
    assert runs(home) == 1


def test_silence_and_damage_are_errors_and_never_words(home, model):
    consent(home, "audio")
    silence = write_wav(home.scratch / "silence.wav", bytes(96_000))
    assert "no speech" in home.error("import", silence)["message"]
    assert "No speech" in home.error("chat", "--audio", silence)["message"]
    assert "not audio" in home.error("import", home.write("a.mp3", b"ID3\3" + bytes(99)))["message"]
    phone = home.write("a.m4a", b"\0\0\0\x20ftypM4A " + bytes(99))
    assert "ffmpeg" in home.error("import", phone)["message"]
    assert runs(home) == 0
    assert home.items() == []
