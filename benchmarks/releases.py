"""Running the working tree, or an earlier commit, with the libraries that are installed now."""

import compileall
import io
import os
import subprocess
import sys
import tarfile
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[1]


@dataclass(frozen=True)
class Release:
    tree: Path
    folder: Path  # its own, for what it stores

    @property
    def variables(self):
        return {"PYTHONPATH": str(self.tree), "PYTHONSAFEPATH": "1"}

    def python(self, *arguments) -> bytes:
        command, variables = [sys.executable, *map(str, arguments)], os.environ | self.variables
        run = subprocess.run(command, cwd=self.tree, env=variables, capture_output=True)
        assert not run.returncode, run.stderr.decode()
        return run.stdout

    def command(self, *arguments) -> bytes:
        return self.python("-m", "storysofar", *arguments)


def releases(commit: str, folder: Path) -> tuple[Release, Release]:
    """That commit and the working tree, each compiled as an installed package is."""
    packed = subprocess.check_output(["git", "archive", commit, "storysofar"], cwd=ROOT)
    with tarfile.open(fileobj=io.BytesIO(packed)) as files:
        files.extractall(folder / "then", filter="data")
    (folder / "now").mkdir()
    pair = Release(folder / "then", folder / "then"), Release(ROOT, folder / "now")
    for each in pair:
        compileall.compile_dir(each.tree / "storysofar", quiet=1)
    return pair
