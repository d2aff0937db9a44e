"""Chat with a real GGUF model, a real embedder and a real git log. Each turn is a new process."""

import os
import subprocess
import time

import pytest
from small_models import GGUF, LLAMA_MODULE, prepare


@pytest.fixture(autouse=True)
def real_models(home):
    prepare()
    home.use_real_models()
    home.env["KEEPSTONE_CHAT_MODEL"] = str(GGUF)
    home.run("config", "set", "embedding_threads", 1)
    home.run("config", "set", "llama_module", LLAMA_MODULE)
    home.run("assistant", "set", "--pace", "brief")


def follows_up(home, telling, asking):
    told = home.run("chat", telling)["trace"]
    page = "The weather station Heron is on the roof of the barn."
    home.run("wiki", "import", home.write("pages/Heron.md", page).parent)
    (page_id,) = [item["id"] for item in home.items("--kind", "page")]
    first = home.run("chat", "Where is the weather station Heron?")
    second = home.run("chat", asking)

    for reply, source in (first, page_id), (second, told):
        assert source in home.run("trace", reply["trace"])["stages"][1]["items"]
    is_cited = page_id in first["cited"] and told in second["cited"]
    return is_cited and "roof" in first["text"] and "Oskar" in second["text"]


def test_an_answer_from_a_wiki_page_and_a_follow_up_after_a_restart(home):
    """So small a model can stumble on as little as the date, so it has a second wording."""
    if not follows_up(home, "Heron was built by a man called Oskar.", "And who was it built by?"):
        home.env["KEEPSTONE_MIND"] = "second"
        assert follows_up(home, "Oskar built Heron.", "And who built it?")


def test_finished_work_is_answered_from_memory_and_the_git_log(home):
    repository = home.write("queue/README", "A job queue").parent
    yesterday = f"{int(time.time()) - 86400} +0000"
    env = {"PATH": os.environ["PATH"], "GIT_COMMITTER_DATE": yesterday}

    def git(*words):
        who = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        return subprocess.check_output(["git", *who, *words], cwd=repository, env=env, text=True)

    git("init", "--quiet")
    git("commit", "--allow-empty", "-m", "Fix the deadlock in the job queue")
    commit = git("rev-parse", "--short", "HEAD").strip()
    git("commit", "--allow-empty", "-m", "Fix a typo")
    home.run("assistant", "allow", repository)
    fact = home.run("remember", "The deadlock came from taking two locks in the wrong order.")["id"]

    reply = home.run("chat", "did we finish the deadlock fix yesterday?")
    assert commit in reply["text"]
    assert "typo" not in reply["text"]
    assert fact in reply["sources"]
    assert reply["plan"]["goals"][0]["evidence"]["is_signed"]
