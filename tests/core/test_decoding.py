import pytest

from flakymine.core.decoding import decode, to_text


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_a_file_as_editors_save_it(codec):
    assert to_text("The café’s test".encode(codec)) == "The café’s test"


@pytest.mark.parametrize(
    "top",
    [
        '<meta charset="koi8-r">',
        "<META HTTP-EQUIV=Content-Type CONTENT='text/html; charset=KOI8-R'>",
        '<?xml version="1.0" encoding="koi8-r"?>',
    ],
)
@pytest.mark.parametrize("codec", ["koi8_r", "utf-8"])
def test_a_page_in_its_declared_charset_or_saved_again_in_utf8(top, codec):
    assert to_text(f"{top}тест".encode(codec)) == f"{top}тест"


@pytest.mark.parametrize("charset", [None, "no-such", "base64", "a\0b"])
def test_a_name_that_is_no_charset_leaves_windows_1252(charset):
    assert decode(b"caf\xe9", charset) == "café"
