from typing import get_args

import pytest

from flakymine import FlakymineError
from flakymine.core.config import Cause, load_config
from flakymine.extract.causes import CAUSES

TOML = """bots = ["café-bot"]

[repo_aliases]
"Acme/Kiln" = "acme/oven"
"acme/oven" = "https://github.com/acme/furnace.git"

[projects]
KILN = "acme/kiln"
"""


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_file_is_read_as_editors_save_it(tmp_path, encoding, newline):
    path = tmp_path / "flakymine.toml"
    path.write_text(TOML, encoding=encoding, newline=newline)
    config = load_config(path)
    assert config.bots == ("café-bot",)
    assert config.present_name("ACME/kiln") == "acme/furnace"
    assert config.projects == {"kiln": "acme/furnace"}


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("bots = [", "not valid TOML"),
        ("bots = 'one'", r"Expected `array`.*bots"),
        ("[[corrections]]\nmessage = 'm'\nadd = ['flaky']", r"'flaky'.*corrections\[0\]"),
        ("[[commands]]\nname = 'n'\npattern = '('", "bad pattern"),
        ("[repo_aliases]\n'a/b' = 'a/c'\n'a/c' = 'a/b'", "circle"),
        ("bot = ['one']", "`bot`; the keys are repo_aliases, test_aliases"),
        ("[[commands]]\nnome = 'n'", "the keys are name, pattern"),
        ("method = 'all'", "choose from both, rules, model"),
        ("[[corrections]]\nmessage = 'm'\nstatus = 'done'", "choose from open, fixed"),
        ("[[corrections]]\nmessage = 'm'\ncause = 'race'", "cause.*choose from .*concurrency"),
        ("[[corrections]]\nmessage = 'm'\n" * 2, "m has two corrections"),
        ("[projects]\nKILN = 'kiln'", "flakymine.toml: a repository is written"),
        ('bots = []\nmodel = "C:\\Users\\m.json"', "line 2.*model = .*single quotes"),
    ],
)
def test_a_mistake_is_named(tmp_path, text, complaint):
    path = tmp_path / "flakymine.toml"
    path.write_text(text)
    with pytest.raises(FlakymineError, match=complaint):
        load_config(path)


def test_a_correction_takes_the_causes_that_are_found():
    assert set(get_args(Cause)) == {*CAUSES, "unknown"}
