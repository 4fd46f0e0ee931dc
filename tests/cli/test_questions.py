"""At a terminal, a command asks before it publishes or drops what its user may not have seen."""

import os
import pty

import pytest

from tests.newsroom import article
from tests.servers.command import start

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
def test_nothing_is_done_unless_the_answer_is_yes(stories, store_url, tmp_path, command):
    stories.configure("ferry", approval=True, query="ellery")
    stories.route([SANK])
    stories.publish("ferry")
    for answer, waiting in ((b"n\n", 1), (b"y\n", 0)):
        keyboard, terminal = pty.openpty()
        os.write(keyboard, answer)
        arguments, streams = [*command.split(), "--store", store_url], [os.ttyname(terminal)] * 3
        start(arguments, tmp_path, dict(os.environ), *streams).wait(120)
        os.close(keyboard)
        os.close(terminal)
        assert stories.list_stories()[0].pending == waiting
