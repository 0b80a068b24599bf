import gzip
import io

import pytest

from flakymine.core.records import Message, Problem
from flakymine.readers.mail import mbox as mbox_module
from flakymine.readers.mail.mbox import is_mail, read_mail, read_stream, recognise
from flakymine.readers.registry import Content
from tests.readers.mail.writing import ENVELOPE, SENT, comment, from_mbox, mail, mbox

THREE = mbox(comment(1), mail(), comment(3))


class Trickle(io.RawIOBase):
    """Gives a few bytes at a time, and then fails if it is told to."""

    def __init__(self, data, error=None):
        self.data, self.error = io.BytesIO(data), error

    def read(self, size=-1):
        chunk = self.data.read(7)
        if not chunk and self.error:
            raise self.error
        return chunk


@pytest.mark.parametrize(
    "envelope",
    [
        "From ann at example.org  Tue Mar  5 10:11:12 2024",
        "From mboxrd@z Thu Jan  1 00:00:00 1970",
        "From 1792650000000000000@xxx Tue Mar 05 10:11:12 +0000 2024",
        "From - Tue Mar 05 10:11:12 2024",
        "From zoë@exämple.org Tue Mar  5 10:11:12 2024",
        "From MAILER-DAEMON",
        "From ann@example.org",
        "From ",
    ],
)
def test_every_archivers_envelope_starts_a_mail(envelope):
    data = THREE.replace(ENVELOPE, envelope.encode() + b"\n")
    assert recognise(data)
    assert from_mbox(data) == from_mbox(THREE)


@pytest.mark.parametrize(
    "saved",
    [
        THREE.replace(b"\n", b"\r\n"),
        b"\n\n" + THREE,
        b"Mail of March\n=============\n\n" + THREE,
        THREE.rstrip(),
        THREE.replace(b"\n\nFrom dev", b"\nFrom dev"),
        THREE + b"\n\n\n",
    ],
    ids=["crlf", "blank lines", "title", "no last newline", "no gaps", "blank end"],
)
def test_the_way_it_was_saved_makes_no_difference(saved):
    assert recognise(saved)
    assert from_mbox(saved) == from_mbox(THREE)


@pytest.mark.parametrize(
    "text",
    [
        "From here on it hangs.",
        "From the log of 10:11:12 in 2024\nError: no gear",
        "From Bo:\nSubject: gears\nDate: Monday",
        f"From {'ab' * 20} Mon Sep 17 00:00:00 2001\nFrom: Bo <bo@example.org>\nSubject: [PATCH] x",
    ],
)
def test_an_unquoted_from_line_stays_in_its_mail(text):
    first, _ = from_mbox(mbox(mail(f"Hi,\n\n{text}\n\nAnn\n"), mail()))
    assert first.body == f"Hi,\n\n{text}\n\nAnn"


def test_one_level_of_quoting_is_removed():
    (message,) = from_mbox(mbox(mail(">From me\n>>From you\n> From them\n")))
    assert message.body == "From me\n>From you\n> From them"


def test_the_envelope_dates_a_mail_unless_it_says_1970():
    undated = mbox(mail(Date=None))
    assert from_mbox(undated)[0].created_at == SENT.replace(second=15)
    (message,) = from_mbox(undated.replace(ENVELOPE, b"From mboxrd@z Thu Jan  1 00:00:00 1970\n"))
    assert (message.created_at, message.date_precision) == (None, "unknown")


def test_a_cut_anywhere_in_a_mail_keeps_those_before_it_and_invents_nothing():
    whole = mbox(comment(1), comment(2345))
    first, second = from_mbox(whole)
    start = whole.rindex(ENVELOPE)
    for cut in range(start + len(b"From dev-return"), whole.rindex(b"This is an automated")):
        if whole[:cut].endswith(b"\n\n"):
            continue  # This is how a whole file ends.
        read = from_mbox(whole[:cut])
        assert read[0] == first
        assert [type(item) for item in read].count(Problem) == 1, whole[start:cut]
        for item in read[1:]:
            assert isinstance(item, Problem) or (item.id == second.id and item.truncated)


def test_an_error_of_the_stream_comes_after_the_whole_mails():
    read = []
    with pytest.raises(EOFError):
        read.extend(read_stream(Content(Trickle(THREE[:-50], EOFError()), "list.mbox")))
    assert read == from_mbox(THREE)[:2]


