import pytest

from storysofar.engine.english.number_parsing import figures


@pytest.mark.parametrize(
    ("written", "value"),
    [
        ("2,400", 2400),
        ("6.1", 6.1),
        ("1.2 million", 1_200_000),
        ("eleven", 11),
        ("twenty-three", 23),
        ("sixty four", 64),
        ("a dozen", 12),
        ("two hundred and fifty", 250),
        ("three thousand two hundred", 3200),
    ],
)
def test_a_number_is_read_in_digits_or_words(written, value):
    assert figures(f"Rescuers counted {written} in all.") == {value}
