from flakymine.pipeline.job import code_version


def test_a_change_anywhere_in_the_package_changes_its_version(tmp_path):
    versions = set()
    for number, path in enumerate(["rules.py", "a_new_room/rules.py", "a_new_room/weights.json"]):
        for text in ("flaky", "flakey"):
            package = tmp_path / f"{number}-{text}"
            (package / path).parent.mkdir(parents=True)
            (package / path).write_text(f"{text} {number}")
            versions.add(code_version(package))
    assert len(versions) == 6
