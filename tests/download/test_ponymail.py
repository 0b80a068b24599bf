from dataclasses import replace

import pytest

import flakymine as fm
from tests.download.services.ponymail import ADDRESS, PonyMail
from tests.download.services.server import Reply, broken, path_ends

MONTHS = ["2023-11.mbox", "2024-01.mbox", "2024-06.mbox"]


@pytest.fixture
def server(serve):
    return serve(PonyMail("2023-11-05", "2024-01-01", "2024-01-31", "2024-06-02"))


@pytest.fixture
def fetch(server, folder):
    return lambda **options: fm.fetch(ADDRESS, folder, server=server.url, **options)


def january(request):
    return request.query.get("d") == "2024-01"


def any_of_january(request):
    return "2024-01" in request.query.get("d", "")


def second_mail_missing(reply):
    mails = reply.body.split(b"From ada@")
    return replace(reply, body=b"From ada@".join(mail for mail in mails if b"Note 3" not in mail))


def without_last_mail(reply):
    return replace(reply, body=reply.body.rpartition(b"From ada@")[0])


def mails_in(visible, name):
    return visible()[name][0].count(b"Message-ID")


def test_each_month_with_mail_gets_a_file(fetch, visible):
    download = fetch()
    assert [path.name for path in download.written] == sorted(visible()) == MONTHS
    assert (download.requests, download.incomplete) == (4, ())
    assert mails_in(visible, "2024-01.mbox") == 2


def test_a_second_run_makes_one_request_and_touches_nothing(fetch, visible):
    fetch()
    before = visible()
    download = fetch()
    assert (download.written, download.unchanged, download.requests) == ((), 3, 1)
    assert visible() == before


@pytest.mark.parametrize("day", ["2024-06-14", "2023-11-30"])
def test_a_month_that_gained_mail_is_refreshed(server, fetch, visible, day):
    fetch()
    server.service.post(day)
    assert [path.stem for path in fetch().written] == [day[:7]]
    assert mails_in(visible, f"{day[:7]}.mbox") == 2


def test_widening_the_period_adds_only_the_new_months(fetch):
    assert [path.stem for path in fetch(since="2024-01-20", until="2024-01").written] == ["2024-01"]
    download = fetch(since=2023)
    assert ([path.stem for path in download.written], download.requests) == (
        ["2023-11", "2024-06"],
        3,
    )


def test_a_deleted_file_comes_back(fetch):
    lost = fetch().written[0]
    lost.unlink()
    assert fetch().written == (lost,)


def test_an_unknown_list_is_an_error_but_an_empty_period_is_not(server, fetch, folder):
    with pytest.raises(fm.FlakymineError, match="no public list dve@"):
        fm.fetch("dve@widget.example.org", folder, server=server.url)
    assert not folder.exists()
    download = fetch(since="2024-02", until="2024-03")
    assert (download.written, download.incomplete) == ((), ())
    assert "no such mail in that period" in download.notes[0]


def test_the_url_of_a_list_page_names_server_and_list(server, folder, visible):
    fm.fetch(f"{server.url}/list.html?{ADDRESS}:2024-1", folder)
    assert sorted(visible()) == MONTHS


def test_a_search_keeps_apart_from_the_whole_list(server, fetch):
    server.service.post("2024-01-10", "A flaky gear.")
    whole, found = fetch(), fetch(search="flaky")
    assert found.folder != whole.folder
    assert [path.read_bytes().count(b"Message-ID") for path in found.written] == [1]
    assert fetch(search="absent").written == ()


@pytest.mark.parametrize("fault", [broken("cut"), Reply(status=503), without_last_mail])
def test_a_passing_fault_costs_no_mail(server, fetch, visible, fault):
    server.fail(fault, when=january)
    assert fetch().incomplete == ()
    assert mails_in(visible, "2024-01.mbox") == 2


def test_a_month_that_keeps_failing_comes_day_by_day(server, fetch, visible):
    server.fail(broken("cut"), when=january, times=99)
    server.fail(broken("cut"), when=lambda request: "dto=2024-01-31" in request.query["d"])
    assert fetch().incomplete == ()
    expected = "".join(mail for day, mail in server.service.mails if day.startswith("2024-01"))
    assert visible()["2024-01.mbox"][0] == expected.encode()


def test_a_short_month_is_reported_and_tried_again(server, fetch, visible):
    server.fail(second_mail_missing, when=any_of_january, times=999)
    assert fetch().incomplete == ("2024-01: the archive lists 2 mails but sent 1",)
    server.faults.clear()
    assert fetch().incomplete == ()
    assert mails_in(visible, "2024-01.mbox") == 2


def test_a_month_that_is_always_short_by_the_same_comes_to_rest(server, fetch):
    server.fail(second_mail_missing, when=any_of_january, times=999)
    fetch()
    assert "may be hidden" in fetch().notes[0]
    assert fetch().requests == 1


