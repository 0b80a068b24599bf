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


def test_both_ends_of_a_huge_log_are_read():
    text = Text("Before.\n```\n" + "line\n" * MAX_TEXT_CHARS + "```\nAfter.")
    assert text.prose.split() == ["Before.", "After."]


def test_struck_out_words_are_not_prose():
    assert Text("It is ~~flaky~~ broken").prose == "It is  broken"
