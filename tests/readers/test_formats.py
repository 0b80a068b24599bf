import codecs
import json
import quopri

import pytest

import flakymine as fm
from flakymine.readers import Part, limits, read_part
from flakymine.readers.github import json_shapes
from flakymine.readers.mail import mbox as mail_reader
from tests.readers.files import issue, json_lines, mail, mbox, numbers, read_bytes

PAGE = """ann commented on issue #7: test_drain is flaky
URL: https://github.com/acme/widget/issues/7#issuecomment-70

   It’s failing again on the machine of Zoë Müller – a “déjà vu” since the last release.
"""
CLEAN = {
    "mbox": mbox([1, 2]).decode(),
    "mail": mail(1).decode(),
    "array": json.dumps([issue(1), issue(2)], indent=2, ensure_ascii=False),
    "lines": json_lines(issue(1), issue(2)).decode(),
    "page": PAGE,
}
SAVED_AS = {
    "bom": lambda text: text.encode("utf-8-sig"),
    "crlf": lambda text: text.replace("\n", "\r\n").encode(),
    "cr": lambda text: text.replace("\n", "\r").encode(),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "big-endian": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "utf-16 without a mark": lambda text: text.encode("utf-16-le"),
    "utf-32": lambda text: text.encode("utf-32"),
    "blank lines": lambda text: f"\n \n\r\n{text}".encode(),
    "title": lambda text: f"Export of the widget project\nMarch 2021\n\n{text}".encode(),
    "http headers": lambda text: f"HTTP/2.0 200 OK\nServer: x\r\n\r\n{text}".encode(),
}


@pytest.mark.parametrize("saved_as", SAVED_AS)
@pytest.mark.parametrize("kind", CLEAN)
def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path, kind, saved_as):
    messages, problems = read_bytes(tmp_path, CLEAN[kind].encode())
    assert messages and not problems
    assert read_bytes(tmp_path, SAVED_AS[saved_as](CLEAN[kind])) == (messages, [])


@pytest.mark.parametrize("kind", ["array", "lines", "page"])
def test_a_legacy_code_page(tmp_path, kind):
    expected = read_bytes(tmp_path, CLEAN[kind].encode())
    assert read_bytes(tmp_path, CLEAN[kind].encode("cp1252")) == expected


@pytest.mark.parametrize(
    ("body", "code_page"),
    [("it’s", "cp1252"), ("São Tomé", "cp1252"), ("テストが時々失敗します。", "utf-8")],
)
def test_a_short_text_keeps_its_letters(tmp_path, body, code_page):
    [message], _ = read_bytes(tmp_path, json_lines(issue(1, body)).decode().encode(code_page))
    assert message.body == body


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (codecs.BOM_UTF8 + b" \r\n", "empty"),
        (b"<html><head><title>502 Bad Gateway</title></head></html>", "error page: '502 Bad"),
        (b"<?xml version='1.0'?>\n<Error><Message>Access Denied</Message></Error>", "error page"),
        (b"404: Not Found", "error page"),
        (b"HTTP/1.1 403 Forbidden\r\n\r\nNo.", "error page"),
        (b"<!DOCTYPE html><title>Soup &amp; bread</title>", "no known kind: 'Soup & bread'"),
        (b"name,age\nann,3\n", "unknown format, starting 'name,age'"),
        (b"[section]\nkey = 1\n", "unknown format"),
        (b"%PDF-1.7\n", "PDF"),
        (b"\x7fELF\x02\x01\0\0\0\0", "binary"),
        (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
        (b'{"colour": "red"}\n' * 50, "50 records, the first with the keys 'colour'"),
    ],
)
def test_what_is_not_read_is_one_problem_that_names_the_cause(tmp_path, data, cause):
    messages, [problem] = read_bytes(tmp_path, data)
    assert not messages
    assert cause in problem.reason


@pytest.mark.parametrize("data", [b"[]", b"[\n\n]\n", b"[][]", b"[[]]"])
def test_an_empty_array_is_a_valid_answer(tmp_path, data):
    assert read_bytes(tmp_path, data) == ([], [])


def test_a_stray_nul_makes_no_binary_file(tmp_path):
    messages, problems = read_bytes(tmp_path, mail(1) + b"log\0line\n")
    assert (numbers(messages), problems) == ([1], [])


