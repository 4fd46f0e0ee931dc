import time
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from storysofar.engine.domain.errors import UnusableInput
from storysofar.engine.domain.incoming_records import iso
from storysofar.formats.timestamp_parsing import parse_timestamp


@pytest.fixture(params=["UTC", "PST-9", "Pacific/Kiritimati"])
def any_machine_zone(request, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", request.param)
        time.tzset()
        yield
    time.tzset()


@pytest.mark.usefixtures("any_machine_zone")
@pytest.mark.parametrize(
    ("written", "meant"),
    [
        ("Tue, 26 Mar 2024 23:30:00 PST", "2024-03-26T23:30:00-08:00"),
        ("Tue, 26 Mar 24 23:30 GMT", "2024-03-26T23:30:00+00:00"),
        ("Tue, 26 Mar 2024 23:30:00 IST", "2024-03-26T23:30:00"),
        ("Tue Mar 26 2024 23:30:00 GMT-0400 (Eastern Daylight Time)", "2024-03-26T23:30:00-04:00"),
        ("2024-03-26 23:30:00 UTC", "2024-03-26T23:30:00+00:00"),
        ("20240326T140000Z", "2024-03-26T14:00:00+00:00"),
        (20240326140000, "2024-03-26T14:00:00"),
        (1711461600, "2024-03-26T14:00:00+00:00"),
        ("1711111200000", "2024-03-22T12:40:00+00:00"),
        ("26 March 2024", "2024-03-26"),
        ("March 26th, 2024 at 2:05 pm", "2024-03-26T14:05:00"),
        ("26.03.2024 14:05", "2024-03-26T14:05:00"),
        ("3/26/24 2:05 PM", "2024-03-26T14:05:00"),
        ("2024-03-26 23:30:00.5 +0200 CEST m=+0.01", "2024-03-26T23:30:00.500000+02:00"),
        ("2024-03-26 23:30:00 -0300 -03", "2024-03-26T23:30:00-03:00"),
        ("2024-03-26T23:30+01:00[Europe/Paris]", "2024-03-26T23:30:00+01:00"),
        ("Di, 26 Mar 2024 23:30:00", "2024-03-26T23:30:00"),
        ("mar., 26 Nov 2024 23:30:00 +0100", "2024-11-26T23:30:00+01:00"),
        ("Tues, 26 Mar 2024 23:30:00 GMT", "2024-03-26T23:30:00+00:00"),
        ("Tue, 03/26/2024 - 23:30", "2024-03-26T23:30:00"),
        ("Tuesday, March 26, 2024 - 23:30", "2024-03-26T23:30:00"),
        (1711461600000000, "2024-03-26T14:00:00+00:00"),
        ("2024/3/4", "2024-03-04"),
    ],
)
def test_a_timestamp_keeps_the_day_and_offset_that_were_written(written, meant):
    assert iso(parse_timestamp(written)) == meant


@pytest.mark.parametrize(
    "written",
    ["26 March", "March 2024", "Tue March 2024", "2024", "14:05", "03 04 2024", "3/4/24", 45377, 0],
)
def test_no_part_of_a_date_is_guessed(written):
    with pytest.raises(UnusableInput):
        parse_timestamp(written)


@given(st.lists(st.sampled_from([*"0129/-:+. TZ", "Mar", "2024", "PST", "pm", "inf"])).map("".join))
def test_anything_else_is_read_or_refused(written):
    with suppress(UnusableInput):
        moment = parse_timestamp(written)
        assert parse_timestamp(moment.isoformat()) == moment
