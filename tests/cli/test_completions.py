"""The completion scripts in real shells, and the manual page in a real formatter."""

import os
import re
import subprocess

import pytest
from program import PROGRAM
from screen import Screen


def offers(home, *typed):
    lines = home.call("completions", "bash", "--", *typed).stdout.splitlines()
    return [line.split("\t")[0] for line in lines]


@pytest.mark.parametrize(
    ("typed", "expected"),
    [
        (["reca"], ["recall"]),
        (["help", "reca"], ["recall"]),
        (["--mind", "recall", "forg"], ["forget"]),
        (["recall", "dog", "--sin"], ["--since"]),
        (["recall", "--", "--sin"], []),
        (["recall", ""], []),
        (["mind", "enc"], ["encrypt"]),
        (["mind", "encrypt", "enc"], []),
        (["status", "--color", "="], ["auto", "always", "never"]),
        (["status", "--color", "=", "n"], ["never"]),
        (["wiki", "--vers"], ["--version"]),
        (["import", "a.zip", ""], [":files"]),
        (["--home", ""], [":files"]),
        (["nonsense", "--nonsense", "zz"], []),
    ],
)
def test_offers_follow_the_parser(home, typed, expected):
    assert offers(home, *typed) == expected
    assert not home.path.exists()


SHELLS = {
    "bash": (["bash", "--norc", "-i"], 'eval "$(keepstone completions bash)"'),
    "zsh": (
        ["zsh", "-f"],
        "autoload compinit; compinit -u -D; source <(keepstone completions zsh)",
    ),
    "fish": (["fish", "--no-config"], "keepstone completions fish | source"),
}


def test_the_manual_page_has_every_command_and_formats_without_a_warning(home):
    done = subprocess.run(
        ["groff", "-man", "-Tutf8", "-P-cbou", "-ww", "-rLL=200n"],
        input=home.call("man").stdout,
        capture_output=True,
        text=True,
    )
    assert (done.returncode, done.stderr) == (0, "")
    headings = re.findall(r"^   keepstone (\w+)", done.stdout, re.M)
    assert [*headings, "help"] == offers(home, "")
    assert "keepstone serve --upstream http://127.0.0.1:11434/v1" in done.stdout
    assert 'keepstone recall invoice --since "last month" -k 3' in done.stdout


@pytest.mark.parametrize("shell", SHELLS)
def test_a_real_shell_completes_a_command_an_option_and_a_path(home, shell):
    home.write("old notes.md", "The gate sticks in winter.")
    command, loading = SHELLS[shell]
    home.env["PATH"] = f"{PROGRAM.parent}{os.pathsep}{home.env['PATH']}"
    # Fish would wait for an answer to what it asks of the terminal.
    home.env["fish_features"] = "no-query-term"
    screen = Screen(home, *command[1:], program=command[0], preexec_fn=lambda: os.login_tty(0))
    try:
        os.write(screen.fd, f"{loading}; printf '%s\\n' rea''dy\n".encode())
        screen.read_until("ready")
        os.write(screen.fd, b"keepstone impo\t--no-emb\told\t; printf '%s\\n' do''ne\n")
        screen.read_until("done")
    finally:
        screen.process.kill()
        screen.read_until()
    assert home.texts() == ["The gate sticks in winter."]
