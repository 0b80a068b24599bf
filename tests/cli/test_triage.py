import io
import json
import subprocess
import sys

import pytest

from flakymine.cli import main
from tests.analysis.ci.builds import issue, mined, write
from tests.readers.results.written import junit

GZIP = "tests.test_io.test_gzip"


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    mined(issue(1, GZIP, "```\nOSError: no heat\n```"), store="study.db")
    files = {
        "known.xml": junit(failed=GZIP),
        "other.xml": junit(failed=GZIP, error="KeyError: `a` | <b>@ann\x7f"),
        "new.xml": junit(failed=f"{GZIP} tests.test_io.test_new"),
        "green.xml": junit(GZIP),
        "cut.xml": junit(failed=GZIP)[:-3],
        "empty.xml": "",
    }
    write(tmp_path, files)
    return "study.db"


@pytest.mark.parametrize(
    ("arguments", "status", "printed"),
    [
        ("known.xml study.db", 0, "Known flakes: 1 of 1"),
        ("--store study.db known.xml green.xml --same-error", 0, "/issues/1"),
        ("other.xml study.db", 0, "known_flake (another error)"),
        ("other.xml study.db --same-error", 1, "another error"),
        ("new.xml study.db", 1, "Known flakes: 1 of 2"),
        ("green.xml study.db", 1, "No failure was found"),
        ("cut.xml study.db", 1, "cut off"),
        ("known.xml empty.xml study.db", 1, "it is empty"),
        ("known.xml missing.xml study.db", 2, "missing.xml"),
        ("known.xml", 2, "name one store"),
        ("study.db", 2, "at least one log"),
    ],
)
def test_exit_status(store, capsys, arguments, status, printed):
    assert main(["triage", *arguments.split()]) == status
    assert printed in "".join(capsys.readouterr())


def test_json_from_standard_input(store, capsys, monkeypatch):
    piped = io.BytesIO(junit(failed=GZIP).encode())
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(piped))
    assert main(["triage", "-", store, "--json"]) == 0
    [row] = json.loads(capsys.readouterr().out)
    assert (row["verdict"], row["test"], row["same_error"]) == ("known_flake", "test_gzip", True)


def test_in_markdown_an_error_stays_text(store, capsys):
    main(["triage", "other.xml", store, "--markdown"])
    row = capsys.readouterr().out.splitlines()[-1]
    assert "[open](https://github.com/acme/kiln/issues/1)" in row
    assert "`` KeyError: `a` \\| <b>@ann ``" in row


def test_no_heavy_library_is_loaded(store):
    code = (
        "import sys; from flakymine.cli import main; main(['triage', 'known.xml', 'study.db']);"
        "print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout
    assert "known_flake" in loaded
    assert set(loaded.split()).isdisjoint({"pandas", "numpy", "sklearn", "scipy", "matplotlib"})