def test_small_reads_give_the_same():
    assert list(read_stream(Content(Trickle(THREE), "list.mbox"))) == from_mbox(THREE)


def test_a_mail_past_the_limit_costs_only_itself(monkeypatch):
    monkeypatch.setattr(mbox_module, "MAX_MESSAGE_BYTES", 10_000)
    first, refused, last = from_mbox(mbox(comment(1), mail("gear\n" * 200_000), comment(3)))
    assert (first.comment_id, last.comment_id) == ("1", "3")
    assert refused.position == f"byte {len(mbox(comment(1)))}"
    assert "larger than the limit" in refused.reason


def test_a_mail_that_breaks_the_mime_library_costs_only_itself():
    nested = "Content-Type: message/rfc822\n\n" * 2000
    first, broken, last = from_mbox(
        mbox(comment(1), mail(nested, Content_Type="message/rfc822"), comment(3))
    )
    assert (first.comment_id, last.comment_id) == ("1", "3")
    assert "nested too deeply" in broken.reason


def test_a_file_that_starts_in_mid_mail_says_so():
    problem, *messages = from_mbox(b"the rest of a mail\n" * 100 + THREE)
    assert "not a whole mail" in problem.reason
    assert messages == from_mbox(THREE)


def test_single_mails_are_told_from_mboxes_and_from_other_text():
    assert is_mail(mail())
    assert not recognise(mail(THREE))
    assert read_mail(b"\nSaved mail\n\n" + mail(), "x") == read_mail(mail(), "x")
    for other in (
        b"From here on\nit is prose",
        b"Date: today\nServer: gear\n\n",
        b"<pre>\n" + THREE,
    ):
        assert not recognise(other)
        assert not is_mail(other)


def test_three_archivers_copies_of_a_month_have_the_same_ids(shared):
    copies = []
    for path in shared.glob("samples/mail/ponymail-unit-tests/maven-dev-2017-11-*.mbox.gz"):
        read = from_mbox(gzip.decompress(path.read_bytes()))
        assert all(isinstance(item, Message) for item in read)
        copies.append({message.id for message in read})
    assert len(copies) == 3
    assert copies[0] == copies[1] == copies[2]
    assert len(copies[0]) == 316


@pytest.mark.parametrize(("end", "is_cut"), [("It hangs again.", False), ("It hangs ag", True)])
def test_a_persons_mail_without_the_last_newline_is_whole_if_its_sentence_is(end, is_cut):
    message, *problems = from_mbox(mbox(mail(end)).rstrip())
    assert (message.body, message.truncated, len(problems)) == (end, is_cut, is_cut)


JOINED = [mail(f"Text {n}.\n", Message_ID=f"<{n}@example.org>") for n in range(3)]


@pytest.mark.parametrize("joint", [b"", b"\n", b"\n\n"])
@pytest.mark.parametrize("line_end", [b"\n", b"\r\n"])
def test_mails_joined_without_envelopes_are_parted(joint, line_end):
    data = joint.join(JOINED).replace(b"\n", line_end)
    for messages in (read_mail(data, "all.txt"), from_mbox(ENVELOPE + data + line_end)):
        assert [(m.mail_id[0], m.body) for m in messages] == [(n, f"Text {n}.") for n in "012"]


@pytest.mark.parametrize(
    ("body", "headers"),
    [
        (b"See this:\n\n" + JOINED[1], {}),
        (b"Hm.\n---------- Forwarded message ----------\n" + JOINED[1], {}),
        (b"Hm.\n\n" + mail(Message_ID=None), {}),
        (b"--- Below this line is a copy of the message.\n\n" + JOINED[1], {}),
        (JOINED[1], {"Content_Type": "message/rfc822"}),
        (
            b"--b\nContent-Type: message/rfc822\n\n" + JOINED[1] + b"--b--\n",
            {"Content_Type": "multipart/mixed; boundary=b"},
        ),
    ],
)
def test_a_forwarded_or_attached_mail_stays_in_its_mail(body, headers):
    assert [m.mail_id for m in read_mail(mail(body, **headers), "one.eml")] == ["one@example.org"]
