import itertools

import pytest
from bs4 import BeautifulSoup
from lxml import etree

import flakymine as fm
from flakymine import FlakymineError
from flakymine.views.timeline.layout import lay_out
from tests.analysis.invented import event, incident, month, study


@pytest.fixture(scope="module")
def timeline():
    gzip = incident("test_io::test_gzip", 0, "fixed", 40, fixes=("9",), remedy="timeout")
    return study(
        gzip,
        event(gzip, 0, evidence="fails now and then", url="https://example.org/1"),
        event(gzip, 4, evidence="again", date_precision="estimated", url=None),
        event(gzip, None, evidence="me too", url=None),
        event(gzip, 10, "test_disabled", thread="5", evidence="Skip", url=None),
        event(gzip, 30, "test_reenabled", thread="7", evidence="", url=None),
        event(gzip, 40, "fix_merged", thread="9", evidence="Fix", url="https://example.org/9"),
    ).timeline("test_gzip")


def test_it_prints_as_text(timeline):
    assert str(timeline).splitlines() == [
        "test_gzip: fixed",
        "acme/kiln, test_io, 1 incident, 3 failures reported",
        "",
        "Incident 1, 2021-01-01: fixed after 40 days; threads #1; fixed by #9; remedy: timeout",
        "  confidence 100%",
        "",
        '2021-01-01 00:00  reported      #1  "fails now and then"',
        "                  https://example.org/1",
        '~2021-01-05       reported      #1  "again"',
        'undated           reported      #1  "me too"',
        '2021-01-11 00:00  skipped       #5  "Skip"',
        "2021-01-31 00:00  re-enabled    #7",
        '2021-02-10 00:00  fix merged    #9  "Fix"',
        "                  https://example.org/9",
        "",
        "Times are UTC; ~ marks an estimated date.",
    ]


def test_the_drawing_shades_the_skip_and_hollows_the_estimate(timeline):
    drawing = lay_out(timeline._histories, 860)
    marks = {mark.tip.split()[0]: mark for mark in drawing.marks if mark.tip}
    assert [day for day, mark in marks.items() if mark.hollow] == ["~2021-01-05"]
    (left, _), (right, _), *_ = drawing.bands[0].corners
    assert (left, right) == (marks["2021-01-11"].x, marks["2021-01-31"].x)
    assert marks["undated"].y > marks["2021-01-01"].y
    assert {"skipped 20 days", "Undated, in thread order:"} <= {text.text for text in drawing.texts}


@pytest.mark.parametrize("width", [340, 860])
def test_a_storm_piles_up_without_overlap_and_never_hides_the_fix(width):
    storm = incident("test_a", 0, "fixed", 100)
    reruns = [event(storm, 100 - n / 100, "ci_retrigger") for n in range(50)]
    history = study(storm, event(storm, 0), *reruns, event(storm, 100, "fix_merged"))
    drawing = lay_out(history.timeline("test_a")._histories, width)
    marks = [mark for mark in drawing.marks if mark.tip]
    hidden = sum(int(text.text) for text in drawing.texts if text.text.startswith("+"))
    assert len(marks) + hidden == 52
    assert any("fix merged" in mark.tip for mark in marks)
    assert all(
        max(abs(a.x - b.x), abs(a.y - b.y)) > 12 for a, b in itertools.combinations(marks, 2)
    )
    assert all(0 < mark.x < width and 0 < mark.y < drawing.height for mark in marks)


@pytest.mark.parametrize("days", [0, 0.1, 2, 9, 40, 200, 900, 4000, 18_000])
@pytest.mark.parametrize("width", [340, 860])
def test_any_length_of_time_gets_readable_ticks(days, width):
    long = incident("test_a", -days, "fixed", 0)
    histories = study(long, event(long, -days)).timeline("test_a")._histories
    texts = lay_out(histories, width).texts
    ticks = [text.x for text in texts if text.anchor == "middle" and not text.bold]
    assert len(ticks) >= 2
    assert all(later - earlier > 50 for earlier, later in itertools.pairwise(ticks))


def test_a_wild_date_is_still_drawn():
    wild = incident("test_a", 0)
    timeline = study(wild, event(wild, 0), event(wild, 2_914_000)).timeline("test_a")
    assert "9999-" in timeline._repr_html_()


def test_a_gap_in_the_archive_is_shaded():
    long = incident("test_a", 0)
    timeline = study(long, event(long, 0), month(0), month(100), now=100).timeline("test_a")
    assert "gap in the archive" in timeline._repr_html_()


def test_markers_show_their_evidence_and_link_to_their_message(timeline, tmp_path):
    in_notebook = BeautifulSoup(timeline._repr_html_(), "lxml").select_one(".marks a")
    assert in_notebook["href"] == "https://example.org/1"
    assert "fails now and then" in in_notebook.title.text
    svg = etree.parse(timeline.save(tmp_path / "new" / "gzip.svg"))
    (marker,) = svg.xpath("//*[*[local-name() = 'title'][contains(., 'fails now and then')]]")
    assert marker.xpath(".//@*[local-name() = 'href']") == ["https://example.org/1"]


@pytest.mark.parametrize(
    ("name", "start"), [("a.PNG", b"\x89PNG"), ("a.pdf", b"%PDF"), ("a.svg", b"<?xml")]
)
def test_it_saves_the_same_file_each_time(timeline, tmp_path, name, start):
    first = timeline.save(tmp_path / name).read_bytes()
    assert first.startswith(start)
    assert timeline.save(tmp_path / name).read_bytes() == first


def test_a_file_that_cannot_be_written_is_an_error(timeline, tmp_path):
    with pytest.raises(FlakymineError, match=r"\.svg, \.png or \.pdf"):
        timeline.save(tmp_path / "gzip.doc")
    (tmp_path / "folder.svg").mkdir()
    with pytest.raises(FlakymineError, match="cannot write"):
        timeline.save(tmp_path / "folder.svg")


def test_archive_text_stays_text(odd, tmp_path):
    timeline = odd.timeline("skipped", "unnamed")
    svg = timeline.save(tmp_path / "odd.svg").read_text(encoding="utf-8")
    for markup in (timeline._repr_html_(), odd._repr_html_(), svg):
        assert "&lt;script&gt;alert(1)&lt;/script&gt; $\\frac$" in markup
        assert not any(bad in markup for bad in ("<script", "javascript:", "data:", '"><b>', "\0"))
    assert not {"\x1b", "\u202e"} & set(str(timeline))


def test_a_reverted_fix_says_so_on_the_picture():
    picture = fm.mine(fm.sample_archive()).chart("timeline", "test_watch_directory").to_svg()
    assert b">#522 reverted<" in picture


def test_a_skip_within_another_is_not_drawn_again():
    first, second = incident("test_a", 0, "disabled"), incident("test_a", 200, "disabled")
    skips = event(first, 0, "test_disabled"), event(second, 200, "test_disabled")
    picture = study(first, second, *skips).chart("timeline", "test_a").to_svg()
    assert b"skipped 400 days so far" in picture
    assert b"skipped 200 days" not in picture
