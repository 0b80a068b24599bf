from datetime import date, timedelta

import pytest

import flakymine as fm
from tests.download.services.mail_archive import ADDRESS, MailArchive, links
from tests.download.services.server import Reply, path_ends


def days(count):
    return [str(date(2023, 1, 1) + timedelta(days=day)) for day in range(count)]


@pytest.fixture
def server(serve):
    return serve(MailArchive(*days(8)))


@pytest.fixture
def fetch(server, folder):
    source = f"mail-archive:{ADDRESS}"
    return lambda **options: fm.fetch(source, folder, server=server.url, **options)


def numbers(download):
    return [int(path.stem.removeprefix("msg")) for path in download.written]


def test_a_list_comes_past_its_gaps_and_then_only_its_new_mail(server, fetch):
    del server.service.mails[2]
    assert numbers(fetch()) == [0, 1, 3, 4, 5, 6, 7]
    server.service.post("2023-02-01")
    again = fetch()
    assert (numbers(again), again.unchanged, again.requests) == ([8], 7, 3)


def test_a_period_is_found_without_reading_the_list_and_despite_stray_dates(server, fetch):
    server.service.mails = {number: (day, "Text") for number, day in enumerate(days(365))}
    server.service.mails[182] = ("2031-01-01", "From a fast clock")
    server.service.mails[95] = ("1999-01-01", "From a slow clock")
    download = fetch(since="2023-04-01", until="2023-04-10")
    assert numbers(download) == [90, 91, 92, 93, 94, 96, 97, 98, 99]
    assert download.requests < 80
    wider = fetch(since="2023-03-30", until="2023-04-10")
    assert (numbers(wider), wider.requests) == ([88, 89], 6)


def test_requests_are_spaced_out(server, fetch, waits):
    download = fetch()
    assert len(waits) == download.requests - 1
    assert 0 < min(waits) <= max(waits) <= 2


def test_a_crawl_delay_is_obeyed(server, fetch, waits):
    server.service.robots = "User-agent: *\nCrawl-delay: 30\n"
    fetch()
    assert min(waits) > 20


@pytest.mark.parametrize(
    "rules",
    [
        "User-agent: *\nDisallow: /search",
        "\ufeffUser-agent: *\r\nDisallow: /*?l=",
        "User-agent: *\nAllow: /\n\nUser-agent: flakymine\nDisallow: /",
    ],
)
def test_what_robots_txt_forbids_is_not_asked_for(server, fetch, rules):
    server.service.robots = rules
    with pytest.raises(fm.FlakymineError, match=r"robots\.txt forbids"):
        fetch(search="gears")
    assert server.paths() == ["/robots.txt"]


def test_a_rule_for_one_list_holds_however_the_at_sign_is_written(server, fetch):
    for rule in (ADDRESS, ADDRESS.replace("@", "%40")):
        server.service.robots = f"User-agent: *\nDisallow: /{rule}/"
        with pytest.raises(fm.FlakymineError, match="forbids"):
            fetch()


@pytest.mark.parametrize("status", [403, 503])
def test_rules_that_cannot_be_read_allow_nothing(server, fetch, status):
    server.fail(Reply(status=status), when=path_ends("robots.txt"), times=99)
    with pytest.raises(fm.FlakymineError, match=r"robots\.txt"):
        fetch()
    assert set(server.paths()) == {"/robots.txt"}


def test_a_search_is_paged_and_later_stops_at_known_hits(server, folder):
    for day in range(1, 11):
        server.service.post(f"2023-02-{day:02}", "A flaky gear")
    url = f"{server.url}/search?l={ADDRESS.replace('@', '%40')}&q=flaky&f=1"
    assert numbers(fm.fetch(url, folder)) == list(range(8, 18))
    server.service.post("2023-03-01", "Still flaky")
    again = fm.fetch(url, folder)
    assert (numbers(again), again.requests) == ([18], 4)


def test_a_search_that_does_not_page_is_reported(server, fetch):
    later = [f"/search?q=gears&start={start}" for start in (100, 200)]
    same_page = links([f"/{ADDRESS}/msg00007.html", *later])
    server.fail(same_page, when=path_ends("/search"), times=99)
    assert fetch(search="gears").incomplete == ("the search stopped advancing after 1 hits",)


def test_a_block_page_is_not_saved_and_is_asked_for_again(server, fetch):
    server.fail(Reply(b"<html>Are you human?</html>"), when=path_ends("msg00003.html"))
    first = fetch()
    assert (numbers(first), len(first.incomplete)) == ([0, 1, 2, 4, 5, 6, 7], 1)
    assert numbers(fetch()) == [3]


def test_one_mail_comes_by_its_url_once_it_exists(server, folder):
    url = f"{server.url}/{ADDRESS}/msg00008.html"
    with pytest.raises(fm.FlakymineError, match="no mail number 8"):
        fm.fetch(url, folder)
    server.service.post("2023-02-01")
    assert numbers(fm.fetch(url, folder)) == [8]


def test_an_unknown_list_is_an_error(server, folder):
    with pytest.raises(fm.FlakymineError, match="no list dve@"):
        fm.fetch(f"{server.url}/dve@widget.example.org/", folder)


def test_a_site_that_blocks_everything_is_soon_left_alone(server, fetch):
    server.service.mails = {number: (day, "Text") for number, day in enumerate(days(99))}
    server.fail(Reply(status=403), when=lambda request: "/msg" in request.path, times=999)
    with pytest.raises(fm.FlakymineError, match="in a row"):
        fetch()
    assert len(server.requests) == 12


def test_a_search_that_has_lost_its_hits_has_failed(server, fetch):
    fetch(search="gears")
    server.fail(Reply(b"<html>Try later</html>"), when=path_ends("/search"))
    assert "found nothing" in fetch(search="gears").incomplete[0]
