from dataclasses import replace
from subprocess import CalledProcessError

import pytest

from flakymine.core.records import Reference, SkipChange
from flakymine.readers import find_inputs, part_digest, split
from flakymine.readers.git.clone import parse_remote
from tests.readers.files import read

FILE = "tests/test_queue.py"
PLAIN = "def test_drain():\n    pass\n"
MARKER = '@pytest.mark.skip("flaky")'
SKIPPED = f"{MARKER}\n{PLAIN}"
SKIP = SkipChange(f"{FILE}::test_drain", disabled=True, marker=MARKER)


def history(path):
    messages, problems = read(path)
    assert problems == []
    return messages


def titles(path):
    return [message.title for message in history(path)]


def changes(messages):
    return {message.commit: message.skip_changes for message in messages if message.skip_changes}


def test_a_commit_is_a_landing(repository):
    repository.git("remote", "add", "origin", "https://ann:secret@github.com/Acme/widget.git")
    commit = repository.commit("WID-7: Fix the drain (#12)\n\nIt raced.")
    [message] = history(repository.path)
    assert (message.id, message.action) == (f"acme/widget@{commit}", "committed")
    assert (message.title, message.body) == ("WID-7: Fix the drain (#12)", "It raced.")
    assert (message.thread, message.thread_kind) == ("12", "pull")
    assert message.references == (Reference("closes", thread="WID-7"),)
    assert (message.author, message.created_at) == ("Ann Lee", repository.now)
    assert (message.branch, message.on_default_branch) == ("main", True)
    assert message.url == f"https://github.com/acme/widget/commit/{commit}"


def test_skip_and_unskip(repository):
    repository.commit("Add a test", {FILE: PLAIN})
    off = repository.commit("Skip it", {FILE: SKIPPED})
    on = repository.commit("Turn it on", {FILE: PLAIN})
    messages = history(repository.path)
    assert changes(messages) == {off: (SKIP,), on: (replace(SKIP, disabled=False),)}
    assert messages[-1].references == (Reference("mentions", commit=off),)
    assert (messages[-1].repo, messages[-1].thread, messages[-1].url) == (None, None, None)


def test_a_first_commit_can_add_a_skip(repository):
    first = repository.commit("Start", {FILE: SKIPPED})
    repository.commit("Move", {FILE: None, "tests/unit/test_fifo.py": SKIPPED})
    assert changes(history(repository.path)) == {first: (SKIP,)}


def test_merged_commits_take_the_pull_request_and_date_of_their_merge(repository):
    repository.commit("Start", {FILE: PLAIN})
    repository.git("switch", "-c", "side")
    repository.commit("Try a skip", {FILE: SKIPPED})
    repository.commit("Take it back", {FILE: PLAIN})
    kept = repository.commit("Skip after all (#3)", {FILE: SKIPPED})
    repository.git("switch", "main")
    repository.commit("Meanwhile")
    merge = repository.merge("Merge pull request #12 from ann/side\n\nSkip", "side")
    messages = history(repository.path)
    assert [message.thread for message in messages] == [None, None, "12", "12", "12", "12"]
    assert {message.created_at for message in messages[2:]} == {repository.now}
    assert messages[-1].commit == merge
    assert changes(messages) == {kept: (SKIP,)}


def branch_off(repository, *names):
    for name in names:
        repository.git("switch", "-c", name, "main")
        repository.commit(name, {name: name})
    repository.git("switch", "main")


def test_each_pull_request_of_a_batch_keeps_its_commits(repository):
    repository.commit("Start")
    branch_off(repository, "a", "b", "c")
    repository.git("switch", "-c", "rollup")
    repository.merge("Rollup merge of #3 - ann:c, r=bob", "c")
    repository.git("switch", "main")
    repository.merge("Merge #1 #2", "a", "b")
    repository.merge("Auto merge of #4 - bob:rollup, r=bob", "rollup")
    threads = {message.title[:6]: message.thread for message in history(repository.path)}
    assert threads == {
        "Start": None,
        "a": "1",
        "b": "2",
        "Merge ": None,
        "c": "3",
        "Rollup": "3",
        "Auto m": "4",
    }


def test_a_plain_merge_does_not_repeat_its_commit(repository):
    repository.commit("Start")
    branch_off(repository, "fix-flaky-drain")
    repository.merge("Merge branch 'fix-flaky-drain'", "fix-flaky-drain")
    assert titles(repository.path) == ["Start", "fix-flaky-drain"]
    assert history(repository.path)[1].created_at == repository.now


def test_pulling_the_branch_into_itself_leaves_earlier_landings_their_dates(repository):
    repository.commit("Start", {FILE: PLAIN})
    repository.git("switch", "-c", "published")
    skip = repository.commit("Skip (#5)", {FILE: SKIPPED})
    landed_at = repository.now
    repository.git("switch", "main")
    repository.commit("Local work")
    repository.merge("Merge branch 'main' of example.org:acme/widget", "published")
    messages = history(repository.path)
    assert [(m.thread, m.created_at) for m in messages if m.commit == skip] == [("5", landed_at)]
    assert changes(messages) == {skip: (SKIP,)}


