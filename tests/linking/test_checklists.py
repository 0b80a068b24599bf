from tests.linking.stories import incidents, issue, linked, pull

CHECKLIST = """
- [x] test_gzip #11
- [ ] test_lzma (not fixed yet)
- [x] test_bz2
- [ ] test_zstd #14
- [x] test_snappy disabled in #15
- ~~test_brotli~~ fixed in #16
- [ ] test_lz4, seen on #11
"""


def test_each_row_of_a_checklist_has_its_own_ending():
    assert incidents(
        issue(10, "Tracking: flaky tests", 0, CHECKLIST),
        pull(11, "Flush before reading", 1).merged(2),
        issue(14, "test_zstd is flaky", 1),
        pull(15, "Unblock the queue", 1).merged(2),
    ) == [
        ("test_brotli", "fixed", "10 16", "16"),
        ("test_bz2", "closed", "10", ""),
        ("test_gzip", "fixed", "10 11", "11"),
        ("test_lz4", "open", "10", ""),
        ("test_lzma", "open", "10", ""),
        ("test_snappy", "disabled", "10 15", ""),
        ("test_zstd", "open", "10 14", ""),
    ]


def test_a_tick_has_no_date():
    result = linked(issue(10, "Tracking: flaky tests", 0, CHECKLIST))
    assert {(one.ended_at, one.mitigated_at) for one in result.incidents} == {(None, None)}


def test_a_table_is_a_list_too():
    table = (
        "| Test | State |\n|---|---|\n| `PoolTest.testDrain` | fixed by #11 |\n"
        "| `PoolTest.testFill` | open |\n| KilnTest | testFire | muted |"
    )
    umbrella = issue(10, "[Umbrella] Flaky tests in CI", 0, table)
    assert incidents(umbrella, pull(11, "Flush before reading", 1).merged(2)) == [
        ("testDrain", "fixed", "10 11", "11"),
        ("testFill", "open", "10", ""),
        ("testFire", "disabled", "10", ""),
    ]


def test_a_part_of_a_report_is_not_all_its_tests():
    report = issue(10, "Flaky tests on macOS", 0, "- test_gzip\n- test_lzma")
    change = pull(11, "Fix a flaky test", 1, "Part of #10").merged(2)
    assert [one[:2] for one in incidents(report, change)] == [
        ("test_gzip", "open"),
        ("test_lzma", "open"),
        (None, "fixed"),
    ]


def test_word_of_one_tests_fix_does_not_end_another():
    umbrella = issue(10, "Tracking: flaky tests", 0, "- [ ] test_gzip\n- [ ] test_lzma")
    umbrella.says(3, "test_gzip was fixed by #11. test_lzma is still flaky.")
    assert ("test_lzma", "open", "10", "") in incidents(umbrella)


def test_an_umbrellas_cause_is_no_tests_cause():
    body = "- [ ] test_gzip (a race condition)\n- [ ] test_lzma\n\nThe first is due to a data race."
    result = linked(issue(10, "Tracking: flaky tests", 0, body))
    assert {one.cause for one in result.incidents} == {"unknown"}
