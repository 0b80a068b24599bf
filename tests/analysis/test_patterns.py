import pytest

from tests.analysis.invented import event, incident, rows, study


@pytest.mark.parametrize(
    ("name", "directory", "suite"),
    [
        ("tests/io/test_read/TestGzip::test_empty", "tests/io", "test_read.TestGzip"),
        ("org/kiln/PoolTest::shouldDrain", "org/kiln", "PoolTest"),
        ("org/kiln::PoolIT", "org/kiln", "PoolIT"),
        ("net/pool::TestDrain", "net/pool", "unknown"),
        ("test_read::test_empty", "unknown", "test_read"),
        ("test_empty", "unknown", "unknown"),
    ],
)
def test_a_name_gives_its_directory_and_suite(name, directory, suite):
    one = study(incident(name, 0))
    assert one.hotspots().group.tolist() == [directory]
    assert one.hotspots(by="suite").group.tolist() == [suite]


def test_hotspots_are_a_pareto_table_with_the_unknown_last():
    names = ["net::a", "disk::b", "disk::c", None, None, None, "d", "e"]
    answer = study(*(incident(name, 0) for name in names)).hotspots()
    assert rows(answer, "group", "incidents", "cumulative_share", "tests") == [
        ("disk", 2, 0.25, ["b", "c"]),
        ("net", 1, 0.375, ["a"]),
        ("unknown", 5, 1, ["d", "e"]),
    ]


def test_platforms_come_from_titles_jobs_and_variants():
    rerun = incident("test_b", 3)
    platforms = study(
        incident("test_a", 0, title="test_a is flaky on Win64"),
        rerun,
        event(rerun, 4, "ci_retrigger", jobs=("windows-gpu",)),
        event(rerun, 5, "ci_retrigger", jobs=("linux", "macos")),
        incident("test_c", 3.5),
        incident("test_linux_paths", 9, title="test_linux_paths alarms in std::ios_base"),
        details={"test_c": {"variants": ("webkit",)}},
    )
    assert rows(platforms.hotspots(by="platform"), "group", "incidents") == [
        ("windows", 2),
        ("gpu", 1),
        ("webkit", 1),
        ("unknown", 1),
    ]
    assert rows(platforms.hotspots(by="first_seen"), "group", "tests")[0] == (
        "2021-01-04",
        ["test_b", "test_c"],
    )


def test_causes_by_remedy_show_the_unknown():
    answer = study(
        incident("a", 0),
        incident("b", 0, "fixed", 1),
        incident("c", 0, "fixed", 1, cause="network", remedy="retry"),
        incident("d", 0, cause="network"),
        incident("e", 0, "not_flaky", 1, cause="time"),
    ).causes()
    assert rows(answer, "cause", "remedy", "incidents", "share") == [
        ("network", "none", 1, 0.25),
        ("network", "retry", 1, 0.25),
        ("unknown", "none", 1, 0.25),
        ("unknown", "unknown", 1, 0.25),
    ]


@pytest.mark.parametrize(
    ("folders", "groups"),
    [
        (["test/e2e", "test/e2e", "e2e", "build/src/test/e2e"], {"test/e2e": 4}),
        (["org/acme/kiln/io", "org/acme/kiln/io", "o/a/k/io", "kiln/io"], {"org/acme/kiln/io": 4}),
        (["net/util", "disk/util", "util"], {"net/util": 1, "disk/util": 1, "util": 1}),
    ],
)
def test_one_folder_is_one_group_however_it_is_spelt(folders, groups):
    tests = (incident(f"{folder}::case{n}", 0) for n, folder in enumerate(folders))
    assert dict(rows(study(*tests).hotspots(), "group", "incidents")) == groups


def test_what_turned_out_steady_is_left_out_and_counted():
    both = study(incident("a", 0), incident("b", 0, "not_flaky", 1))
    for answer in (both.hotspots(), both.causes()):
        assert rows(answer, "incidents", "left_out") == [(1, 1)]
