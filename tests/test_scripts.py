"""The benchmarks and scripts take too long to run here, but a moved name must not break them."""

import ast
from importlib import import_module
from pathlib import Path

ROOT = Path(__file__).parent.parent
FILES = sorted(path for name in ("benchmarks", "scripts") for path in (ROOT / name).rglob("*.py"))
# These are large, so the tests do not install them.
OPTIONAL = "torch", "onnx", "matplotlib"


def imports(file):
    """Each module and name that the file takes from this repository, even inside a function."""
    for node in ast.walk(ast.parse(file.read_text(encoding="utf-8"))):
        if isinstance(node, ast.ImportFrom) and (ROOT / node.module.partition(".")[0]).is_dir():
            yield from ((node.module, each.name) for each in node.names)


def is_missing(module, name):
    try:
        if not hasattr(import_module(module), name):
            import_module(f"{module}.{name}")
    except ModuleNotFoundError as error:
        return error.name not in OPTIONAL
    return False


def test_the_benchmarks_and_scripts_import_only_names_that_exist():
    imported = [(file.name, each) for file in FILES for each in imports(file)]
    assert {"fit_reader.py", "chaos.py", "streaming.py"} <= {file for file, _ in imported}
    assert [(file, each) for file, each in imported if is_missing(*each)] == []