def test_a_pull_request_of_another_repository_is_only_a_reference(repository):
    for subject in ("acme/widget#1: A", "acme/widget#2: B", "acme/gui#1: C"):
        repository.commit(f"Merge {subject}")
    messages = history(repository.path)
    assert [message.thread for message in messages] == ["1", "2", None]
    assert messages[2].references == (Reference("mentions", thread="1", repo="acme/gui"),)


def test_only_the_default_branch_is_read_however_the_clone_is_given(repository, tmp_path):
    repository.commit("Landed", {"notes.txt": "not an input"})
    repository.git("clone", "--bare", ".", tmp_path / "bare.git")
    repository.git("worktree", "add", "-b", "linked", tmp_path / "linked")
    repository.git("switch", "-c", "work")
    repository.commit("Not landed")
    for path in ("widget", "widget/.git", "bare.git", "linked", "linked/.git"):
        assert titles(tmp_path / path) == ["Landed"]
    assert len(find_inputs([tmp_path, tmp_path / "widget/.git"])) == 3


def test_the_remote_names_the_default_branch_and_may_be_ahead(repository, tmp_path):
    repository.commit("Start")
    repository.git("switch", "-c", "next")
    repository.git("clone", ".", tmp_path / "copy")
    repository.commit("Fetched but not pulled")
    repository.git("-C", tmp_path / "copy", "fetch")
    assert titles(tmp_path / "copy") == ["Start", "Fetched but not pulled"]


def test_stamp_and_digest_follow_the_branch(repository):
    def state():
        [found] = find_inputs([repository.path])
        return found.stamp, part_digest(*split(found, 1))

    repository.commit("Start")
    before = state()
    repository.git("branch", "side")
    assert state() == before
    repository.commit("More")
    assert not set(state()) & set(before)


def test_sha256_objects(repository):
    repository.git("init", "--object-format=sha256", "--initial-branch=main", "../new")
    repository.path = repository.path.parent / "new"
    first = repository.commit("Start", {FILE: SKIPPED})
    assert changes(history(repository.path)) == {first: (SKIP,)}


def test_the_edge_of_a_shallow_clone_adds_no_skips(repository, tmp_path):
    repository.commit("Start", {FILE: SKIPPED})
    repository.commit("Edge")
    last = repository.commit("Turn it on", {FILE: PLAIN})
    repository.git("clone", "--depth=2", repository.path.as_uri(), tmp_path / "shallow")
    messages, [problem] = read(tmp_path / "shallow")
    assert (len(messages), list(changes(messages))) == (2, [last])
    assert "shallow" in problem.reason


@pytest.mark.parametrize("missing", [f"HEAD~2:{FILE}", "HEAD~2:tests", "HEAD~2^{tree}", "HEAD~2"])
def test_reading_goes_on_past_a_missing_object(repository, missing):
    repository.commit("Start", {FILE: "import os\n"})
    repository.commit("Add a test", {FILE: PLAIN})
    last = repository.commit("Skip it", {FILE: SKIPPED})
    name = repository.git("rev-parse", missing)
    (repository.path / ".git/objects" / name[:2] / name[2:]).unlink()
    messages, problems = read(repository.path)
    assert changes(messages) == {last: (SKIP,)}
    assert problems
    assert all("missing" in problem.reason for problem in problems)


def test_a_clone_without_commits_or_without_git_says_so(repository, monkeypatch):
    assert "no commits" in read(repository.path)[1][0].reason
    monkeypatch.setenv("PATH", "")
    assert "git program" in read(repository.path)[1][0].reason


@pytest.mark.parametrize(
    ("url", "repo"),
    [
        ("git@github.com:Acme/widget.git", "acme/widget"),
        ("ssh://git@git.example.org:2222/acme/widget/", "acme/widget"),
        ("https://gitbox.apache.org/repos/asf/incubator-widget.git", "apache/widget"),
        ("/home/ann/widget", None),
        ("../acme/widget", None),
        ("file:///home/ann/widget", None),
        ("C:/src/widget", None),
    ],
)
def test_the_repository_of_a_remote(url, repo):
    assert (parse_remote(url) or [None])[0] == repo


def test_branches_in_a_reftable(repository):
    try:
        repository.git("init", "--ref-format=reftable", "--initial-branch=main", "../new")
    except CalledProcessError:
        pytest.skip("reftables need git 2.45")
    repository.path = repository.path.parent / "new"
    repository.commit("Start")
    assert titles(repository.path) == ["Start"]


def test_a_skip_ends_although_its_file_was_renamed_meanwhile(repository):
    test = "def test_drain():\n    pass\n"
    skipped = f"@skip('flaky')\n{test}"
    skip = repository.commit("Skip", {"test_old.py": skipped})
    repository.commit("Rename", {"test_old.py": None, "test_new.py": skipped})
    repository.commit("Turn on", {"test_new.py": test})
    (*_, last), _ = read(repository.path)
    assert [(c.test, c.disabled) for c in last.skip_changes] == [("test_old.py::test_drain", False)]
    assert last.references == (Reference("mentions", commit=skip),)
