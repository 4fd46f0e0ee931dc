import re

import httpx

from storysofar import sample
from tests.servers import Worker, free_port, wait_for


def test_the_demo_replays_the_sample_into_a_page(tmp_path):
    port = free_port()
    with Worker(["demo", "--port", port, "--pause", 0], tmp_path / "demo.log", port=port) as demo:
        page = f"http://127.0.0.1:{port}/stories/{sample.STORY}"
        wait_for(lambda: "From 52 articles" in httpx.get(page, timeout=60).text)
        log = httpx.get(f"{page}/days/{sample.BROKE_ON}", timeout=60).json()["developments"]
        with httpx.Client(follow_redirects=True, timeout=60) as browser:
            assert browser.get(re.search(r"grow at (\S+)", demo.log.read_text())[1]).url == page
            assert browser.get(f"{page}/edit").is_success
            found = re.findall(r"follow it at (\S+)", demo.log.read_text())
            assert [browser.get(each).json()["found"]["size"] for each in found] == [5, 4]
        assert httpx.get(f"{page}/edit", timeout=60).status_code == 401
        assert demo.stop() == 0
    assert sum(each["superseded"] for each in log) >= 3
    assert [each["text"] for each in log if each["edited"]] == [sample.POST]
    assert page in demo.log.read_text()
    assert "retraction: recomputed 1 of" in demo.log.read_text()
