"""Finding one's way in the report: search, links, filters and the address that keeps them."""

import pytest
from playwright.sync_api import expect

from tests.analysis.invented import event, incident, month, study
from tests.views.test_report import PHONE, names

LOOM = "acme/loom"


def opened(page, one, folder, fragment="", **filters):
    page.goto(one.report(folder / "report.html", **filters).as_uri() + fragment)
    return page


def reported(*incidents):
    days = [(i.opened_at - incidents[0].opened_at).days for i in incidents]
    return [*incidents, *(event(i, day) for i, day in zip(incidents, days, strict=True))]


@pytest.fixture(scope="module")
def spelt(tmp_path_factory):
    tests = (
        "test/functional::ledger_key_types",
        "test/functional::ledger_key",
        "org::acme::TestShelf::testMoveQuota",
        "org::acme::TestCrate::testMoveQuota",
        "runtime::TestTraceGlaze",
        "runtime::TestTrace",
    )
    one = study(*reported(*(incident(test, 0) for test in tests)))
    return one.report(tmp_path_factory.mktemp("spelt") / "report.html").as_uri()


@pytest.fixture(scope="module")
def two():
    """An old project with many failures, and a recent one."""
    old = [incident(f"test_old_{n}", n, repo=LOOM) for n in range(3)]
    new, doubtful = incident("test_new", 390), incident("test_maybe", 380, confidence=0.55)
    failures = [event(one, day) for one in old for day in range(3, 9)]
    return study(
        *(*old, new, doubtful, *failures, event(new, 390), event(doubtful, 380)),
        *(month(0, 700, LOOM), month(380, 40), month(390, 2)),
        now=None,
    )


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("ledger_key_types.py --descriptors", ["ledger_key_types"]),
        ("12/90 - ledger_key.py failed, Duration: 4 s", ["ledger_key"]),
        ("testMoveQuota()", ["testMoveQuota", "testMoveQuota"]),
        ("[ERROR] testMoveQuota(org.acme.TestCrate)  Time elapsed: 2 s", ["testMoveQuota"]),
        ("--- FAIL: TestTraceGlaze (0.52s)", ["TestTraceGlaze"]),
        ("    --- FAIL: TestTrace/cold_start (0.01s)", ["TestTrace"]),
        ("--- FAIL: TestOther (0.52s)", []),
    ],
)
def test_search_takes_a_line_of_a_log(page, spelt, line, expected):
    page.goto(spelt)
    page.fill("#search", line)
    expect(page.locator("#all tbody a")).to_have_text(expected)


def test_a_link_with_another_spelling_opens_the_test_or_says_why_not(page, spelt):
    page.goto(f"{spelt}#test=TestShelf%23testMoveQuota")
    expect(page.locator("#detail")).to_contain_text("TestShelf")
    page.goto(f"{spelt}#test=testMoveQuota")
    expect(page.locator("#notice")).to_contain_text("can mean 2 tests")
    page.goto(f"{spelt}#test=testAbsent")
    expect(page.locator("#notice")).to_contain_text("No flaky test in this report")
    expect(page.locator("#overview")).to_be_visible()


def test_search_sort_and_place_survive_a_reload(page, report):
    page.goto(report)
    page.fill("#search", "test_")
    page.get_by_role("button", name="Test", exact=True).click()
    before = names(page)
    assert before == sorted(before)
    page.locator("#all tbody a").nth(3).click()
    page.reload()
    expect(page).to_have_title(f"{before[3]} · Flaky tests in example-foundation/tidepool")
    page.get_by_role("link", name="All tests").click()
    expect(page.locator("#search")).to_have_value("test_")
    assert names(page) == before
    expect(page.locator("#all tbody a").nth(3)).to_be_in_viewport()
    place = page.evaluate("scrollY")
    page.wait_for_function("() => history.state.y === scrollY")
    page.reload()
    page.wait_for_function(f"() => scrollY === {place}")
    assert place > 0


def test_two_counts_of_one_test_say_what_each_counts(page, tmp_path):
    earlier, current = incident("test_a", 0, "fixed", 20), incident("test_a", 100)
    days = [(earlier, 0), (earlier, 5), (earlier, 9), (current, 100)]
    opened(page, study(earlier, current, *(event(*pair) for pair in days)), tmp_path)

    def cells(section):
        texts = (page.locator(f"{section} {tag}").all_inner_texts() for tag in ("th", "td"))
        return dict(zip(*texts, strict=True))

    assert cells("#fix")["Failures, open incidents"] == "1"
    assert cells("#all")["Failures, all incidents"] == "4"


def test_projects_take_turns_and_each_can_be_chosen(page, two, tmp_path):
    opened(page, two, tmp_path)
    first = page.locator("#fix tbody td:first-child a").all_inner_texts()[:2]
    assert [name[:8] for name in first] == ["test_new", "test_old"]
    assert names(page)[0] == "test_new"
    expect(page.locator("#compared tbody td:first-child")).to_have_text(["acme/kiln", LOOM])
    page.select_option("#project", LOOM)
    page.reload()
    expect(page).to_have_title(f"Flaky tests in {LOOM}")
    expect(page.locator("#answers > .note")).to_contain_text("700 messages")
    assert {name[:8] for name in names(page)} == {"test_old"}


def test_a_report_of_one_project_counts_its_own_messages(page, two, tmp_path):
    opened(page, two, tmp_path, repo="acme/kiln")
    expect(page.locator("#answers > .note")).to_contain_text("42 messages")
    expect(page.locator("#project")).to_be_hidden()


def test_the_doubtful_can_be_hidden_everywhere(page, two, tmp_path):
    opened(page, two, tmp_path, repo="acme/kiln")
    expect(page.locator("#fix")).to_contain_text("55%")
    page.check("#sure")
    page.reload()
    expect(page.locator("nav a[href='#fix'] b")).to_have_text("1")
    expect(page.locator("#overview")).not_to_contain_text("test_maybe")


def test_a_list_with_no_incident_does_not_make_a_comparison(page, tmp_path):
    months = month(0), month(0, repo="dev@kiln.example.org")
    opened(page, study(*reported(incident("test_a", 0)), *months, now=None), tmp_path)
    expect(page).to_have_title("Flaky tests in acme/kiln")
    assert page.locator("#compared").count() == 0


def test_a_skip_links_to_where_it_was_made(page, tmp_path):
    skipped = incident("test_a", 0, "disabled")
    skip = event(skipped, 3, "test_disabled", thread="8", url="https://example.org/pull/8")
    opened(page, study(*reported(skipped), skip), tmp_path)
    link = page.locator("#skipped").get_by_role("link", name="#8")
    expect(link).to_have_attribute("href", "https://example.org/pull/8")


def test_a_chart_that_cannot_be_drawn_says_why(page, tmp_path):
    undated = incident("test_a", None)
    opened(page, study(undated, event(undated, None), month(None), now=None), tmp_path)
    note = page.locator(".uncharted", has_text="Time to mitigation")
    expect(note).to_contain_text("Without a date: 1 incident")


def test_the_focused_row_is_not_under_the_headings(page, report):
    page.set_viewport_size(PHONE)
    page.goto(report)
    page.locator("#all tbody a").last.focus()
    for _ in range(len(names(page)) - 1):
        page.keyboard.press("Shift+Tab")
        assert page.evaluate(
            """() => document.activeElement.getBoundingClientRect().top
                >= document.querySelector('#all thead').getBoundingClientRect().bottom"""
        )
