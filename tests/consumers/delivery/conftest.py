import pytest

from storysofar.consumers.delivery import courier
from tests.ferry_news import FerryNews


@pytest.fixture
def news(stories):
    return FerryNews(stories)


@pytest.fixture
def no_waits(monkeypatch):
    """A destination that fails may be tried again at once."""
    monkeypatch.setattr(courier, "FIRST_WAIT", 0)
