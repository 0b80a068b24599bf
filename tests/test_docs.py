"""Every example in the README and docs/ runs. Those that need a network have valid arguments."""

import ast
import inspect
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

import flakymine as fm
from docs.api import api_page
from flakymine.cli import COMMANDS, build_parser, main

ROOT = Path(__file__).parent.parent
RELEASE = "aefed1f"
PAGES = [ROOT / "README.md", ROOT / "data/README.md", *sorted((ROOT / "docs").glob("*.md"))]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))


def commands_in(block, prompt):
    lines = block.replace("\\\n", " ").splitlines()
    for line in lines:
        if line.startswith(f"{prompt}flakymine "):
            words = shlex.split(line.removeprefix(prompt), comments=True)[1:]
            ends = [
                index for index, word in enumerate(words) if word in ("|", "||", "&&", ">", "<")
            ]
            yield words[: min(ends, default=None)]


def check_calls(block):
    for node in ast.walk(ast.parse(block)):
        if isinstance(node, ast.Call) and ast.unparse(node.func).startswith("fm."):
            keywords = {keyword.arg: None for keyword in node.keywords}
            if isinstance(node.func.value, ast.Name):
                inspect.signature(getattr(fm, node.func.attr)).bind(*node.args, **keywords)


def released_pages():
    listing = ["git", "-C", ROOT, "ls-tree", "-r", "--name-only", RELEASE]
    paths = subprocess.run(listing, capture_output=True, text=True).stdout.split()
    return [path for path in paths if path.endswith(".md")]


@pytest.fixture
def beside_the_data(tmp_path, monkeypatch):
    shutil.copytree(ROOT / "data", tmp_path / "data")
    monkeypatch.chdir(tmp_path)


@each_page
def test_examples_run(page, beside_the_data):
    run_examples(page.read_text(encoding="utf-8"), str(page))


# A copy without the history has no such pages, and skips this.
@pytest.mark.parametrize("page", released_pages())
def test_examples_of_the_last_release_still_run(page, beside_the_data):
    text = subprocess.check_output(["git", "-C", ROOT, "show", f"{RELEASE}:{page}"])
    run_examples(text.decode(), page)


def run_examples(text, page):
    names = {"__name__": "example"}
    for language, block in BLOCK.findall(text):
        if language == "python":
            exec(compile(block, page, "exec"), names)
        elif language == "py":
            check_calls(block)
        elif language == "toml":
            Path("flakymine.toml").write_text(block, encoding="utf-8")
            fm.classify("", config="flakymine.toml")
        elif language == "console":
            for words in commands_in(block, "$ "):
                assert main(words) == 0, words
        elif language == "sh":
            for words in commands_in(block, ""):
                build_parser().parse_args(words)


@each_page
def test_links_lead_somewhere(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#\s]*)#?([^)\s]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", h).lower().replace(" ", "-") for h in headings]


def test_every_page_command_and_public_name_is_documented():
    readme = PAGES[0].read_text(encoding="utf-8")
    assert [page.name for page in PAGES[2:] if f"docs/{page.name}" not in readme] == []
    manual = "".join(page.read_text(encoding="utf-8") for page in PAGES)
    assert [name for name in COMMANDS if f"flakymine {name}" not in manual] == []
    assert [name for name in fm.__all__ if f"fm.{name}" not in manual] == []


def test_the_api_page_is_that_of_the_docstrings():
    assert (ROOT / "docs/api.md").read_text(encoding="utf-8") == api_page(), "run `make docs`"
