"""The report, in a real browser."""

from playwright.sync_api import expect

from flakymine.core.records import Problem
from tests.analysis.invented import event, incident, study

PHONE = {"width": 360, "height": 740}


def names(page):
    return page.locator("#all tbody a").all_inner_texts()


def fits(page):
    return page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_it_opens_on_what_to_fix_and_what_is_forgotten(page, report):
    page.goto(report)
    sections = page.eval_on_selector_all("section", "all => all.map(section => section.id)")
    assert sections[:4] == ["changes", "unreported", "fix", "skipped"]
    expect(page.locator("#changes")).to_contain_text("test_range_request")
    expect(page.locator("#fix")).to_contain_text("test_batch_decode")
    expect(page.locator("#skipped")).to_contain_text(
        "test_resume_upload forgotten", use_inner_text=True
    )
    widths = page.eval_on_selector_all("img", "images => images.map(image => image.naturalWidth)")
    assert len(widths) >= 6
    assert all(widths)


def test_search_takes_any_spelling(page, report):
    page.goto(report)
    for spelling in ("GZIP", "test_io.test_gzip", "test_io.py::test_gzip", "#427"):
        page.fill("#search", spelling)
        assert names(page) == ["test_gzip"]
    page.fill("#search", "no such thing")
    expect(page.locator("#shown")).to_have_text("Nothing matches")


def test_columns_sort_both_ways(page, report):
    page.goto(report)
    for direction in (True, False):
        page.get_by_role("button", name="Re-runs").click()
        counts = list(map(int, page.locator("#all td:nth-child(6)").all_inner_texts()))
        assert counts == sorted(counts, reverse=direction)
        assert counts[0] != counts[-1]


def test_a_timeline_opens_by_keyboard_and_has_a_link_of_its_own(page, report):
    page.goto(report)
    page.fill("#search", "gzip")
    for _ in range(1 + page.locator("#all th button").count()):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#detail h1")).to_be_focused()
    page.go_back()
    expect(page.locator("#all tbody a")).to_be_focused()
    page.go_forward()
    page.reload()
    expect(page.locator("#detail h1")).to_contain_text("test_gzip")
    expect(page.locator("#detail .wide .marks a").first).to_be_visible()
    expect(page.locator("#overview")).to_be_hidden()


def test_it_fits_a_phone(page, report):
    page.set_viewport_size(PHONE)
    page.goto(report)
    assert fits(page)
    page.locator("#all tbody a").first.click()
    expect(page.locator("#detail .narrow")).to_be_visible()
    assert fits(page)


def test_a_long_table_is_searched_beyond_its_first_rows(page, tmp_path):
    incidents = [incident(f"test_{number}", None) for number in range(70)]
    many = study(*incidents, *(event(one, None) for one in incidents), now=None)
    page.goto(many.report(tmp_path / "many.html").as_uri())
    assert len(names(page)) == 50
    page.fill("#search", "test_69")
    assert names(page) == ["test_69"]
    page.fill("#search", "")
    page.click("#more")
    assert len(names(page)) == 70


def test_archive_text_stays_text(page, odd, tmp_path):
    page.goto(odd.report(tmp_path / "odd.html").as_uri())
    for row in range(2):
        page.locator("#all tbody a").nth(row).click()
        expect(page.locator("#detail h1")).to_contain_text("<script>alert(1)</script>")
        links = page.eval_on_selector_all("[href]", "all => all.map(a => a.getAttribute('href'))")
        assert all(link.startswith(("#", "https://")) or link == "data:," for link in links)
        assert page.locator("script:not([type])").count() == 1
        page.go_back()


def test_an_empty_study_gives_a_working_page(page, tmp_path):
    page.goto(study().report(tmp_path / "empty.html").as_uri())
    expect(page.locator("#fix")).to_contain_text("Nothing is open")


def test_packed_timelines_open_like_plain_ones(page, odd, tmp_path, monkeypatch):
    opened = []
    for most in (2, 1):
        monkeypatch.setattr("flakymine.views.report._PACKED_FROM", most)
        page.goto(odd.report(tmp_path / f"{most}.html").as_uri())
        assert page.locator("[id^=timeline][data-packed]").count() == (2 if most == 1 else 0)
        page.locator("#all tbody a").first.click()
        expect(page.locator("#detail h1")).to_contain_text("测试")
        opened.append(page.inner_html("#detail"))
    assert opened[0] == opened[1]


def test_the_folders_above_an_archive_are_not_shown(tmp_path):
    archive = tmp_path / "home-of-ada"
    sources = (archive / "mail" / "a.mbox", archive / "b.zip!in/c.json", "s3://bucket/d.mbox")
    unread = study(*(Problem(str(source), None, "cut short") for source in sources))
    html = unread.report(tmp_path / "report.html").read_text(encoding="utf-8")
    assert "home-of-ada" not in html
    assert all(f">{name}<" in html for name in ("mail/a.mbox", "b.zip!in/c.json", sources[2]))


def test_a_row_shows_its_history_on_the_axis_of_all(page, tmp_path):
    early, late = incident("test_a", 0, "fixed", 100), incident("test_b", 300)
    both = study(early, late, event(early, 0), event(early, 50), event(late, 300))
    page.goto(both.report(tmp_path / "both.html").as_uri())
    paths = page.eval_on_selector_all(
        "#all .strip path", "all => all.map(p => p.getAttribute('d'))"
    )
    # 400 days lie on 174 pixels, after a margin of 3.
    assert paths == ["M3 14h43", "M3 2v7M25 2v7", "M134 14h43", "M134 2v7"]
