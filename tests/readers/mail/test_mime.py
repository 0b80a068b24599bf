import base64

import pytest

from flakymine.readers.mail.mbox import read_mail
from tests.readers.mail.writing import SENT, mail, read, read_one


def multipart(subtype, *parts):
    body = "".join(f"--cut\n{part}\n" for part in parts) + "--cut--\n"
    return read_one(body, Content_Type=f'multipart/{subtype};\n boundary="cut"')


@pytest.mark.parametrize(
    ("body", "charset", "encoding"),
    [
        (b"Zo=C3=AB's t=\nest", "utf-8", "quoted-printable"),
        (b"Zo=EB's test", '"ISO-8859-1"', "Quoted-Printable"),
        (base64.encodebytes("Zoë's test".encode("utf-16")), "utf-16", "base64"),
        ("Zoë's test".encode("cp1252"), "windows-1252", "8bit"),
        ("Zoë's test", "iso-8859-1", "8bit"),
        ("Zoë's test", "x-unheard-of", "x-unheard-of"),
        ("Zoë's test", "hex", None),
    ],
)
def test_encodings_and_charsets(body, charset, encoding):
    kind = f"text/plain; charset={charset}"
    assert (
        read_one(body, Content_Type=kind, Content_Transfer_Encoding=encoding).body == "Zoë's test"
    )


@pytest.mark.parametrize("charset", [None, "x", "us-ascii", "iso-8859-1"])
def test_western_text_under_a_missing_or_wrong_charset(charset):
    content_type = charset and f"text/plain; charset={charset}"
    assert read(b"Zo\xeb\x92s test", Content_Type=content_type)[0].body == "Zo\xeb\u2019s test"


def test_a_stray_byte_in_declared_utf_8_costs_only_itself():
    body = "Zoë ".encode() + b"\xff"
    assert read_one(body, Content_Type="text/plain; charset=utf-8").body == "Zoë \ufffd"


def test_headers_in_raw_latin_1():
    data = mail(subject="Größe", From_="Jürgen <j@example.org>").decode().encode("latin-1")
    [message] = read_mail(data, "one.eml")
    assert (message.author, message.title) == ("Jürgen", "Größe")


@pytest.mark.parametrize(
    ("subject", "title"),
    [
        ("=?utf-8?q?Zo=C3?=\n =?utf-8?q?=AB_fails?=", "Zoë fails"),
        ("Zoë’s =?utf-8?b?Z2Vhcg==?= fails", "Zoë’s gear fails"),
        ("C:\\users =?utf-8?q?gear?=", "C:\\users gear"),
        ("=?x-unheard-of?q?gear?=", "gear"),
        ("=?utf-8?b?x?=", "=?utf-8?b?x?="),
        ("a long\n\tsubject", "a long subject"),
    ],
)
def test_subjects(subject, title):
    assert read_one(subject=subject).title == title


def test_the_plain_alternative_is_read_and_attachments_are_not():
    assert (
        multipart("alternative", "Content-Type: text/html\n\n<b>rich</b>", "\nplain").body
        == "plain"
    )
    attachment = "Content-Disposition: attachment\n\nlog"
    image = "Content-Type: image/png\n\nPNG"
    assert multipart("mixed", "\nabove", attachment, image, "\nbelow").body == "above\nbelow"


def test_html_alone_is_read_as_a_browser_shows_it():
    markup = (
        "<style>p{}</style><p>It fails\n  on <b>List&lt;T&gt;</b>.<br>Again.</p>"
        "<blockquote>retest this<br>please</blockquote><pre>a\n  b</pre>"
    )
    text = "It fails on List<T>.\nAgain.\n> retest this\n> please\na\n  b"
    assert read_one(markup, Content_Type="text/html").body == text
    assert multipart("alternative", "\n", f"Content-Type: text/html\n\n{markup}").body == text


def test_a_multipart_without_its_boundary_is_kept_as_text():
    assert read_one("Hello.", Content_Type="multipart/mixed; boundary=gone").body == "Hello."


def test_parts_nested_without_end_are_refused():
    levels = "".join(
        f"--{level}x\nContent-Type: multipart/mixed; boundary={level + 1}x\n\n"
        for level in range(2000)
    )
    assert "nested" in read_one(levels, Content_Type="multipart/mixed; boundary=0x").reason


