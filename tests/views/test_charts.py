import subprocess
import sys

import matplotlib
import pytest
from lxml import etree

import flakymine as fm
from flakymine.views.charts import CHARTS
from tests.analysis.invented import event, incident, month, study, thread

pytestmark = pytest.mark.filterwarnings("error")


@pytest.fixture(scope="module")
def sample():
    return fm.mine(fm.sample_archive())


@pytest.fixture(scope="module")
def vague():
    """No repository, no dates, and hardly a name."""
    unnamed = incident(None, None, repo=None)
    skipped = incident("test_a", None, "disabled", repo=None)
    fixed = incident("test_b", None, "fixed", repo=None, threads=("3",))
    return study(
        *(unnamed, skipped, fixed),
        event(unnamed, None),
        event(None, None, "ci_retrigger", repo=None, thread="2"),
        thread("2", None, kind="pull", repo=None),
        thread("3", None, repo=None),
        month(None, repo=None),
        now=None,
    )


def words(chart):
    return " ".join(etree.fromstring(chart.to_svg()).itertext())


@pytest.mark.parametrize(
    ("question", "options", "expected"),
    [
        ("to_fix", {"recent_days": 60}, "in the last 60 days"),
        ("known", {"failure": "test_gzip"}, "fixed after"),
        ("disabled_tests", {}, "test_resume_upload"),
        ("time_to_fix", {}, "number at risk"),
        ("time_to_fix", {"by": "cause"}, "by cause"),
        ("fix_durability", {}, "timeout"),
        ("outcomes", {}, "duplicate"),
        ("trend", {}, "gap in the archive"),
        ("rerun_cost", {}, "gap in the archive"),
        ("rerun_cost", {"per": "pull"}, "#495"),
        ("rerun_jobs", {}, "linux-gpu"),
        ("unreported_reruns", {}, "by people"),
        ("hotspots", {"by": "suite"}, "test_io"),
        ("causes", {}, "unknown"),
        ("causes", {"by": "owner"}, "remedies: csilla-fenn"),
        ("changes", {}, "n = 1 change."),
        ("compare", {"per": "year"}, "n = 26 incidents"),
        ("failure_rates", {}, "2 of 21"),
        ("unreported_flakes", {}, "test_restore_snapshot"),
        ("closable_issues", {}, "days since the last message"),
        ("data_quality", {}, "undated messages"),
    ],
)
def test_each_question_has_a_chart(sample, question, options, expected):
    assert expected in words(sample.chart(question, **options))


@pytest.mark.parametrize("question", CHARTS)
def test_a_study_with_little_in_it_gives_the_same_columns_and_a_chart(sample, vague, question):
    dtypes = getattr(sample, question)().dtypes
    for thin in (study(), vague):
        assert getattr(thin, question)().dtypes.equals(dtypes)
    for year in (1999, 2099):
        assert getattr(sample, question)(since=year, until=year).dtypes.equals(dtypes)
    assert CHARTS[question][0] in words(vague.chart(question))


@pytest.mark.parametrize("question", ["to_fix", "disabled_tests", "rerun_jobs", "causes"])
def test_archive_text_stays_text(odd, question):
    assert "<script>alert(1)</script> $" in words(odd.chart(question))


def test_an_unknown_chart_lists_the_known(sample):
    with pytest.raises(fm.FlakymineError, match="choose from timeline, known, to_fix"):
        sample.chart("export")


def test_the_users_own_style_is_left_alone(sample):
    before = dict(matplotlib.rcParams.copy().find_all("^(?!backend)"))
    picture, _ = sample.chart("timeline", "test_gzip")._repr_png_()
    assert picture.startswith(b"\x89PNG")
    assert dict(matplotlib.rcParams.find_all("^(?!backend)")) == before


def test_heavy_libraries_load_only_when_needed():
    heavy = "{'pandas', 'matplotlib', 'scipy', 'jinja2'}"
    script = f"import sys, flakymine.study; print(sorted({heavy} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "[]"


def test_long_names_that_differ_at_their_end_are_told_apart():
    stem = "test_pointwise_fastpath_of_every_operator_on_"
    shown = words(study(incident(f"{stem}int8", 1), incident(f"{stem}int16", 1)).chart("to_fix"))
    assert "_on_int8" in shown
    assert "_on_int16" in shown


def test_one_curve_does_not_hide_its_equal():
    shown = words(study(incident("test_a", 1, "fixed", 5)).chart("time_to_fix"))
    assert shown.count("mitigation") == 1  # In the title alone.


def test_hotspots_that_are_all_unknown_are_still_drawn(vague):
    assert "3 (100%)" in words(vague.chart("hotspots"))


def test_no_reruns_are_said_in_words():
    assert "No pull request was re-run" in words(
        study(thread("2", kind="pull")).chart("rerun_cost")
    )
