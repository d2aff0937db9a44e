"""Enrolment and gating, by real key events with the timing of two synthetic typists."""

import base64
import itertools
import random
import time

from playwright.sync_api import expect
from speaker_model import speech, use_speaker_model
from typists import OWNER, STRANGER

PASSPHRASE = "a kiln in the orchard"
# Plays a file in place of the microphone, and ends a recording after it rather than 15 seconds.
MICROPHONE = """(wav) => {
    const wait = setTimeout;
    window.setTimeout = (then, ms) => wait(then, ms === 15000 ? 3500 : ms);
    navigator.mediaDevices.getUserMedia = async () => {
        const context = new AudioContext();
        const bytes = Uint8Array.from(atob(wav), (c) => c.charCodeAt(0));
        const buffer = await context.decodeAudioData(bytes.buffer);
        const source = new AudioBufferSourceNode(context, { buffer });
        const out = context.createMediaStreamDestination();
        source.connect(out);
        source.start();
        return out.stream;
    };
}"""


def type_as(app, typist, keys):
    """Each event carries its own time, so that a busy machine does not change the rhythm."""
    browser = app.page.context.new_cdp_session(app.page)
    rng = random.Random(keys)
    at = time.time()
    timings = typist.holds.durations(keys, rng), typist.gaps.durations(keys, rng)
    for hold, gap, key in zip(*timings, itertools.cycle("zebra"), strict=False):
        at += gap / 1000
        for kind, when, more in ("keyDown", at, {"text": key}), ("keyUp", at + hold / 1000, {}):
            event = {"type": kind, "key": key, "code": f"Key{key.upper()}", "timestamp": when}
            browser.send("Input.dispatchKeyEvent", event | more)


def test_trust_falls_for_another_typist_and_the_passphrase_restores_it(home, start):
    home.run("config", "set", "embedding_model", "none")
    fact = home.run("remember", "My sister Ana is allergic to walnuts.")["id"]
    app = start()
    sent = []
    app.page.on("request", lambda r: r.url.endswith("/identity") and sent.append(r.post_data_json))
    app.main.get_by_role("searchbox").focus()
    type_as(app, OWNER, 45)
    assert sent == []

    app.open("trust/identity")
    app.press("Enrol typing")
    type_as(app, OWNER, 165)
    app.press("Agree and enrol")
    expect(app.rows("Signals").nth(1)).to_contain_text("Enrolled")
    app.press("Turn on")
    app.dialog.get_by_label("New passphrase").fill(PASSPHRASE)
    app.dialog.get_by_label("The same again").fill(PASSPHRASE)
    app.press("Save")
    app.says("Trust is high: 100%")

    guard = app.page.get_by_role("region", name="Trust here")
    app.open("search")
    app.main.get_by_role("searchbox").focus()
    with app.page.expect_response(lambda r: "present" in (r.request.post_data or "")) as reading:
        type_as(app, OWNER, 45)
    assert reading.value.json()["trust"]["level"] == "high"
    type_as(app, STRANGER, 45)
    app.says("Trust is medium", guard)
    app.says("The last typing did not match", guard)
    assert app.barriers() == []

    app.open(f"facts/{fact}")
    app.press("Forget")
    app.says("That needs high trust", app.dialog)
    app.press("Use passphrase", app.dialog)
    app.dialog.get_by_label("Passphrase").fill("a wrong guess")
    app.press("Unlock")
    app.says("That is not the passphrase", app.dialog)
    app.dialog.get_by_label("Passphrase").fill(PASSPHRASE)
    app.press("Unlock")
    expect(guard).to_have_count(0)
    app.press("Forget for good")
    app.says("Erased 1 item", app.dialog)

    samples = [body for body in sent if "holds" in body]
    assert len(samples) == 3
    for body in samples:
        assert set(body) <= {"action", "holds", "gaps", "yes"}
        for name in "holds", "gaps":
            durations = [int(each) for each in body[name].split(",")]
            assert durations == sorted(durations)


def test_a_voice_is_enrolled_from_the_microphone(home, start):
    home.run("config", "set", "embedding_model", "none")
    use_speaker_model(home)
    app = start()
    app.open("trust/identity")
    app.page.evaluate(
        MICROPHONE, base64.b64encode(speech(home.scratch, "slt", 0).read_bytes()).decode()
    )
    app.press("Enrol voice")
    app.press("Agree and record")
    expect(app.rows("Signals").first).to_contain_text("Enrolled")

    own, other = (
        home.run("identity", "check", "--voice", speech(home.scratch, voice, 1))
        for voice in ("slt", "rms")
    )
    assert own["log_likelihood_ratio"] > 0 > other["log_likelihood_ratio"]
