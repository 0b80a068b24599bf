import html
import re

import pytest

from flakymine.readers.pages import read_html, read_text
from tests.readers.mail.writing import FOOTER, PULL, SENT, gitbox, indented, read_one

TITLE = "Fix <title> & <!-- in a title that is far too long to fit on one line of an archive"
PROSE = (
    "It hangs on List<T> about once in twenty runs, and only when the machine is busy with others."
)
JIRA = "https://issues.apache.org/jira/browse/WID-12"
SENDER = "GitBox <gi...@apache.org>"
# Each kind of mail: its subject, its body, and the id of its message.
MAILS = [
    (
        f"[PR] {TITLE} [widget]",
        gitbox("ann opened a new pull request, #12:", PULL, PROSE),
        "apache/widget#12/opened",
    ),
    (
        f"[GitHub] bo commented on issue #12: {TITLE}",
        gitbox(
            f"bo commented on issue #12: {TITLE}", f"{PULL}#issuecomment-123456789", PROSE, "-" * 64
        ),
        "apache/widget#12/comment-123456789",
    ),
    (
        f"Re: [PR] {TITLE} [widget]",
        f"bo commented on code in PR #12:\nURL: {PULL}#discussion_r5\n\n\n##########\na.py:\n"
        f"##########\n@@ -1 +1 @@\n+pass\n\nReview Comment:\n{indented(PROSE)}\n\n-- \n{FOOTER}",
        "apache/widget#12/inline-5",
    ),
    (
        f"[GitHub] widget pull request #12: {TITLE}",
        f"Github user bo commented on the pull request:\n\n    {PULL}#issuecomment-6\n\n"
        f"    {PROSE}\n\n---\n",
        "apache/widget#12/comment-6",
    ),
    (
        f"[jira] [Commented] (WID-12) {TITLE}",
        f"\n    [ {JIRA}?page=comment-tabpanel&focusedCommentId=7#comment-7 ] \n\n"
        f"Bo commented on WID-12:\n{'-' * 23}\n\n{PROSE}\n\n"
        "> Oil\n> ---\n>\n>    Key: WID-12\n\n--\nThis message was sent by Atlassian Jira\n",
        "WID-12/comment-7",
    ),
]
BANNER = "You are viewing a plain text version of this content. The canonical link for it is here."
POSTED = f"by {SENDER} on 2024/03/05 10:11:12 UTC"


def squeezed(text):
    """As tools that extract a page's text leave it: without indents and blank lines."""
    return "\n".join(line.strip() for line in text.split("\n") if line.strip())


def wrapped(text):
    """As mail-archive.com shows it: broken after a space near column 80."""
    return re.sub(r"(?m)^(?=.{80})( *[^ \n].{0,75} )(?=\S)", "\\1\n", text)


def pony_text(mails):
    (subject, body, _), *replies = mails
    rest = "".join(f"\n{s}\n\nPosted by {SENDER}.\n\n{b}" for s, b, _ in replies)
    return f"{BANNER}\n\nPosted to dev@widget.apache.org {POSTED}\n\n{subject}\n\n{body}{rest}"


def pony_html(mails):
    (subject, body, _), *replies = mails
    rest = "".join(
        f"<h2>{s}</h2>\n<b>Posted by {html.escape(SENDER)}.</b>"
        f"<hr/><pre>{html.escape(b)}</pre><hr/>\n"
        for s, b, _ in replies
    )
    return (
        f'<html><body><i>{BANNER}</i><hr/>Posted to <a href="/list.html">dev@widget.apache.org</a> '
        f"{html.escape(POSTED)}<br/><h1>{subject}</h1><pre>{html.escape(body)}</pre>"
        f"<hr/>\n{rest}</body></html>"
    )


def search_text(mails):
    hits = "".join(f"{s}\n\n2024-03-05 Thread GitBox\n{wrapped(b)}\n" for s, b, _ in mails)
    return f"Search results\n\n{hits}\n{len(mails)} matches\nMail list logo\n"


