import pytest

from flakymine.extract.spans import MAX_TEXT_CHARS, split_spans
from flakymine.extract.text import Text


def kind_of(word, text):
    [kind] = [span.kind for span in split_spans(text) if word in span.text]
    return kind


@pytest.mark.parametrize(
    ("text", "kind"),
    [
        ("List<Map> beats a > b, WORD", "prose"),
        ("> WORD\n\nmine", "quote"),
        ("mine\n\nFrom: Ines\nSent: Monday\n\nWORD", "quote"),
        ("mine\n-----Original Message-----\nWORD", "quote"),
        ("mine\n\nFrom: Ines\nSent: Monday\n\n```\nlog\n```\nWORD", "quote"),
        ("From: 1.2\nTo: 1.3\n\nWORD", "prose"),
        ("mine\n      > WORD", "quote"),
        ("bq.WORD\nmine", "quote"),
        ("On 4 May, Ines wrote:\n\n    WORD\n\n    more\n\nmine", "quote"),
        ("On 4 May, Ines wrote:\n\n    older\n\nWORD", "prose"),
        ("WORD, as Ines wrote:\n> older", "prose"),
        ('Ines wrote:\n"It is slow."\n\nWORD', "prose"),
        ("mine\n\nOn 4 May 2024, Ines <ines@example.org> wrote:\n\nWORD", "quote"),
        ("On 4 May 2024, Ines <ines@example.org> wrote:\n{quote}older{quote}\nWORD", "prose"),
        ("{quote}WORD{quote} mine", "quote"),
        ("bq. WORD\nmine", "quote"),
        ("```py\nWORD\n```\nmine", "code"),
        ("{code:java}WORD{code}", "code"),
        ("{noformat}\nWORD, and then the archive cut it", "code"),
        ("> ```\n> log\n\nWORD", "prose"),
        ("Write `{code}` for that. WORD", "prose"),
        ("<details><summary>Help</summary>\nWORD\n</details>", "folded"),
        ("<!-- WORD -->\nmine", "template"),
        ("- [ ] WORD", "unticked"),
        ("- [x] WORD", "prose"),
        ("### Steps to WORD", "template"),
        ("### test_gzip WORD", "prose"),
        ("| job | WORD |", "table"),
        ("diff --git a/x b/x\n@@ -1 +1 @@\n-old\n+WORD", "diff"),
        ("diff --git a/x b/x\n+new\n\nWORD", "prose"),
        ("java.lang.AssertionError: no\n\tat a.b.WORD(C.java:3)", "log"),
        ("node0 2024-01-01T10:00:00Z WORD", "log"),
        ("- WORD starts with a dash", "prose"),
    ],
)
def test_each_part_of_a_text_gets_its_kind(text, kind):
    assert kind_of("WORD", text) == kind


@pytest.mark.parametrize(
    "header",
    [
        "Von: Ines <ines@example.org>\nGesendet: Montag, 6. Mai 2024 10:15\nAn: Odile",
        "De\xa0: Ines\nEnvoyé\xa0: lundi 6 mai 2024 10:15\nÀ\xa0: Odile",
        "*Da:* Ines [mailto:\nines@example.org]\n*Inviato:* lunedì 6 maggio\n*A:* Odile",
        "De: Ines\nEnviado el: lunes, 6 de mayo\nPara: Odile",
        "От: Инес\nОтправлено: 6 мая 2024 г.\nКому: Одиль",
        "发件人：Ines\n发送时间：2024年5月6日\n收件人：Odile",
        "差出人: Ines\n送信日時: 2024年5月6日\n宛先: Odile",
        "보낸 사람: Ines\n보낸 날짜: 2024년 5월 6일\n받는 사람: Odile",
    ],
)
def test_all_under_a_block_of_headers_is_an_older_mail(header):
    assert Text(f"Thanks.\n\n{header}\n\nThe test is flaky.").prose == "Thanks."


@pytest.mark.parametrize(
    "intro",
    [
        "On Mon, May 6, 2024 at 10:15 AM Ines <\nines@example.org> wrote:",
        "Am 06.05.2024 um 10:15 schrieb Ines <ines@example.org>:",
        "Le 6 mai 2024 à 10:15, Ines <ines@example.org> a écrit\xa0:",
        "El 6/5/2024 a las 10:15, Ines <ines@example.org> escribió:",
        "Op 6 mei 2024 schreef Ines <ines@example.org> het\nvolgende:",
        "Ines <ines@example.org> 于2024年5月6日周一 10:15写道：",
        "2024年5月6日(月) 10:15 Ines <ines@example.org>:",
    ],
)
@pytest.mark.parametrize(
    ("older", "own"),
    [
        ("> It is flaky.\n\nAgreed.", ["Thanks.", "Agreed."]),
        ("    It is flaky.\n\nAgreed.", ["Thanks.", "Agreed."]),
        ("It is flaky.", ["Thanks."]),
    ],
)
def test_a_line_that_introduces_an_older_mail_goes_with_it(intro, older, own):
    assert Text(f"Thanks.\n\n{intro}\n\n{older}").prose.split() == own


def test_both_ends_of_a_huge_log_are_read():
    text = Text("Before.\n```\n" + "line\n" * MAX_TEXT_CHARS + "```\nAfter.")
    assert text.prose.split() == ["Before.", "After."]


def test_struck_out_words_are_not_prose():
    assert Text("It is ~~flaky~~ broken").prose == "It is  broken"
