"""The command that saves the sentence encoder, for a machine with no network."""

from pathlib import Path
from typing import Annotated

from typer import Argument


def save_encoder(folder: Annotated[Path, Argument(metavar="FOLDER")]) -> None:
    """Save the sentence encoder in a folder, for a machine that cannot reach the model hub."""
    from storysofar.models import sentence_encoder

    sentence_encoder.save(folder)
    print(f"Saved. To use it, set {sentence_encoder.FOLDER_VARIABLE}={folder.resolve()}")