def test_flowed_lines_are_joined():
    body = "It fails \nat times.\n> retest \n> this\n-- \nAnn"
    message = read_one(body, Content_Type="text/plain; format=flowed")
    assert message.body == "It fails at times.\n> retest \n> this\n-- \nAnn"


@pytest.mark.parametrize(
    "date",
    [
        "Tue, 5 Mar 2024 10:11:12 -0000",
        "Tue, 5 Mar 2024 05:11:12 EST",
        "5 Mar 24 10:11:12",
        "Tue, 5 Mar 2024 10:11:12 +9999",
        "Tue, 5 Mar 2024 10:11:12 Mitteleuropäische Zeit",
        "2024-03-05T12:11:12+02:00",
    ],
)
def test_dates(date):
    assert read_one(Date=date).created_at == SENT


@pytest.mark.parametrize("date", [None, "", "soon", "Fri, 31 Feb 2024 10:11:12 +0000"])
def test_the_first_hop_stands_in_for_a_date(date):
    hops = (
        b"Received: by archive; Tue, 5 Mar 2024 10:20:00 +0000\n"
        b"Received: from gear\n by list; 5 Mar 2024 10:11:12 -0000\n"
    )
    assert read_mail(hops + mail(Date=date), "x")[0].created_at == SENT
    assert read_one(Date=date).date_precision == "unknown"


def test_damaged_headers_cost_neither_later_headers_nor_the_body():
    (unfolded,) = read_mail(mail(subject="Gears\nand oil"), "x")
    assert (unfolded.created_at, unfolded.body) == (SENT, "Hello.")
    (unparted,) = read_mail(mail("Hello.\n\nAnn").replace(b"\n\n", b"\n", 1), "x")
    assert unparted.body == "Hello.\n\nAnn"


@pytest.mark.parametrize(
    ("declared", "codec", "text"),
    [
        ("text/plain; charset=windows-874", "cp874", "ทดสอบ"),
        ("text/plain; charset=shift_jis", "cp932", "テスト①"),
        ("text/plain; charset=ISO-2022-JP", "iso2022_jp", "テスト"),
        ("text/plain; charset=ks_c_5601-1987", "cp949", "시험"),
        ("text/plain; charset=IBM852", "cp852", "żółw"),
        ("text/plain charset=koi8-r", "koi8_r", "тест"),
        ("TEXT/PLAIN;;; charset=3Dkoi8-r", "koi8_r", "тест"),
        ("text; charset = 'koi8-r'", "koi8_r", "тест"),
        ("plain/text", "utf-8", "café"),
        ("application/pgp; x-action=sign", "utf-8", "café"),
        ("multipart/alternative; boundary=absent", "utf-8", "café"),
    ],
)
def test_text_survives_its_content_type(declared, codec, text):
    assert read_one(text.encode(codec), Content_Type=declared).body == text


def test_an_inner_boundary_may_start_with_the_outer_one():
    body = (
        "--a\nContent-Type: multipart/alternative; boundary=a1\n\n"
        "--a1\nContent-Type: text/html\n\n<p>Rich</p>\n--a1\n\nPlain\n--a1--"
        "\n--a\n\nMore\n--a--\nEnd"
    )
    assert read_one(body, Content_Type="multipart/mixed; boundary=a").body == "Plain\nMore"


def test_text_in_an_unknown_charset_is_kept_and_reported():
    declared = "text/plain; charset=x-kiln"
    message, problem = read(b"Flaky \xa4\xa2", Content_Type=declared)
    assert (message.body[:5], "'x-kiln' is unknown" in problem.reason) == ("Flaky", True)
    assert read_one("café", Content_Type=declared).body == "café"


def test_a_mail_in_html_keeps_the_targets_of_its_links():
    body = '<a href="https://ci.test/1">This run</a>, '
    body += '<a href="https://ci.test/2">https://ci.test/2</a>'
    text = read_one(body, Content_Type="text/html").body
    assert text == "This run <https://ci.test/1>, https://ci.test/2"


@pytest.mark.parametrize(("year", "dated"), [(2031, 2024), (2019, 2019)])
def test_a_mail_cannot_be_written_after_its_delivery(year, dated):
    hop = "from a by b; Tue, 5 Mar 2024 10:11:15 +0000"
    assert read_one(Date=f"5 Mar {year} 10:00:00 +0000", Received=hop).created_at.year == dated
