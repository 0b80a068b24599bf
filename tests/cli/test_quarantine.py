from flakymine.cli import main
from tests.analysis.ci.builds import issue, mined


def test_the_list_goes_to_the_output_and_what_it_lacks_beside_it(tmp_path, capsys):
    store = str(tmp_path / "study.db")
    study = mined(issue(1, "test_io.py::test_gzip"), issue(2, "org.kiln.DoorTest"), store=store)
    assert main(["quarantine", "maven", store]) == 0
    printed = capsys.readouterr()
    assert printed.out == f"{study.quarantine_list('maven')}\n"
    assert printed.err == "Not tests that maven can name: test_gzip\n"
