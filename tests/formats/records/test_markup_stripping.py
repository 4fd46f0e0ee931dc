import pytest

from storysofar.engine.domain.errors import UnusableInput
from storysofar.formats.records.markup_stripping import plain_text


@pytest.mark.parametrize(
    "hidden", ["<!--</div>-->", "<?</div>", "<script></div></script>", "<title></div></title>"]
)
def test_an_end_tag_that_the_parser_ignores_does_not_hide_nesting(hidden):
    with pytest.raises(UnusableInput, match="nested over the limit"):
        plain_text("<p>A ferry sank.</p>" + f"<div>{hidden}" * 300)


@pytest.mark.parametrize("aside", ["<!-- <div>old</div> -->", "<script>a('<b>x</b>')</script>"])
def test_many_comments_and_scripts_are_not_nesting(aside):
    assert plain_text("<p>A ferry sank.</p>" + aside * 300) == "A ferry sank."
