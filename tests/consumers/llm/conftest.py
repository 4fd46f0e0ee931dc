import pytest

from tests.consumers.llm import ferry


@pytest.fixture
def llm(llm):
    llm.grade = ferry.grade
    return llm
