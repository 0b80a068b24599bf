import pytest

import flakymine as fm
from flakymine.cli import main
from tests.builders import QUIET_FIX, REPORT, RERUN, message, write_threads


@pytest.fixture
def archive(tmp_path):
    return str(write_threads(tmp_path / "archive" / "a.jsonl", REPORT, QUIET_FIX, RERUN).parent)


def test_mine_prints_what_was_read_what_was_not_and_the_ranking(archive, tmp_path, capsys):
    (tmp_path / "archive" / "empty\x1b[2J.mbox").touch()
    assert main(["mine", archive]) == 0
    output, errors = capsys.readouterr()
    assert "Read 7 messages from 2 inputs." in output
    assert "Could not read (1 problem)" in output
    assert "Found 1 flaky test, 1 incident (0 unnamed) and 1 CI re-run." in output
    assert output.splitlines()[-1].split()[:3] == ["test_glaze", "acme/kiln", "fixed"]
    assert "\x1b" not in output
    assert errors == ""


def test_a_store_serves_as_the_path_of_later_commands(archive, tmp_path):
    store, tables = str(tmp_path / "study.db"), tmp_path / "tables"
    assert main(["mine", archive, "--store", store]) == 0
    assert main(["export", store, "-o", str(tables), "--format", "csv", "--table", "tests"]) == 0
    assert "test_glaze" in (tables / "tests.csv").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    "arguments",
    [
        ["mine"],
        ["mine", "nowhere"],
        ["mine", "{archive}", "--workers", "0"],
        ["mine", "{archive}", "--config", "nowhere.toml"],
        ["mine", "{archive}", "--store", "{archive}"],
        ["export", "--store", "{archive}/a.jsonl", "-o", "{archive}"],
    ],
)
def test_a_mistake_is_one_line_and_a_failing_status(arguments, archive, capsys):
    assert main([argument.format(archive=archive) for argument in arguments]) == 2
    output, errors = capsys.readouterr()
    assert output == ""
    assert errors.startswith("flakymine: ")
    assert errors.count("\n") == 1


def test_a_wrong_flag_is_one_line_too(capsys):
    with pytest.raises(SystemExit, match="2"):
        main(["mine", "--top", "many"])
    assert capsys.readouterr().err.count("\n") == 1


@pytest.mark.parametrize("as_flag", [[], ["--store"]])
def test_looking_with_other_settings_leaves_the_store_as_it_is(archive, tmp_path, as_flag, capsys):
    store, config = tmp_path / "study.db", tmp_path / "try.toml"
    config.write_text('[test_aliases]\ntest_glaze = "test_gloss"\n')
    main(["mine", archive, "--store", str(store)])
    before = store.read_bytes()
    given = [*as_flag, str(store)]
    assert main(["report", *given, "--keep", "relevant", "-o", str(tmp_path / "report.html")]) == 0
    assert main(["timeline", "test_gloss", *given, "--config", str(config)]) == 0
    assert "test_gloss" in capsys.readouterr().out
    assert store.read_bytes() == before


def test_stores_are_joined_and_rules_are_dropped_only_on_request(archive, tmp_path, capsys):
    fm.mine(archive, store=tmp_path / "kiln.db", rules=lambda message: None)
    fm.mine(message("Hello", repo="acme/oven"), store=tmp_path / "oven.db")
    join = ["mine", str(tmp_path / "*.db"), "--store", str(tmp_path / "both.db")]
    assert main(join) == 2
    assert "--drop-rules" in capsys.readouterr().err
    assert main([*join, "--drop-rules"]) == 0
    assert "Read 8 messages from 2 inputs." in capsys.readouterr().out
