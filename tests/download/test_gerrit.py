import json
import re

import pytest

import flakymine as fm
from tests.download.services.server import Reply, path_ends

ADA = {"_account_id": 1, "name": "Ada Quill"}


def guarded(value):
    return Reply(b")]}'\n" + json.dumps(value).encode())


class Gerrit:
    PAGE_SIZE = 4

    def __init__(self):
        self.changes, self.comments, self.private = {}, {}, set()
        for day in range(1, 11):
            self.changes[day] = {
                "_number": day,
                "project": "acme/widget",
                "branch": "main",
                "subject": f"Oil gear {day}",
                "status": "NEW",
                "owner": ADA,
                "created": f"2024-01-{day:02} 10:00:00.500000000",
                "updated": f"2024-01-{day:02} 10:00:00.500000000",
                "messages": [],
            }

    def reply(self, number, day, text):
        time, change = f"{day} 10:00:00.500000000", self.changes[number]
        name = f"m{len(change['messages'])}"
        comment = {"id": name, "author": ADA, "updated": time, "message": text}
        self.comments.setdefault(number, []).append(comment)
        notice = "Patch Set 1:\n\n(1 comment)"
        change["messages"].append({"id": name, "author": ADA, "date": time, "message": notice})
        change.update(updated=time, total_comment_count=len(change["messages"]))

    def __call__(self, request):
        path = request.path.removeprefix("/a")
        if path == "/changes/":
            return self.search(request.query, set() if path != request.path else self.private)
        if match := re.fullmatch(r"/changes/(\d+)(/comments)?", path):
            number = int(match[1])
            return guarded({"/PATCHSET_LEVEL": self.comments[number]} if match[2] else {})
        return guarded({}) if path == "/projects/acme/widget" else Reply(b"Not found", 404)

    def search(self, query, hidden):
        terms = dict(re.findall(r'(\w+):"?((?<=")[^"+]+|\w+)', query["q"]))
        found = [
            change
            for number, change in self.changes.items()
            if terms.get("after", "") <= change["updated"] <= terms.get("before", "9")
            and terms.get("change", str(number)) == str(number)
            and terms.get("status", change["status"]) == change["status"]
            and number not in hidden
        ]
        found.sort(key=lambda change: change["updated"], reverse=True)
        rest = found[int(query["S"]) :]
        page = rest[: self.PAGE_SIZE]
        if len(rest) > len(page):
            page[-1] = page[-1] | {"_more_changes": True}
        return guarded(page)


@pytest.fixture
def server(serve):
    return serve(Gerrit())


@pytest.fixture
def fetch(server, folder):
    return lambda **options: fm.fetch("gerrit:acme/widget", folder, server=server.url, **options)


def numbers(download):
    return sorted(int(path.stem) for path in download.written)


def test_a_project_comes_as_a_file_a_change_and_then_only_what_is_new(server, fetch):
    assert numbers(fetch()) == list(range(1, 11))
    again = fetch()
    assert (again.written, again.requests) == ((), 2)
    server.service.reply(3, "2024-06-16", "Why?")
    assert numbers(fetch()) == [3]


def test_a_recheck_in_the_reply_box_is_mined(server, fetch, folder):
    server.service.reply(3, "2024-02-01", "recheck bug 1234567")
    fetch()
    study = fm.mine(folder, workers=1)
    assert study.problems.empty
    reruns = study.events[study.events.label == "ci_retrigger"]
    assert list(reruns.url) == [f"{server.url}/c/acme/widget/+/3"]


def test_many_changes_in_one_second_are_paged_through(server, fetch):
    for number in server.service.changes:
        server.service.reply(number, "2024-02-01", "Moved.")
    assert len(fetch().written) == 10


def test_an_interrupted_run_resumes_where_it_was(server, fetch):
    server.fail(Reply(status=503), when=path_ends("/changes/"), after=2, times=5)
    first = fetch()
    assert "stopped early" in first.incomplete[0]
    second = fetch()
    assert numbers(second) + numbers(first) == list(range(1, 11))
    assert second.requests <= 4


def test_the_period_can_be_widened_at_both_ends(fetch):
    assert numbers(fetch(since="2024-01-04", until="2024-01-06")) == [4, 5, 6]
    assert numbers(fetch(since="2024-01-02")) == [2, 3, 7, 8, 9, 10]


def test_comments_that_fail_are_reported_and_tried_again(server, fetch):
    server.service.reply(3, "2024-02-01", "recheck")
    server.fail(Reply(status=404), when=path_ends("/comments"))
    first = fetch()
    assert (len(first.written), len(first.incomplete)) == (10, 1)
    again = fetch()
    assert (numbers(again), again.incomplete) == ([3], ())


def test_a_login_is_used_and_brings_what_was_hidden(server, fetch, tmp_path):
    server.service.private = {2}
    assert len(fetch().written) == 9
    (tmp_path / ".netrc").write_text("machine 127.0.0.1 login ada password gear\n")
    assert numbers(fetch()) == [2]


def test_a_change_that_leaves_the_search_is_kept_current(server, fetch):
    server.service.changes[4]["status"] = "MERGED"
    assert len(fetch(search="status:NEW").written) == 9
    server.service.changes[3]["status"] = "MERGED"
    for number in (3, 4):
        server.service.reply(number, "2024-06-16", "Thanks.")
    assert numbers(fetch(search="status:NEW")) == [3]


def test_one_change_comes_by_its_url(server, folder):
    assert numbers(fm.fetch(f"{server.url}/c/acme/widget/+/7", folder)) == [7]
    with pytest.raises(fm.FlakymineError, match="no change 77"):
        fm.fetch(f"{server.url}/c/acme/widget/+/77", folder)


def test_an_unknown_project_is_an_error(server, folder):
    with pytest.raises(fm.FlakymineError, match="no project acme/wigdet"):
        fm.fetch(f"gerrit:{server.url}/acme/wigdet", folder)
