import pytest

from tests.readers.mail.writing import FOOTER, PULL, TRAILER, read_one


def test_replies_are_threaded_by_their_headers():
    root = read_one()
    reply = read_one(
        subject="Re: RE: Gears",
        Message_ID="<three@example.org>",
        In_Reply_To="<two@example.org> (Bo's message)",
        References="<one@example.org>\n <two@example.org>",
    )
    assert (root.action, root.thread, root.thread_kind) == ("opened", "one@example.org", "mail")
    assert (reply.action, reply.thread, reply.title) == ("commented", root.thread, "Gears")
    assert (reply.mail_id, reply.in_reply_to) == ("three@example.org", "two@example.org")


def test_an_encoded_parent_is_decoded():
    assert read_one(In_Reply_To="=?utf-8?q?=3Ctwo=40example=2Eorg=3E?=").thread == "two@example.org"


def test_equal_subjects_make_no_thread_and_a_shared_id_no_copy():
    assert read_one("One.", Message_ID=None).thread != read_one("Two.", Message_ID=None).thread
    assert read_one("One.").id != read_one("Two.").id


@pytest.mark.parametrize(
    ("sender", "author"),
    [
        ('"Lee, Ann" <ann@example.org>', "Lee, Ann"),
        ("ann at example.org (=?ISO-8859-1?Q?Zo=EB?=)", "Zoë"),
        ("ann@example.org", "ann@example.org"),
        ("Ann Lee", "Ann Lee"),
        ("(" * 5000, "(" * 5000),
        (None, None),
    ],
    ids=range(6),
)
def test_authors(sender, author):
    assert read_one(From_=sender).author == author


@pytest.mark.parametrize(
    "header",
    [
        {"List_Post": "<mailto:dev@widget.apache.org>", "To": "bo@example.org"},
        {"List_Id": '"Widgets" <dev.widget.apache.org>'},
        {"To": "dev@widget.apache.org"},
    ],
)
def test_the_list_is_the_project(header):
    assert read_one(**header).project == "dev@widget.apache.org"


@pytest.mark.parametrize(
    "trailer",
    [
        TRAILER,
        TRAILER + TRAILER,
        TRAILER.replace("\n", " \n"),
        f"{'_' * 47}\nGears mailing list\ngears at example.org\nhttps://example.org/listinfo/gears\n",
        "-------------- next part --------------\nAn HTML attachment was scrubbed...\n",
    ],
)
def test_only_the_lists_trailer_is_removed(trailer):
    text = "Failing:\n- test_gear\n--\n-- verbose\n---\nAnn"
    assert read_one(f"{text}\n{trailer}").body == text


def test_a_persons_answer_to_a_notification_is_their_own_mail():
    quoted = f"bo commented on PR #12:\nURL: {PULL}#issuecomment-1\n\n{FOOTER}".replace(
        "\n", "\n> "
    )
    for subject in ("Re: [PR] Oil [widget]", "Re: [jira] [Created] (WID-1) Oil"):
        message = read_one(f"I have created WID-2:\nsee there.\n\n> {quoted}", subject)
        assert (message.thread_kind, message.author, message.is_bot) == ("mail", "Ann Lee", False)


@pytest.mark.parametrize(
    "header",
    [
        'Message from Bo <bo@example.org> of "Tue, 5 Mar 2024."\n\t<root@example.org>',
        'Your message of "Tue, 5 Mar 2024." <root@example.org>',
        "Bo <bo@example.org> wrote <root@example.org>",
        "<root@example.org>; from Bo <bo@example.org> on Tue, Mar 5, 2024",
        "<root@example.org> (Bo's message of Tuesday)",
    ],
)
def test_words_around_the_parents_id(header):
    message = read_one(In_Reply_To=header)
    assert (message.thread, message.in_reply_to) == ("root@example.org", "root@example.org")


def test_an_address_alone_is_no_parent():
    message = read_one(In_Reply_To='Message from Bo <bo@example.org> of "Tue, 5 Mar 2024."')
    assert (message.thread, message.in_reply_to) == ("one@example.org", None)
