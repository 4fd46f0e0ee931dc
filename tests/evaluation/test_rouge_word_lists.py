import pytest

from storysofar.engine.domain.errors import UnusableInput
from storysofar.evaluation.rouge_word_lists import read_stems


def test_a_users_lists_replace_ours(tmp_path):
    (stop_words := tmp_path / "stop.txt").write_text("Ferry\n")
    (forms := tmp_path / "forms.tsv").write_text("sank\tfounder\n\n")
    assert read_stems(stop_words, forms)("The ferry sank.") == ("the", "founder")
    assert read_stems(None, None)("The ferry sank.") == ("ferri", "sink")


def test_a_form_needs_its_base(tmp_path):
    (forms := tmp_path / "forms.tsv").write_text("sank\tsink\nstruck\n")
    with pytest.raises(UnusableInput, match=r"forms\.tsv:2: "):
        read_stems(None, forms)
