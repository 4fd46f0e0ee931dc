import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from storysofar import sample
from storysofar.engine import function_cache
from storysofar.models import sentence_pair_model
from storysofar.models.sentence_encoder import (
    FOLDER_VARIABLE,
    MODEL_FILE,
    TOKENIZER_FILE,
    embed,
    load,
    read,
)

TEXTS = [
    "A cargo ship struck the bridge.",
    "The freighter crashed into the span.",
    "The central bank raised interest rates.",
    "",
    "Divers searched the river for the missing workers. " * 200,
]


@pytest.fixture(scope="module")
def vectors():
    return embed(TEXTS)


def test_the_model_knows_a_paraphrase_without_shared_words(vectors):
    assert (vectors.shape, vectors.dtype) == ((len(TEXTS), 384), np.float32)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-6)
    assert vectors[0] @ vectors[1] > vectors[0] @ vectors[2] + 0.3


def test_the_rounded_network_gives_nearly_the_published_vectors(vectors):
    from onnxruntime import InferenceSession

    published, encode = InferenceSession(read(MODEL_FILE)), load({})
    for text, vector in zip(TEXTS[:3], vectors, strict=False):
        ids = encode(text)[0][None]
        given = {"input_ids": ids, "attention_mask": ids * 0 + 1, "token_type_ids": ids * 0}
        mean = published.run(None, given)[0][0].mean(axis=0)
        assert vector @ mean / np.linalg.norm(mean) > 0.995


def test_a_vector_does_not_depend_on_its_batch_or_its_thread(vectors):
    function_cache.clear()
    with ThreadPoolExecutor(3) as pool:
        alone = list(pool.map(lambda text: embed([text])[0], reversed(TEXTS)))
    assert np.array(alone[::-1]).tobytes() == vectors.tobytes()


def test_a_relation_is_the_same_either_way_round_but_for_which_is_newer():
    relation = sentence_pair_model.FittedPairModel().relation
    for first, second in zip(TEXTS, TEXTS[1:] + TEXTS[:1], strict=True):
        there, back = relation(first, second), relation(second, first)
        assert there[:3] == pytest.approx(back[:3], abs=0.002)
        assert there.newer == pytest.approx(1 - back.newer, abs=0.002)


@pytest.fixture
def offline(tmp_path):
    """The variables of a machine that has never had the encoder, and cannot reach the hub."""
    return {"HF_HOME": str(tmp_path / "cache"), "HF_HUB_OFFLINE": "1", FOLDER_VARIABLE: ""}


def test_a_saved_folder_stands_in_for_the_hub_and_a_damaged_one_is_refused(cli, offline, tmp_path):
    assert cli("save-encoder", "saved").returncode == 0
    offline[FOLDER_VARIABLE] = "saved"
    build = "build", sample.FIRST_DAY, "--format", "json"
    assert cli(*build, **offline).stdout == cli(*build).stdout != ""

    with (tmp_path / "saved" / MODEL_FILE).open("r+b") as file:
        file.seek(10**6)
        file.write(b"other weights")
    assert f"{MODEL_FILE} is damaged" in cli(*build, **offline).stderr
    (tmp_path / "saved" / TOKENIZER_FILE).unlink()
    assert TOKENIZER_FILE in cli(*build, **offline).stderr


def test_without_the_encoder_nothing_is_published_or_lost_and_sdf_still_works(cli, offline):
    ingest = "ingest", sample.FIRST_DAY, "--story", "flood"
    for command in (("build", sample.FIRST_DAY), ingest):
        result = cli(*command, **offline)
        [line] = result.stderr.splitlines()
        assert result.returncode == 1
        assert all(way in line for way in ("save-encoder", FOLDER_VARIABLE, "--method sdf"))
    assert cli("stories", "configure", "flood", "--method", "sdf", **offline).returncode == 0
    assert "Averwick" in cli("show", "flood", **offline).stdout


def test_importing_loads_none_of_its_libraries():
    code = "import sys, storysofar.models; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"huggingface_hub", "onnxruntime", "tokenizers"} & set(loaded)
