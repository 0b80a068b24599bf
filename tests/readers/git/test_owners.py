import pytest

from flakymine.readers.git.owners import read_owners


def owners(files, path, host="github.com"):
    data = {
        name: text if isinstance(text, bytes) else text.encode() for name, text in files.items()
    }
    return " ".join(read_owners(data, data.__getitem__, host).of(path))


@pytest.mark.parametrize(
    ("pattern", "path", "on_github", "on_gitlab"),
    [
        ("*", "a/b.py", True, True),
        ("*.py", "a/b.py", True, True),
        ("*.py", "a/b.PY", False, False),
        ("qa/", "x/qa/y/b.py", True, True),
        ("/qa/", "x/qa/b.py", False, False),
        ("/qa/*", "qa/b.py", True, True),
        ("/qa/*", "qa/y/b.py", False, False),
        ("/qa", "qa/b.py", True, False),
        ("qa/b.py", "x/qa/b.py", False, True),
        ("/qa/**/b.py", "qa/b.py", True, True),
        ("/qa/**/b.py", "qa/x/y/b.py", True, True),
        ("**/qa", "x/y/qa/b.py", True, False),
        ("b?.py", "b1.py", True, True),
        ("b[0-9].py", "b1.py", False, True),
        ("b[9-0].py", "b1.py", False, False),
        ("a\\ b/", "a b/c.py", True, True),
        ("c++/(x).py", "c++/(x).py", True, True),
        ("büro/", "büro/a.py", True, True),
    ],
)
def test_patterns(pattern, path, on_github, on_gitlab):
    files = {"CODEOWNERS": f"{pattern} @ann\n"}
    assert bool(owners(files, path)) == on_github
    assert bool(owners(files, path, "gitlab.com")) == on_gitlab


def test_on_github_the_last_valid_rule_wins_even_without_owners():
    files = {"CODEOWNERS": "* @all\n/qa/ @ann @acme/qa # not @bo\n/qa/old/\n/qa/ nobody\n!/qa/ @cy"}
    assert owners(files, "qa/a.py") == "@ann @acme/qa"
    assert owners(files, "qa/old/a.py") == ""


def test_on_gitlab_each_section_has_its_say():
    text = """* @all
[Quality][2] @qa
tests/
tests/slow/ @ann
^[Go] @gophers
!vendor/
*.go
[quality]
/tests/new/ @@maintainer
"""
    files = {".gitlab/CODEOWNERS": text}
    assert owners(files, "tests/a.go") == "@all @qa @gophers"
    assert owners(files, "tests/slow/vendor/a.go") == "@all @ann"
    assert owners(files, "tests/new/a.py") == "@all @@maintainer"


def test_each_service_looks_in_its_own_order():
    files = {".github/CODEOWNERS": "* @hub", "CODEOWNERS": "* @root", "docs/CODEOWNERS": "* @docs"}
    assert (owners(files, "a.py"), owners(files, "a.py", "gitlab.com")) == ("@hub", "@root")
    assert owners({}, "a.py") == ""


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows(encoding):
    assert owners({"CODEOWNERS": "*.py @ann\r\n*.go @bo\r\n".encode(encoding)}, "a.py") == "@ann"


def test_thousands_of_rules():
    files = {"CODEOWNERS": "".join(f"**/part{n}/**/*.py @team{n}\n" for n in range(5000))}
    assert owners(files, "x/part4321/y/a.py") == "@team4321"
