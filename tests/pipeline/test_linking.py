import pytest

import flakymine as fm
from flakymine.pipeline import linking
from tests.builders import assert_same_tables, at, message


def report(repo, body="", day=0):
    title = f"Flaky test: test_{repo}.test_glaze"
    return message(body, repo=f"acme/{repo}", action="opened", title=title, time=at(days=day))


def rerun(thread, day):
    return message("retest this please", thread=thread, thread_kind="pull", time=at(days=day))


@pytest.fixture
def linked(monkeypatch):
    """The repositories and threads of each call of `link`."""
    calls, link = [], linking.link

    def spy(threads, *arguments, **options):
        calls.append([notes[0].message.thread_key for notes in threads])
        return link(threads, *arguments, **options)

    monkeypatch.setattr(linking, "link", spy)
    return calls


def test_projects_are_linked_apart_and_only_when_they_have_changed(linked, tmp_path):
    first = [report("kiln"), report("oven"), rerun("1", 0), rerun("2", 40)]
    fm.mine(first, store=tmp_path / "study.db")
    assert sorted(linked) == [["acme/kiln#1"], ["acme/kiln#2"], ["acme/kiln#7"], ["acme/oven#7"]]
    linked.clear()
    again = message("Seen again today.", repo="acme/oven", time=at(days=1))
    study = fm.mine(again, store=tmp_path / "study.db")
    assert linked == [["acme/oven#7"]]
    assert_same_tables(study, fm.mine(*first, again))


def test_a_fix_in_another_repository_is_found(linked):
    fix = {
        "repo": "acme/clay",
        "thread": "2",
        "thread_kind": "pull",
        "title": "Wait for the burner",
    }
    study = fm.mine(
        report("kiln"),
        report("oven"),
        message("Fixes acme/kiln#7", action="opened", time=at(days=1), **fix),
        message(action="merged", time=at(days=2), **fix),
    )
    assert sorted(linked) == [["acme/clay#2", "acme/kiln#7"], ["acme/oven#7"]]
    assert dict(zip(study.incidents.repo, study.incidents.fixes, strict=True)) == {
        "acme/kiln": ["acme/clay#2"],
        "acme/oven": [],
    }


def test_a_chain_of_projects_is_cut_at_the_limit_and_the_cut_is_reported(linked, monkeypatch):
    monkeypatch.setattr(linking, "MOST_MESSAGES_TOGETHER", 1)
    study = fm.mine([report(f"p{n}", f"Much as acme/p{n + 1}#7.") for n in range(6)])
    assert sorted(map(len, linked)) == [2, 4]
    assert len(study.incidents) == 6
    assert study.problems.source.tolist() == ["acme/p3"]
