import subprocess
import sys


def test_asking_for_one_name_loads_only_the_part_of_the_language_that_has_it():
    code = "import sys; from storysofar.engine.language import stem; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert [name for name in loaded if ".english." in name] == [
        "storysofar.engine.english.content_words"
    ]
