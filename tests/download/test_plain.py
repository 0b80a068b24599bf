import gzip
import random
import subprocess
import sys
import time
from dataclasses import replace

import pytest

import flakymine as fm
from tests.download.services.files import Files
from tests.download.services.server import Reply, broken

CONTENT = random.Random(1).randbytes(3_000_000)


@pytest.fixture
def server(serve):
    return serve(Files(CONTENT))


@pytest.fixture
def fetch(server, folder):
    return lambda path="/lists/dev.mbox.gz": fm.fetch(server.url + path, folder)


def content(download):
    (path,) = download.written
    return path.read_bytes()


def test_a_file_comes_again_only_when_it_has_changed(server, fetch, visible):
    assert content(fetch()) == CONTENT
    before = visible()
    assert (fetch().unchanged, visible()) == (1, before)
    assert "If-None-Match" in server.requests[-1].headers
    server.service.content = b"From ada"
    assert content(fetch()) == b"From ada"


def test_the_same_bytes_without_an_etag_leave_the_file_alone(server, fetch):
    server.fail(Reply(b"From ada"), times=2)
    fetch()
    assert fetch().written == ()


def test_a_cut_download_goes_on_where_it_stopped(server, fetch):
    server.fail(broken("cut"), times=2)
    assert content(fetch()) == CONTENT
    starts = [int(request.headers["Range"][6:-1]) for request in server.requests[1:]]
    assert 1_000_000 < starts[0] < starts[1]


@pytest.mark.parametrize("later_content", [CONTENT, CONTENT[::-1]], ids=["same", "changed"])
def test_an_interrupted_download_shows_no_file_and_resumes(server, fetch, visible, later_content):
    server.fail(broken("cut"))
    server.fail(Reply(status=503), times=4)
    with pytest.raises(fm.FlakymineError, match="HTTP 503"):
        fetch()
    assert visible() == {}
    server.service.content = later_content
    assert content(fetch()) == later_content
    assert "Range" in server.requests[-1].headers


@pytest.mark.parametrize(
    "reply",
    [Reply(status=416), Reply(CONTENT[5:], 206, {"Content-Range": "bytes 5-2999999/3000000"})],
)
def test_a_range_that_goes_wrong_starts_afresh(server, fetch, reply):
    server.fail(broken("cut"))
    server.fail(reply)
    assert content(fetch()) == CONTENT


def test_a_killed_download_shows_no_file_and_resumes(server, fetch, folder, visible):
    server.fail(broken("stall"))
    program = "import sys, flakymine; flakymine.fetch(*sys.argv[1:])"
    url = f"{server.url}/lists/dev.mbox.gz"
    with subprocess.Popen([sys.executable, "-c", program, url, folder]) as child:
        while child.poll() is None and not any(p.stat().st_size for p in folder.rglob(".partial")):
            time.sleep(0.02)
        child.kill()
    assert visible() == {}
    assert content(fetch()) == CONTENT
    assert "Range" in server.requests[-1].headers


def test_compression_in_transit_is_not_resumed(server, fetch):
    packed = Reply(gzip.compress(CONTENT, 1), headers={"Content-Encoding": "gzip", "ETag": '"1"'})
    server.fail(replace(packed, fault="cut"))
    server.fail(packed)
    assert content(fetch()) == CONTENT
    assert "Range" not in server.requests[-1].headers


def test_an_answer_of_no_stated_length_may_be_incomplete(server, fetch):
    server.fail(Reply(b"From ada", framing="close"))
    assert "no length was stated" in fetch().incomplete[0]


@pytest.mark.parametrize(
    ("body", "message"), [(b"", "sent nothing"), (b"\n<!DOCTYPE html><form>", "a web page")]
)
def test_what_is_not_the_file_does_not_replace_it(server, fetch, visible, body, message):
    fetch()
    before = visible()
    server.fail(Reply(body))
    with pytest.raises(fm.FlakymineError, match=message):
        fetch()
    assert visible() == before


def test_files_of_one_name_stay_apart(fetch):
    paths = ["/a/dev.mbox", "/b/dev.mbox", "/b/dev.mbox?start=2024"]
    assert len({fetch(path).written for path in paths}) == 3


@pytest.mark.parametrize("path", ["/dev.mbox", "/..%2F..%2Fout", "/.hidden", "/", "/" + "n" * 400])
def test_no_name_leads_out_of_the_folder_or_hides_the_file(server, fetch, visible, path):
    server.fail(Reply(status=302, headers={"Location": "/..%2F..%2Fmoved"}))
    server.fail(Reply(b"From ada", headers={"Content-Disposition": 'attachment; filename="../x"'}))
    download = fetch(path)
    assert [written.resolve().parent for written in download.written] == [download.folder]
    assert len(visible()) == 1


def test_credentials_in_the_url_reach_no_file(server, folder):
    download = fm.fetch(server.url.replace("//", "//ada:s3cret@") + "/a.mbox?key=s3cret", folder)
    assert "Authorization" in server.requests[0].headers
    assert "s3cret" not in f"{download} {download.written}"
    assert not any(b"s3cret" in path.read_bytes() for path in download.folder.iterdir())


def test_a_web_page_is_not_passed_off_as_an_archive(serve, folder):
    server = serve(Files(b"<!DOCTYPE html><title>Projects</title>"))
    (note,) = fm.fetch(f"{server.url}/acme/widget", folder).notes
    assert "one web page" in note


def test_a_login_page_never_replaces_a_file_whatever_its_name(server, fetch):
    (path,) = fetch("/export").written
    server.service.content = b"<html>Log in</html>"
    with pytest.raises(fm.FlakymineError, match="a login form"):
        fetch("/export")
    assert path.read_bytes() == CONTENT
