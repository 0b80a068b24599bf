import pytest

import flakymine as fm
from tests.builders import at, message


def sample(study, folder, name="sheet.csv", **options):
    return fm.write_sample(study, folder / name, unit="incident", **options)


def test_the_draw_depends_on_the_seed_alone(study, tmp_path):
    for name, seed in (("a.csv", 1), ("b.csv", 1), ("c.csv", 2)):
        assert len(sample(study, tmp_path, name, size=8, seed=seed)) == 8
    a, b, c = (path.read_bytes() for path in sorted(tmp_path.iterdir()))
    assert a == b != c


def test_a_sheet_shows_the_talk_and_none_of_our_answers(study, drawn):
    assert drawn[["flaky", "test", "status", "cause"]].isna().all(axis=None)
    assert set(drawn.incident_id) == set(study.incidents.id)
    cells = set(drawn.drop(columns=["title", "text"]).to_numpy().ravel())
    assert not cells & {*study.incidents.status, *study.incidents.cause, *study.tests.test}
    row = drawn.set_index("message_id").loc["example-foundation/tidepool#128/opened"]
    assert row.title in row.text
    assert "pull 181]" in row.text
    assert "flaky_report" not in row.text
    assert "https://github.com/example-foundation/tidepool/pull/181" in row.links.split()


def test_only_incidents_that_share_a_thread_are_told_apart(study, drawn):
    threads = study.incidents.set_index("id").threads.explode()
    shared = set(threads[threads.duplicated(keep=False)].index)
    told = drawn.dropna(subset="which")
    assert shared
    assert set(told.incident_id) == shared
    assert not told.duplicated(["message_id", "which"]).any()


def test_strata_get_equal_shares_under_names_that_tell_nothing(study, tmp_path):
    sheet = sample(study, tmp_path, size=5, stratify="status")
    statuses = study.incidents.set_index("id").status
    assert sorted(statuses[sheet.incident_id]) == sorted(set(statuses))
    assert sorted(sheet.stratum) == ["S1", "S2", "S3", "S4", "S5"]
    assert list(sheet.stratum_size) == list(statuses.value_counts()[statuses[sheet.incident_id]])


def test_filters_narrow_the_draw_and_hide_what_came_later(study, tmp_path):
    sheet = sample(study, tmp_path, since="2022-03", until="2022-08")
    opened = study.incidents.set_index("id").opened_at.dt.strftime("%Y-%m")
    assert set(sheet.incident_id) == set(opened[opened.between("2022-03", "2022-08")].index)
    assert not sheet.text.str.contains(r"\[(?:2023|2022-09|2022-1)").any()
    messages = fm.write_sample(study, tmp_path / "messages.csv", size=1000, since=2023)
    assert len(messages) == (study.messages.created_at.dt.year >= 2023).sum()


def test_a_long_thread_fits_a_cell_and_keeps_its_start_and_end(tmp_path):
    opening = message("=" * 50_000, title="Flaky test: test_glaze", action="opened", time=at())
    talk = [
        message(f"{n} " + "word " * 300, comment_id=str(n), time=at(hours=n)) for n in range(1, 99)
    ]
    [text] = sample(fm.mine(opening, talk), tmp_path).text
    assert len(text) < 13_000
    assert text.startswith("[2021-03-01, issue 7] odile opened: Flaky test: test_glaze")
    assert "\n98 word" in text
    assert text.endswith("of 99 messages are left out: see the links]")


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"stratify": "mood"}, "stratify must be one of"),
        ({"stratify": "status", "size": 2}, "5 strata need"),
        ({"since": 2050}, "no incidents"),
        ({"repos": "a/b"}, "no option 'repos'"),
    ],
)
def test_a_draw_that_cannot_be_made_is_refused(study, tmp_path, options, reason):
    with pytest.raises(fm.FlakymineError, match=reason):
        sample(study, tmp_path, **options)
    assert not any(tmp_path.iterdir())
