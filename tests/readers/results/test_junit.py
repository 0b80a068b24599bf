from datetime import UTC, datetime

import pytest

from flakymine.core.results import Failure
from flakymine.testnames import parse_name
from tests.readers.results.written import case, failures, junit, problem, read, report

PLAIN = junit("kiln.OvenTest.testWarm", "kiln.OvenTest.testCool", error="zu heiß", day=2)
FAILS = '<failure message="no heat"/>'


def test_failures_are_named_and_passes_and_skips_counted():
    found = report(PLAIN.replace("</testsuite>", f"{case('A.b', '<skipped/>')}</testsuite>"))
    assert found.failures == (Failure("kiln.OvenTest.testCool", "zu heiß"),)
    assert (found.passed, found.skipped) == (("kiln.OvenTest.testWarm",), 1)
    assert found.time == datetime(2024, 3, 2, 12, tzinfo=UTC)


@pytest.mark.parametrize(
    "saved",
    [
        f"\n<!-- <html> -->\n{PLAIN}",
        f'<?xml version="1.0"?><!DOCTYPE testsuite>\n<?xml-stylesheet href="a.xsl"?>{PLAIN}',
        f'<?xml version="1.0" encoding="UTF-16"?>{PLAIN}'.encode("utf-16"),
        f'<?xml version="1.0" encoding="ISO-8859-1"?>{PLAIN}'.encode("latin-1"),
        PLAIN.encode("utf-8-sig"),
        PLAIN.replace("<testsuite", '<testsuite xmlns="urn:kiln"'),
        PLAIN.replace("</testcase>", "<system-out>\x1b\x00&#27;</system-out></testcase>"),
        f'<?xml version="1.0"?>{junit("A.b")}\n<?xml version="1.0"?>{PLAIN}',
    ],
)
def test_a_report_reads_the_same_however_it_was_saved(saved):
    assert failures(saved) == [("kiln.OvenTest.testCool", "zu heiß")]


@pytest.mark.parametrize(
    ("attributes", "path"),
    [
        ('classname="tests.test_io.TestRead" name="test_gzip[a b]"', "test_io TestRead test_gzip"),
        ('classname="kiln.OvenTest$Door" name="opens(int)[2]"', "OvenTest Door opens"),
        ('classname="kiln.OvenTest" name="[2] hot"', "kiln OvenTest"),
        ('classname="kiln.OvenTest" name="initializationError"', "kiln OvenTest"),
        ('classname="example.com/kiln/oven" name="TestCool/slow"', "kiln oven TestCool"),
        ('classname="kiln::oven" name="tests::cools"', "oven tests cools"),
        ('classname="Oven cools" name="Oven cools" file="src/oven.test.js"', "oven Oven cools"),
    ],
)
def test_each_dialect_names_its_test(attributes, path):
    [(spelling, _)] = failures(f"<testsuite><testcase {attributes}>{FAILS}</testcase></testsuite>")
    assert " ".join(parse_name(spelling).path).endswith(path)


@pytest.mark.parametrize(
    ("suite", "cases", "passed_too", "is_forgiven"),
    [
        ("", case("A.b", "<flakyFailure/><flakyError/>"), True, True),
        ("", case("A.b", f"{FAILS}<rerunFailure/>"), False, False),
        ("", case("A.b", FAILS) + case("A.b"), True, False),
        ("", case("A.b", FAILS) + case("A.b", FAILS), False, False),
        ('name="pytest"', case("A.b") + case("A.b") + case("A.c"), True, True),
        ('schema="surefire-test-report.xsd"', case("A.b", FAILS) + case("A.b"), False, False),
        ("", case("A.[1] hot", FAILS) + case("A.[1] hot"), False, False),
        ("", case(".it works", FAILS) + case(".it works"), False, False),
    ],
)
def test_a_retry_is_told_from_two_cases_of_one_name(suite, cases, passed_too, is_forgiven):
    [failure] = report(f"<testsuite {suite}>{cases}</testsuite>").failures
    assert (failure.passed_too, failure.is_forgiven) == (passed_too, is_forgiven)


@pytest.mark.parametrize(
    ("xml", "error"),
    [
        ('<testsuite name="A"><error message="no class"/></testsuite>', "A: no class"),
        (f'<testsuite name="A" errors="1">{case("A.b")}</testsuite>', "counts 1 failed"),
        (f'<testsuites failures="1">{junit("A.b")}</testsuites>', "counts 1 failed"),
        (junit(failed=".tests", error="collection failure"), "collection failure"),
        (junit(failed="oven.TestMain"), "TestMain"),
    ],
)
def test_what_no_test_accounts_for_is_a_failure_without_a_name(xml, error):
    [(test, said)] = failures(xml)
    assert test is None
    assert error in said


def test_a_program_that_ctest_cannot_find_has_failed():
    skipped = '<skipped message="Unable to find executable"/>'
    xml = f'<testsuite><testcase name="oven" status="notrun">{skipped}</testcase></testsuite>'
    assert failures(xml) == [("oven", "Unable to find executable")]


def test_a_report_that_is_cut_anywhere_is_a_problem():
    whole = f"<testsuites>{PLAIN}</testsuites>"
    for end in range(len("<testsuites"), len(whole)):
        assert "cut off" in problem(whole[:end])
    assert read(whole[:-5])[1].failures[0].test == "kiln.OvenTest.testCool"


def test_an_empty_report_is_a_problem():
    assert "holds no test" in problem('<testsuites><testsuite tests="0"/></testsuites>')


def test_entities_are_not_expanded(tmp_path):
    (secret := tmp_path / "secret").write_text("hidden")
    prolog = f'<!DOCTYPE testsuite [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'
    items = read(f"{prolog}<testsuite>{case('A.b', '<failure>&e;</failure>')}</testsuite>")
    assert "hidden" not in repr(items)
    assert "the test report" in items[0].reason


def test_properties_say_where_a_report_comes_from():
    said = {"env.GITHUB_REPOSITORY": "Acme/Kiln", "GITHUB_RUN_ID": "7", "git.commit": "abc"}
    properties = "".join(f'<property name="{k}" value="{v}"/>' for k, v in said.items())
    found = report(f"<testsuite><properties>{properties}</properties>{case('A.b')}</testsuite>")
    assert (found.repo, found.run, found.commit) == ("acme/kiln", "7", "abc")


def test_what_follows_a_report_is_not_passed_over():
    assert "followed by other text" in problem(f"{junit(failed='A.b')}\nFAILED test_io.py::test_a")
