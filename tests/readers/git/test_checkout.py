from concurrent.futures import ThreadPoolExecutor

import pytest

import flakymine as fm
from flakymine.readers.git import history, read_clone

SKIP = '@pytest.mark.skip(reason="flaky")\n'


def python(marker="", name="test_gear", above=""):
    other = "def test_cog():\n    pass\n"
    return f"import pytest\n{above}\n\n{marker}def {name}():\n    turn()\n\n\n{other}"


def java(name, marker=""):
    others = "".join(
        f"  @Test\n  void testTooth{n}() {{\n    bite({n});\n  }}\n\n" for n in range(9)
    )
    return (
        f"class {name} {{\n{others}  @Test\n{marker}  void testTurns() {{\n    turn();\n  }}\n}}\n"
    )


def read(repository, **options):
    return list(read_clone(str(repository.path), "clone", **options))


def skipped(repository):
    tests = fm.mine(repository.path, repo="acme/widget", workers=1).tests
    rows = tests[tests.status == "disabled"]
    return list(zip(rows.test, rows.file, rows.skip_line, rows.skip_commit, strict=True))


def test_a_skip_is_followed_to_its_present_file_name_and_line(repository):
    repository.commit("Start", {"tests/test_a.py": python()})
    added = repository.commit("Tidy", {"tests/test_a.py": python(SKIP)})
    repository.commit("Move", {"tests/test_a.py": None, "tests/test b.py": python(SKIP)})
    renamed = python(SKIP, "test_wheel", above='NOTE = """\n\ndef test_text():\n"""')
    repository.commit("Rename", {"tests/test b.py": renamed})
    checkout = read(repository)[-1]
    [skip] = checkout.skips
    assert (skip.test, skip.names) == ("tests/test_a.py::test_gear", ("test_wheel",))
    assert [file.names for file in checkout.files] == [("test_wheel", "test_cog")]
    line = renamed.split("\n").index(SKIP.strip()) + 1
    assert skipped(repository) == [("test_wheel", "tests/test b.py", line, added)]


@pytest.mark.parametrize("file", ["GearTest.java", "WheelTest.java"])
def test_a_skip_ends_though_its_class_was_renamed_and_its_marker_reworded(repository, file):
    repository.commit("Start", {"GearTest.java": java("GearTest")})
    repository.commit("Tidy", {"GearTest.java": java("GearTest", "  @Ignore // flaky\n")})
    repository.commit(
        "Name", {"GearTest.java": None, file: java("WheelTest", "  @Ignore // flaky\n")}
    )
    repository.commit("Upgrade", {file: java("WheelTest", "  @Disabled // flaky\n")})
    assert [row[:2] for row in skipped(repository)] == [("testTurns", file)]
    repository.commit("Tidy again", {file: java("WheelTest")})
    assert skipped(repository) == []


def test_a_skip_that_only_a_subject_told_of_ends_with_its_test(repository):
    repository.commit("Start", {"tests/test_a.py": python()})
    repository.commit("Disable flaky test_gear", {"ci/excluded.txt": "test_gear\n"})
    assert [row[:2] for row in skipped(repository)] == [("test_gear", "ci/excluded.txt")]
    repository.commit("Tidy", {"tests/test_a.py": python(name="test_other")})
    assert skipped(repository) == []


def test_a_skip_in_a_language_that_is_not_read_stands_while_its_line_does(repository):
    plain = "class GearTest\n  def test_turns\n    turn\n  end\nend\n"
    repository.commit("Start", {"test/gear_test.rb": plain})
    marked = plain.replace("    turn", '    skip "flaky"\n    turn')
    added = repository.commit("Skip flaky test_turns", {"test/gear_test.rb": marked})
    assert skipped(repository) == [("test_turns", "test/gear_test.rb", 3, added)]
    repository.commit("Tidy", {"test/gear_test.rb": plain})
    assert skipped(repository) == []


def test_tests_get_their_owners(repository):
    owners = "* @acme/all\n/tests/ @acme/qa ann@example.org\n"
    repository.commit("Start", {"tests/test_a.py": python(), ".github/CODEOWNERS": owners})
    repository.commit("Tidy", {"tests/test_a.py": python(SKIP)})
    tests = fm.mine(repository.path, repo="acme/widget", workers=1).tests
    assert list(map(list, tests.owners)) == [["@acme/qa", "ann@example.org"]]


@pytest.mark.parametrize(
    ("path", "before", "old", "new", "expected"),
    [
        ("test_a.py", python(), "turn()", "turn(slowly=True)", ["test_gear"]),
        ("test_a.py", python(), "def test_cog", "@seed(1)\ndef test_cog", ["test_cog"]),
        ("test_a.py", python(), "    pass\n", "    pass\n\n\ndef test_new():\n    go()\n", []),
        ("test_a.py", python(), "import pytest", "import pytest\nLIMIT = 9", [""]),
        ("test_a.py", python(), "    turn()", "    # Why.\n    turn()", []),
        ("GearTest.java", java("GearTest"), "    bite(3);\n", "", ["GearTest::testTooth3"]),
        ("a_test.go", "func TestA(t T) {\n\tif a {\n\t\tb()\n\t}\n}\n", "b()", "c()", ["TestA"]),
        (
            "a.test.js",
            "describe('a b', f => {\n  it('c d', g => {\n    e()\n",
            "e()",
            "x",
            ["a b::c d"],
        ),
    ],
)
def test_the_tests_that_a_commit_edits(repository, path, before, old, new, expected):
    repository.commit("Start", {path: before})
    repository.commit("Edit", {path: before.replace(old, new), "README": "Gears"})
    message = read(repository)[1]
    assert [test.partition("::")[2] for test in message.changed_tests] == expected
    assert set(message.changed_files) == {"README", path}


def test_batches_on_an_executor_give_the_same(repository, monkeypatch):
    for marker in ("", SKIP, "", SKIP, SKIP + "@slow\n"):
        repository.commit("Edit", {"tests/test_a.py": python(marker)})
    alone = read(repository)
    monkeypatch.setattr(history, "_LANDINGS_A_BATCH", 2)
    with ThreadPoolExecutor(2) as executor:
        assert read(repository, map=executor.map) == alone
    assert [len(message.skip_changes) for message in alone[:-1]] == [0, 1, 1, 1, 0]


def test_a_gitlab_merge_is_of_its_merge_request(repository):
    repository.git("remote", "add", "origin", "git@gitlab.example.org:acme/parts/widget.git")
    repository.commit("Start")
    repository.git("switch", "-c", "topic")
    repository.commit("Steady test_gear")
    repository.git("switch", "main")
    repository.merge(
        "Merge branch 'topic' into 'main'\n\nSee merge request acme/parts/widget!7", "topic"
    )
    fix = read(repository)[1]
    assert (fix.repo, fix.thread) == ("acme/parts/widget", "!7")
    assert fix.url == f"https://gitlab.example.org/acme/parts/widget/-/commit/{fix.commit}"