def test_a_mail_that_starts_with_json_is_a_mail(tmp_path):
    data = b"From: ann@example.org\nSubject: Data\nMessage-ID: <5@x>\n\n" + json_lines(issue(1))
    messages, problems = read_bytes(tmp_path, data)
    assert (numbers(messages), problems) == ([5], [])


def test_a_broken_first_line_is_no_title(tmp_path):
    messages, [problem] = read_bytes(tmp_path, json_lines(issue(1), issue(2))[20:])
    assert (numbers(messages), problem.position) == ([2], "byte 0")


def test_timeline_events_learn_their_thread_from_a_sibling(tmp_path):
    act = {"actor": {"login": "ann"}, "created_at": "2021-03-04T05:06:07Z"}
    url = "https://github.com/acme/widget/issues/7#issuecomment-70"
    events = [
        {"event": "closed", **act},
        {"event": "commented", "html_url": url, "body": "Hi", **act},
    ]
    messages, problems = read_bytes(tmp_path, json.dumps(events).encode())
    assert (numbers(messages), problems) == ([7, 7], [])


def test_a_crash_on_one_record_spares_the_others(tmp_path, monkeypatch):
    read_record = json_shapes.read_record

    def fragile(record):
        return record.values["absent"] if record.values["number"] == 2 else read_record(record)

    monkeypatch.setattr(json_shapes, "read_record", fragile)
    messages, [problem] = read_bytes(tmp_path, json_lines(issue(1), issue(2), issue(3)))
    assert numbers(messages) == [1, 3]
    assert "KeyError" in problem.reason


@pytest.mark.parametrize("top", [b"", b"\n"])
def test_a_crash_in_a_stream_format_is_a_problem(tmp_path, monkeypatch, top):
    monkeypatch.setattr(mail_reader, "read_stream", lambda *_: 1 / 0)
    assert "ZeroDivisionError" in read_bytes(tmp_path, top + mbox([1]))[1][0].reason


def test_a_message_past_the_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_MESSAGE_BYTES", 1000)
    assert "larger than" in read_bytes(tmp_path, mail(1) + b"log\n" * 300)[1][0].reason
    messages, [problem] = read_bytes(tmp_path, json_lines(issue(1, "x" * 1001), issue(2)))
    assert numbers(messages) == [2]
    assert "limit" in problem.reason


def test_a_page_that_a_browser_saved_as_a_single_file(tmp_path):
    page = (
        '<html><body>Posted to <a href="/">dev@example.org</a> by ann@example.org'
        " on 2024/03/05 10:11:12 UTC<h1>Gears</h1><pre>The café squeaks.</pre></body></html>"
    ).encode()
    saved = (
        b'From: <Saved by Blink>\nSubject: Gears\nContent-Type: multipart/related; boundary="b"\n\n'
        b"--b\nContent-Type: text/html\nContent-Transfer-Encoding: quoted-printable\n\n"
        b"%b\n--b\nContent-Type: text/css\n\npre {}\n--b--\n" % quopri.encodestring(page)
    )
    [message], problems = read_bytes(tmp_path, saved)
    assert ([message], problems) == read_bytes(tmp_path, page)
    assert message.body == "The café squeaks."


def test_a_page_under_thousands_of_blank_lines(tmp_path):
    first, _, rest = (fm.sample_archive() / "ponymail-thread.txt").read_text().partition("\n")
    clean, padded = (
        read_bytes(tmp_path, f"{first}\n{gap}{rest}".encode()) for gap in ("", "  \n" * 5000)
    )
    assert padded == clean != ([], [])


def test_a_page_of_tags_that_are_never_closed_is_refused(tmp_path):
    page = b'<html><span class="js-issue-title">Gears</span>' + b"<div>" * 5000
    _, [problem] = read_bytes(tmp_path, page)
    assert "nested too deeply" in problem.reason


def test_a_log_with_a_line_of_json_near_its_top_is_a_log(tmp_path):
    log = (
        '[INFO] Scanning\n{"level": "info"}\n--- FAIL: TestGlaze (0.52s)\nFAIL\nFAIL\tkiln\t0.6s\n'
    )
    size = (tmp_path / "build.log").write_text(log)
    [report] = read_part(Part(str(tmp_path / "build.log"), 0, size))
    assert "TestGlaze" in report.failures[0].test
