"""Imported once by the process that commands are forked from, so that no command pays for it."""

import gc
import pkgutil
from contextlib import suppress
from importlib import import_module

import storysofar
from tests.newsroom import sample_records

for module in pkgutil.walk_packages(storysofar.__path__, "storysofar."):
    if not module.name.endswith("__main__"):
        import_module(module.name)
with suppress(storysofar.StorysofarError):  # Each test that needs a missing encoder will say so.
    storysofar.build(sample_records())
gc.freeze()
