import pytest

from flakymine.views.markdown import code, link, table


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("@ann <b>[x](y)", "`@ann <b>[x](y)`"),
        ("a ``b`` c", "``` a ``b`` c ```"),
        ("one\n\n# two", "`one # two`"),
        (None, ""),
    ],
)
def test_archive_text_cannot_leave_its_code_span(text, expected):
    assert code(text) == expected


def test_only_web_addresses_become_links():
    assert link("12", "https://example.org/a)(b") == "[12](https://example.org/a%29%28b)"
    assert link("12", "javascript:alert(1)") == "12"


def test_a_bar_stays_in_its_cell():
    assert table(["test"], [["`a|b`"], [r"`c\|d`"]]).splitlines()[2:] == [
        r"| `a\|b` |",
        r"| `c\\\|d` |",
    ]