def search_html(mails, box='div class="msgBody"', inner="<pre>{}</pre>"):
    return "".join(
        '<h3><span class="subject"><a href="/dev@widget.apache.org/msg00001.html">'
        f"{html.escape(s)}</a>"
        '</span></h3><div class="darkgray font13"><span class="date">2024-03-05</span>'
        '<span class="thread">Thread</span><span class="sender">GitBox</span></div>'
        f"<{box}>{inner.format(html.escape(wrapped(b)))}</{box.split()[0]}>"
        for s, b, _ in mails
    )


def message_text(subject, body):
    byline = "Ann Lee Tue, 05 Mar 2024 03:11:12 -0700"
    return f"{subject}\n\n{byline}\n\n{wrapped(body)}\n\n  * Previous message\n  * View by thread\n"


def message_html(subject, body):
    return (
        f'<div class="msgHead"><h1><span class="subject">{html.escape(subject)}</span></h1>'
        '<span class="sender"><a href="/search?l=dev%40widget.apache.org">'
        "<span>Ann Lee</span></a></span>"
        '<span class="date">Tue, 05 Mar 2024 03:11:12 -0700</span></div><div class="msgBody">'
        f"<!--X-Body-of-Message--><pre>{html.escape(wrapped(body))}</pre></div>"
        '<div class="msgButtons">Next</div><input name="msgid" value="one@example.org">'
    )


def mod_mbox_text(subject, body):
    return (
        "widget-dev mailing list archives\nSite index\nFrom\tAnn Lee <a...@example.org>\n"
        f"Subject\t{subject}\nDate\tTue, 05 Mar 2024 10:11:12 GMT\n{body}\nMime\n"
        "  Unnamed text/plain (inline, None, 9 bytes)\nView raw message"
    )


def mod_mbox_html(subject, body):
    fields = {
        "from": "Ann Lee <a...@example.org>",
        "subject": subject,
        "date": "5 Mar 2024 10:11:12 GMT",
    }
    rows = "".join(
        f'<tr class="{name}"><td>{name}</td><td>{html.escape(value)}</td></tr>'
        for name, value in fields.items()
    )
    return (
        "<h1>widget-dev mailing list archives</h1>"
        f'<table id="msgview">{rows}<tr class="contents"><td>'
        f"<pre>{html.escape(body)}</pre></td></tr></table>"
        '<a href="http://mail-archives.apache.org/202403.mbox/raw/%3cone@example.org%3e">Raw</a>'
    )


def gist(messages):
    return [(m.id, m.title, " ".join(m.body.split()), m.truncated) for m in messages]


def expected(mails):
    return [(id, TITLE, PROSE, False) for _, _, id in mails]


@pytest.mark.parametrize("write", [pony_text, search_text])
@pytest.mark.parametrize("save", [str, squeezed])
def test_pages_of_many_mails_as_text(write, save):
    assert gist(read_text(save(write(MAILS)), "page.txt")) == expected(MAILS)


@pytest.mark.parametrize("write", [pony_html, search_html])
def test_pages_of_many_mails_as_html(write):
    messages = read_html(write(MAILS), "page.html")
    assert gist(messages) == expected(MAILS)
    assert {message.body for message in messages} == {PROSE}


@pytest.mark.parametrize("mail", MAILS, ids=[id for _, _, id in MAILS])
def test_pages_of_one_mail(mail):
    texts = [
        save(write(*mail[:2]))
        for write in (message_text, mod_mbox_text)
        for save in (str, squeezed)
    ]
    read = [read_text(text, "page.txt") for text in texts]
    read += [read_html(write(*mail[:2]), "page.html") for write in (message_html, mod_mbox_html)]
    for messages in read:
        assert gist(messages) == expected([mail])
        assert messages[0].created_at == SENT


