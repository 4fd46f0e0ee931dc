"""The benchmarks and scripts take too long to run here, but a moved name must not break them."""

import importlib
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
MODULES = sorted(
    f"{folder}.{path.stem}"
    for folder in ("benchmarks", "scripts")
    for path in (ROOT / folder).glob("[a-z]*.py")
    if not path.stem.startswith(("fit_", "adapters"))  # They need torch, which is very large.
)


@pytest.mark.parametrize("module", MODULES)
def test_a_benchmark_or_script_finds_what_it_imports_and_says_what_it_is_for(module):
    assert importlib.import_module(module).__doc__
