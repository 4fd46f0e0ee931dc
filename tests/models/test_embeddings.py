import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from storysofar.engine.domain.errors import StorysofarError
from storysofar.models import embeddings
from storysofar.models.embeddings import FOLDER_VARIABLE, MODEL_FILE, TOKENIZER_FILE, embed
from tests.servers import Missing

TEXTS = [
    "A cargo ship struck the bridge.",
    "The freighter crashed into the span.",
    "The central bank raised interest rates.",
    "",
    "Divers searched the river for the missing workers. " * 200,
]


@pytest.fixture(scope="module")
def vectors():
    try:
        return embed(TEXTS)
    except StorysofarError as error:
        raise Missing(str(error)) from error


def test_the_model_knows_a_paraphrase_without_shared_words(vectors):
    assert (vectors.shape, vectors.dtype) == ((len(TEXTS), 384), np.float32)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-6)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.3


def test_a_vector_does_not_depend_on_its_batch_or_its_thread(vectors):
    embeddings._encoder.cache_clear()
    with ThreadPoolExecutor(3) as pool:
        alone = list(pool.map(lambda text: embed([text])[0], reversed(TEXTS)))
    assert np.array(alone[::-1]).tobytes() == vectors.tobytes()


def test_a_folder_can_stand_in_for_the_hub(vectors, tmp_path, monkeypatch):
    source = os.environ.get(FOLDER_VARIABLE, "")
    for name in (TOKENIZER_FILE, MODEL_FILE):
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).symlink_to(embeddings._locate(name, source))
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    assert embed(TEXTS).tobytes() == vectors.tobytes()


@pytest.mark.usefixtures("vectors")
@pytest.mark.parametrize("files", [[], [TOKENIZER_FILE]])
def test_a_folder_without_a_model_is_named_in_one_line(files, tmp_path, monkeypatch):
    for name in files:
        (tmp_path / name).write_text("<html>Not found</html>")
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    with pytest.raises(StorysofarError, match=rf"\A.*{tmp_path.name}.*{FOLDER_VARIABLE}.*\Z"):
        embed(TEXTS)


def test_a_missing_extra_says_how_to_install_it(tmp_path, monkeypatch):
    monkeypatch.setenv(FOLDER_VARIABLE, str(tmp_path))
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    with pytest.raises(StorysofarError, match=r'pip install "\.\[embeddings\]"'):
        embed(TEXTS)


def test_importing_loads_none_of_the_extra():
    code = "import sys, storysofar.models.embeddings; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"huggingface_hub", "onnxruntime", "tokenizers"} & set(loaded)