@pytest.mark.parametrize("write", [message_html, mod_mbox_html])
def test_a_persons_mail_on_a_page_is_the_one_in_the_mbox(write):
    (message,) = read_html(write("Gears", PROSE), "page.html")
    assert (message.id, message.author) == (read_one(PROSE).id, "Ann Lee")
    assert message.project == "dev@widget.apache.org"


def test_pony_mail_dates_only_the_first_mail_and_holds_one_thread():
    talk = [("Gears", "They squeak.\nPosted by hand.\n", None), ("Oil", "Oil them.\n", None)]
    for first, reply in (read_text(pony_text(talk), "x"), read_html(pony_html(talk), "x")):
        assert (first.action, first.created_at, first.body) == ("opened", SENT, talk[0][1].strip())
        assert (reply.action, reply.date_precision, reply.thread) == (
            "commented",
            "unknown",
            first.thread,
        )


def test_threads_saved_into_one_file_are_all_read():
    text = pony_text(MAILS[:2]) + "\n" + pony_text(MAILS[3:])
    assert gist(read_text(text, "x")) == expected(MAILS[:2] + MAILS[3:])


def test_a_thread_at_pony_mails_cap_or_cut_short_is_reported():
    assert "partial" in read_text(pony_text(MAILS[:1] * 251), "x")[-1].reason
    page = pony_html(MAILS[:2])
    first, last, problem = read_html(page[: page.rindex("twenty")], "x")
    assert (first.truncated, last.truncated) == (False, True)
    assert "cut off" in problem.reason


def test_search_hits_are_dated_by_day_and_excerpts_are_truncated():
    excerpts = [(s, b[: b.index("twenty")], id) for s, b, id in MAILS[:2]]
    for messages in (
        read_text(search_text(excerpts), "x"),
        read_html(search_html(excerpts, "blockquote", "<span>{}</span>"), "x"),
    ):
        assert [m.id for m in messages] == [id for _, _, id in excerpts]
        assert {(m.body, m.truncated, m.date_precision) for m in messages} == {
            ("It hangs on List<T> about once in", True, "day")
        }


def test_bodies_without_any_page_around_them():
    text = "".join(f"{subject}\n{body}\n" for subject, body, _ in MAILS)
    assert gist(read_text(text, "x")) == expected(MAILS)


def test_a_hidden_address_is_revealed():
    hidden = "2a" + bytes(byte ^ 0x2A for byte in b"test@fast").hex()
    page = message_html("Gears", "NAME fails").replace(
        "NAME", f'<a data-cfemail="{hidden}">[hidden]</a>'
    )
    assert read_html(page, "x")[0].body == "test@fast fails"


def test_other_pages_are_left_alone():
    assert read_html("<h1>Gears</h1><pre>They squeak.</pre>", "x") is None
    assert read_text("Gears #12\nann commented on Mar 5, 2024\nThey squeak.", "x") is None


@pytest.mark.parametrize(
    ("page", "thread", "hits", "distinct", "precisions"),
    [
        ("000", "apache/tvm#5667", 3, 3, {"second", "unknown"}),
        ("001", "apache/mxnet#12069", 3, 3, {"day"}),
        ("003", "apache/mxnet#17808", 18, 6, {"unknown"}),
        ("004", "apache/mxnet#20823", 11, 11, {"second", "unknown"}),
    ],
)
def test_real_pages(shared, page, thread, hits, distinct, precisions):
    (path,) = shared.glob(f"samples/pages/{page}_*.txt")
    messages = read_text(path.read_text(encoding="utf-8"), path.name)
    assert (len(messages), len({message.id for message in messages})) == (hits, distinct)
    assert {message.date_precision for message in messages} == precisions
    assert {(m.thread_key, m.truncated) for m in messages} == {(thread, page == "003")}
    assert not any("automated message" in m.body or "logo" in m.body for m in messages)