@pytest.mark.parametrize("body", [b"", b"No data"])
def test_a_short_answer_never_replaces_a_fuller_file(server, fetch, visible, body):
    fetch()
    before = visible()
    server.service.post("2024-01-15")
    server.fail(Reply(body), when=any_of_january, times=999)
    assert "lists 3 mails but sent 2" in fetch().incomplete[0]
    assert visible() == before


def test_a_failed_month_leaves_no_file_and_does_not_stop_the_rest(server, fetch, visible):
    server.fail(Reply(b"<html>Please log in</html>"), when=january)
    assert "not an mbox" in fetch().incomplete[0]
    assert sorted(visible()) == ["2023-11.mbox", "2024-06.mbox"]
    assert [path.stem for path in fetch().written] == ["2024-01"]


def test_a_server_that_is_down_is_given_up_on(server, fetch):
    server.fail(Reply(status=500), when=path_ends("mbox.lua"), times=999)
    with pytest.raises(fm.FlakymineError, match="HTTP 500"):
        fetch()


def test_a_long_rate_limit_ends_the_run_and_the_next_resumes(server, fetch):
    server.fail(Reply(status=429, headers={"Retry-After": 7200}), when=january)
    assert "try again in 7200 s" in fetch().incomplete[0]
    assert fetch().requests == 3


def test_a_month_name_from_the_server_cannot_be_a_path(server, fetch, tmp_path):
    server.fail(Reply({"active_months": {"../../2024-01": 1}}))
    with pytest.raises(fm.FlakymineError, match="unexpected answer"):
        fetch()
    assert list(tmp_path.iterdir()) == []


def test_the_older_pony_mail_is_asked_again_only_for_the_unfinished_month(server, fetch, visible):
    server.service.old = True
    fetch()
    assert sorted(visible()) == MONTHS
    server.service.post("2024-06-14")
    download = fetch()
    assert ([path.stem for path in download.written], download.requests) == (["2024-06"], 2)


def test_the_older_pony_mail_has_unknown_lists_too_and_no_search(server, fetch, folder):
    server.service.old = True
    with pytest.raises(fm.FlakymineError, match="no public list dve@"):
        fm.fetch("dve@widget.example.org", folder, server=server.url)
    with pytest.raises(fm.FlakymineError, match="cannot search"):
        fetch(search="gears")


def test_a_month_past_the_limit_on_hits_comes_whole_with_its_midnights(server, fetch, visible):
    server.service.most_hits = 3
    for day in ("2023-12-31", "2024-01-01", "2024-01-09", "2024-01-31"):
        server.service.post(day, hour="23:59:58" if "2023" in day else "00:00:00")
    server.service.post("2024-01-20", hour="23:59:59")
    assert fetch().incomplete == ()
    assert mails_in(visible, "2024-01.mbox") == 6


def test_a_bad_day_costs_only_itself_and_is_never_given_up(server, fetch, visible):
    server.service.post("2024-01-15", server.service.unreadable)
    for _ in range(3):
        assert "2024-01-15 could not be downloaded" in fetch().incomplete[0]
        assert (sorted(visible()), mails_in(visible, "2024-01.mbox")) == (MONTHS, 2)
    server.service.unreadable = "Nothing any more."
    assert fetch().incomplete == ()
    assert mails_in(visible, "2024-01.mbox") == 3


def test_a_day_that_turns_bad_keeps_its_saved_mail(server, fetch, visible):
    fetch()
    server.service.post("2024-01-31", server.service.unreadable)
    for _ in range(2):
        server.service.post("2024-01-10")
    assert fetch().incomplete
    assert mails_in(visible, "2024-01.mbox") == 4


def test_the_other_fields_of_a_search_are_sent_apart(server, folder):
    download = fm.fetch(f"{server.url}/list?{ADDRESS}:lte=9y:gears&header_subject=Note 4", folder)
    assert [path.stem for path in download.written] == ["2024-06"]


def test_no_data_for_a_list_is_an_unknown_list(server, fetch):
    server.fail(Reply(b"No data"))
    with pytest.raises(fm.FlakymineError, match="no public list"):
        fetch()


def test_a_thread_comes_by_an_old_link_and_an_unknown_one_is_an_error(serve, folder):
    old, new = f"{'r7' * 20}@<dev.widget.example.org>", "k7" * 16

    def archive(request):
        if request.query.get("id") == old:
            return Reply({"mid": new})
        return Reply(b"<html>Gears</html>" if request.query.get("thread") == new else b"No data")

    server = serve(archive)
    download = fm.fetch(f"{server.url}/thread.html/{old}", folder)
    assert (len(download.written), download.notes) == (1, ())
    with pytest.raises(fm.FlakymineError, match="unknown or private"):
        fm.fetch(f"{server.url}/thread/{'z9' * 16}", folder)
