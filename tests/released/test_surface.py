import pytest

from tests.released import RELEASES
from tests.released.surface import surface


@pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)
def test_every_documented_flag_route_name_and_field_is_still_there(release, tmp_path):
    released = set((release / "surface.txt").read_text().splitlines())
    assert len(released) > 500
    assert sorted(released - surface(release, tmp_path)) == []
