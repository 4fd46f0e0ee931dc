"""At a terminal, a command asks before it publishes or drops what its user may not have seen."""

import os
import pty
import subprocess
import sys

import pytest

from tests.newsroom import article

SANK = article("a", "2024-03-26", "A ferry sank off Port Ellery.")


@pytest.fixture
def store_url(tmp_path):
    return str(tmp_path / "news.db")


@pytest.mark.parametrize(
    "command",
    [
        "edit approve ferry --all",
        "stories configure ferry --approval off",
        "stories configure ferry --query strike",
    ],
)
def test_nothing_is_done_unless_the_answer_is_yes(stories, store_url, command):
    stories.configure("ferry", approval=True, query="ellery")
    stories.route([SANK])
    stories.publish("ferry")
    for answer, waiting in ((b"n\n", 1), (b"y\n", 0)):
        keyboard, terminal = pty.openpty()
        os.write(keyboard, answer)
        arguments = [sys.executable, "-m", "storysofar", *command.split(), "--store", store_url]
        subprocess.run(arguments, stdin=terminal, stderr=terminal, stdout=terminal, timeout=120)
        os.close(keyboard)
        os.close(terminal)
        assert stories.list_stories()[0].pending == waiting
