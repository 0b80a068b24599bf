from contextlib import closing
from email.utils import formatdate

import pytest

from flakymine import __version__
from flakymine.download import client as client_module
from flakymine.download.client import ATTEMPTS, Client, DownloadError, RateLimited
from tests.download.services.github import error
from tests.download.services.server import NOW, Reply, broken

VALUE = {"gears": list(range(50))}


@pytest.fixture
def server(serve):
    return serve(lambda request: Reply(VALUE))


@pytest.fixture
def client():
    with closing(Client(max_wait=1000)) as client:
        yield client


@pytest.fixture
def log_in(server, client, monkeypatch):
    monkeypatch.setenv("A_TOKEN", "s3cret")
    return lambda: client.log_in(server.url, "A_TOKEN", is_trusted=True)


def test_the_user_agent_says_who_is_asking(server, client):
    client.get(server.url)
    assert server.requests[0].headers["User-Agent"].startswith(f"flakymine/{__version__} ")


@pytest.mark.parametrize(
    "fault",
    [
        Reply(b"<html>Bad gateway</html>", 502),
        Reply(status=408),
        Reply(None),
        Reply(status=304),
        broken("cut"),
        broken("drop"),
        broken("stall"),
        broken("silent"),
        Reply(VALUE, framing="chunked", fault="cut"),
        Reply(VALUE, framing="close", fault="cut"),
    ],
)
def test_a_passing_fault_is_retried(server, client, waits, impatient, fault):
    server.fail(fault)
    assert client.get_json(server.url).value == VALUE
    assert waits[0] == 2


def test_retries_back_off_and_end(server, client, waits):
    server.fail(Reply(status=503), times=99)
    with pytest.raises(DownloadError, match="HTTP 503 Service Unavailable"):
        client.get(server.url)
    assert (waits, client.requests) == ([2, 4, 8, 16], ATTEMPTS)


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (error(429, "Slow down", Retry_After=7), [7, 7]),
        (error(503, "Busy", Retry_After=formatdate(NOW + 20, usegmt=True)), [21, 21]),
        (error(429, "Empty", Retry_After=0), [2, 2]),
        (error(429, "Empty", Retry_After=0, X_RateLimit_Interval_Seconds=30), [30, 30]),
        (error(403, "Abuse", Retry_After=45), [45, 45]),
        (error(403, "No", X_RateLimit_Remaining=0, X_RateLimit_Reset=int(NOW) + 600), [601, 601]),
        (error(429, "No", X_RateLimit_Remaining=0, X_RateLimit_Reset=int(NOW) - 600), [1, 1]),
        (error(403, "You have exceeded a secondary rate limit"), [60, 120]),
        (error(429, "Slow down", Retry_After="soon"), [60, 120]),
    ],
)
def test_a_limit_is_waited_out_by_the_servers_clock(server, client, waits, reply, expected):
    server.fail(reply, times=2)
    assert client.get_json(server.url).value == VALUE
    assert waits == expected


def test_a_long_wait_is_announced_and_one_too_long_is_refused(server, client, waits, caplog):
    server.fail(error(429, "Slow down", Retry_After=900))
    server.fail(error(403, "Spent", Retry_After=1001, X_RateLimit_Limit=60))
    with pytest.raises(RateLimited, match=r"limit is 60 requests\); try again in 1001 s"):
        client.get(server.url)
    assert waits == [900]
    assert "waiting 900 s" in caplog.text


@pytest.mark.parametrize("status", [400, 403, 404, 410, 422])
def test_a_refusal_is_final_and_gives_the_reason_on_one_line(server, client, status):
    server.fail(error(status, "Not for\nyou\x1b", X_RateLimit_Remaining=12))
    with pytest.raises(DownloadError, match=f"HTTP {status} Not for you$"):
        client.get(server.url)
    assert client.requests == 1


def test_the_token_follows_a_redirect_only_on_its_own_server(serve, server, client, log_in):
    other = serve(lambda request: Reply(VALUE))
    log_in()
    server.fail(Reply(status=301, headers={"Location": "/moved"}))
    server.fail(Reply(status=302, headers={"Location": f"{other.url}/away"}))
    assert client.get_json(server.url).value == VALUE
    assert [request.headers["Authorization"] for request in server.requests] == [
        "Bearer s3cret"
    ] * 2
    assert "Authorization" not in other.requests[0].headers
    assert client.requests == 3


def test_errors_hold_no_credential(server, client, log_in):
    log_in()
    server.fail(error(401, "s3cret has expired"))
    with pytest.raises(DownloadError) as raised:
        client.get(server.url.replace("//", "//ada:s3cret@") + "/file?key=s3cret")
    assert "s3cret" not in str(raised.value)


def test_netrc_logs_in_but_does_not_override_the_token(server, client, tmp_path, log_in):
    (tmp_path / ".netrc").write_text("machine 127.0.0.1 login ada password gear\n")
    client.get(server.url)
    log_in()
    client.get(server.url)
    assert [request.headers["Authorization"] for request in server.requests] == [
        "Basic YWRhOmdlYXI=",
        "Bearer s3cret",
    ]


@pytest.mark.parametrize(
    ("location", "message"),
    [("/again", "redirects"), ("gears:oiled", "unusable URL"), ("http://[", "unusable URL")],
)
def test_a_bad_redirect_is_a_clear_error(server, client, location, message):
    server.fail(Reply(status=302, headers={"Location": location}), times=99)
    with pytest.raises(DownloadError, match=message):
        client.get(server.url)


def test_an_answer_past_the_limit_is_refused(server, client, monkeypatch):
    monkeypatch.setattr(client_module, "MAX_ANSWER_BYTES", 100)
    with pytest.raises(DownloadError, match="is over"):
        client.get_json(server.url)
    assert client.requests == 1


@pytest.mark.parametrize(
    "errors", [[{"message": "Too many words"}], ["Too many words"], {"jql": "Too many words"}]
)
def test_a_refusal_gives_its_details(server, client, errors):
    server.fail(Reply({"message": "Invalid", "errors": errors}, 422))
    with pytest.raises(DownloadError, match="Invalid: Too many words"):
        client.get(server.url)
