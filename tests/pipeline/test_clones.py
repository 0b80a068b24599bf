from concurrent.futures import ThreadPoolExecutor

import pytest

import flakymine as fm
from flakymine.pipeline import ingest
from tests.builders import assert_same_tables
from tests.readers.git.conftest import Repository

TEST = "def test_glaze():\n    pass\n"
SKIPPED = f'import pytest\n\n\n@pytest.mark.skip(reason="flaky")\n{TEST}'


@pytest.fixture
def clone(tmp_path):
    made = Repository(tmp_path / "kiln")
    made.path.mkdir()
    made.git("init", "--initial-branch=main", "--template=")
    made.git("remote", "add", "origin", "https://github.com/acme/kiln")
    made.commit("Add a test", {"tests/test_kiln.py": TEST, "CODEOWNERS": "* @odile\n"})
    made.commit("Skip flaky test_glaze", {"tests/test_kiln.py": SKIPPED})
    return made


def test_the_tip_reaches_linking_under_an_alias_and_through_a_join(clone):
    study = fm.mine(fm.mine(clone.path), config={"repo_aliases": {"acme/kiln": "acme/oven"}})
    (test,) = study.tests.itertuples()
    assert (test.repo, test.file, test.owners) == ("acme/oven", "tests/test_kiln.py", ["@odile"])


def test_a_rewritten_branch_replaces_what_the_clone_held(clone, tmp_path):
    fm.mine(clone.path, store=tmp_path / "study.db")
    clone.git("reset", "--hard", "HEAD~1")
    clone.commit(
        "Skip the flaky test", {"tests/test_kiln.py": SKIPPED, "CODEOWNERS": "* @bertil\n"}
    )
    study = fm.mine(clone.path, store=tmp_path / "study.db")
    assert study.tests.owners.tolist() == [["@bertil"]]
    assert_same_tables(study, fm.mine(clone.path))


def test_the_workers_take_the_diffs_of_a_large_clone(clone, monkeypatch):
    monkeypatch.setattr(ingest, "PART_BYTES", -1)
    monkeypatch.setattr(ingest, "split", lambda file, _: [ingest.Part(file.path, 0, file.size)])
    with ThreadPoolExecutor(2) as executor:
        calls, spread = [], executor.map
        monkeypatch.setattr(executor, "map", lambda *work: calls.append(work) or spread(*work))
        study = fm.mine(clone.path, executor=executor, workers=2)
    assert calls
    assert_same_tables(study, fm.mine(clone.path, workers=1))
