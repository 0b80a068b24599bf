import shutil
import subprocess
import sys
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

import flakymine as fm

FOLDER = Path(__file__).parents[1] / "notebooks"


@pytest.mark.parametrize("path", sorted(FOLDER.glob("*.ipynb")), ids=lambda path: path.stem)
def test_a_notebook_is_stored_clean_and_runs_offline(path, tmp_path):
    shutil.copytree(FOLDER / "data", tmp_path / "data")
    notebook = nbformat.read(path, as_version=4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    notebook.cells.insert(0, nbformat.v4.new_code_cell("import flakymine; flakymine.fetch = None"))
    NotebookClient(notebook, timeout=300, resources={"metadata": {"path": tmp_path}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", [])]
    assert [output.text for output in outputs if "Warning" in output.get("text", "")] == []
    assert any("fm-picture" in output.get("data", {}).get("text/html", "") for output in outputs)


def test_the_nightly_script_writes_a_store_and_a_report(tmp_path):
    shutil.copytree(fm.sample_archive(), tmp_path / "archive")
    printed = subprocess.check_output([sys.executable, FOLDER / "nightly.py", tmp_path], text=True)
    assert "test_batch_decode" in printed
    assert "test_gzip" in (tmp_path / "report.html").read_text(encoding="utf-8")
    assert "test_gzip" in set(fm.load(tmp_path / "study.db").tests.test)
