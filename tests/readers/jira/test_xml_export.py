from html import escape

import pytest

from flakymine.core.records import Reference
from flakymine.readers import limits
from flakymine.readers.containers.stream import Stream
from flakymine.readers.jira import xml_export
from flakymine.readers.registry import Content
from tests.readers.github.records import at, only_messages, split


def item(number, description="", rest=""):
    return f"""<item><title>[KILN-{number}] GlazeTest is flaky</title>
    <link>https://jira.acme.test/browse/KILN-{number}</link><key id="1">KILN-{number}</key>
    <description>{description}</description><reporter username="odile">Odile Varga</reporter>
    <created>Fri, 1 Mar 2024 10:30:00 +0100</created>{rest}</item>"""


def export(*items, prolog=""):
    return f'{prolog}<rss version="0.92"><channel>{"".join(items)}</channel></rss>'.encode()


def read(data):
    return xml_export.read_stream(Content(Stream([data]), "export.xml"))


def test_an_item_gives_what_rest_would():
    url = "https://github.com/acme/kiln/pull/8#issuecomment-55"
    relay = f'<p>bram commented on PR #8:<br/>\nURL: <a href="{url}">{url}</a></p>\n<p>retest</p>'
    rest = f"""<labels><label>flaky-test</label></labels><resolution id="3">Duplicate</resolution>
    <resolved>Sun, 3 Mar 2024 09:30:00 +0000</resolved>
    <comments>
    <comment id="901" author="bram" created="Sat, 2 Mar 2024 09:30:00 +0000">Again</comment>
    <comment id="902" author="githubbot">{escape(relay)}</comment></comments>
    <issuelinks><issuelinktype><outwardlinks description="duplicates"><issuelink>
    <issuekey>KILN-1</issuekey></issuelink></outwardlinks></issuelinktype></issuelinks>"""
    data = export(item(7, escape("<p>Él falla:</p><pre>\x1b[31ma < b</pre>"), rest))
    opened, reply, relayed, close = only_messages(read(data))
    assert (opened.title, opened.author, opened.created_at) == (
        "GlazeTest is flaky",
        "odile",
        at(1),
    )
    assert opened.body == "Él falla:\n\n```\n[31ma < b\n```"
    assert opened.tracker_labels == ("flaky-test",)
    assert opened.references == (Reference("duplicates", "KILN-1"),)
    assert (reply.id, reply.body, reply.created_at) == ("KILN-7/comment-901", "Again", at(2))
    assert (relayed.id, relayed.body) == ("acme/kiln#8/comment-55", "retest")
    assert (close.close_reason, close.created_at) == ("duplicate", at(3))


def test_an_unresolved_item_stays_open_in_any_language():
    data = export(item(7, rest='<resolution id="-1">Nicht erledigt</resolution>'))
    assert [message.action for message in only_messages(read(data))] == ["opened"]


@pytest.mark.parametrize(("account", "assignees"), [("7:a1", ("Bram Oud",)), ("-1", ())])
def test_jira_cloud_names_people_by_their_accounts(account, assignees):
    rest = f"""<assignee accountid="{account}">Bram Oud</assignee><comments>
    <comment id="1" author="7:b2">Mine</comment><comment id="2" author="7:c3">Hm</comment>
    </comments>"""
    data = export(item(7, rest=rest).replace('username="odile"', 'accountid="7:b2"'))
    messages = only_messages(read(data))
    assert [message.author for message in messages] == ["Odile Varga", "Odile Varga", "7:c3"]
    assert messages[0].assignees == assignees


def test_an_export_that_stopped_at_jiras_limit_says_so():
    page = '<issue start="0" end="1" total="{}"/>'
    assert split(read(export(page.format(1), item(7))))[1] == []
    messages, reasons = split(read(export(page.format(40), item(7))))
    assert (len(messages), reasons) == (1, ["the export is partial: it holds 1 of 40 issues"])


def test_an_item_past_the_limit_spares_the_others(monkeypatch):
    monkeypatch.setattr(limits, "MAX_RECORD_BYTES", 1000)
    messages, (reason,) = split(read(export(item(1), item(2, "x" * 400_000), item(3))))
    assert [message.thread for message in messages] == ["KILN-1", "KILN-3"]
    assert "over the limit" in reason


def test_no_entity_is_expanded(tmp_path):
    outside = tmp_path / "outside.txt"
    outside.write_text("from another file")
    prolog = f'<!DOCTYPE rss [<!ENTITY far SYSTEM "{outside.as_uri()}"><!ENTITY near "inner">]>'
    messages, (reason,) = split(read(export(item(7, "a &far; &near; b"), prolog=prolog)))
    assert [message.body for message in messages] == ["a &far; &near; b"]
    assert "Entity 'far' not defined" in reason


def test_a_broken_item_and_a_cut_spare_the_other_items():
    data = export(item(1), "<item><key>?<b></item>", item(3, "a &amp;lt; b"), item(4))[:-40]
    messages, reasons = split(read(data))
    assert [(m.thread, m.body) for m in messages] == [("KILN-1", ""), ("KILN-3", "a < b")]
    assert "XML is damaged" in reasons[0]
    assert reasons[-1] == "the export is cut off before its end"


def test_items_may_span_the_pieces_that_are_read():
    data = export(*(item(number, "x" * 400_000) for number in range(1, 7)))
    assert [len(message.body) for message in only_messages(read(data))] == [400_000] * 6


def test_other_feeds_are_not_exports():
    assert xml_export.recognise(export(item(7)))
    assert not xml_export.recognise(export("<item><title>News</title></item>"))


def test_a_relayed_review_comment_whose_dashes_jira_made_typographic():
    comment = (
        "<p>Github user bo commented on a diff in the pull request:</p>"
        "<p>https://github.com/apache/widget/pull/12#discussion_r7</p>"
        "<p>&#8212; Diff: a.py &#8212;<br/>+ oil()<br/>&#8212; End diff &#8211;</p>"
        '<p>See <a class="issue-link" data-issue-key="WID-2" href="x"><del>WID-2</del></a></p>'
    )
    item = f'<item><key>WID-1</key><comments><comment id="5">{escape(comment)}</comment></comments>'
    *_, review = read(f"<rss>{item}</item></rss>".encode())
    assert (review.comment_id, review.body) == ("7", "See WID-2")
