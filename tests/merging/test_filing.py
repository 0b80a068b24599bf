from itertools import permutations

import flakymine as fm
from tests.builders import at, message


def mail(id, parent=None, root=None):
    return message(
        f"Text of {id}",
        thread_kind="mail",
        thread=root or parent or id,
        mail_id=id,
        in_reply_to=parent,
        time=at(hours=ord(id)),
    )


def test_a_late_parent_joins_the_replies_whatever_the_order(tmp_path):
    for index, mails in enumerate(permutations([mail("a"), mail("b", "a"), mail("c", "b")])):
        for each in mails:
            study = fm.mine([each], store=tmp_path / f"{index}.db")
        assert study.messages[["thread", "position"]].to_numpy().tolist() == [
            ["a", 0],
            ["a", 1],
            ["a", 2],
        ]


def test_a_copy_without_references_follows_one_that_has_them():
    study = fm.mine([mail("c", "b"), mail("c", "b", root="a")])
    assert study.messages.thread.tolist() == ["a"]


def test_mails_that_answer_each_other_end_in_one_thread():
    assert fm.mine([mail("a", "b"), mail("b", "a")]).messages.thread.nunique() == 1


def test_a_commit_is_one_message_though_only_one_copy_knows_its_pull_request():
    commit = {"action": "committed", "commit": "ab" * 20, "title": "Add a timer", "time": at()}
    mailed = message(thread=None, thread_kind=None, sources=("mail",), **commit)
    cloned = message(thread="7", thread_kind="pull", sources=("clone",), **commit)
    (row,) = fm.mine([mailed, cloned]).messages.itertuples()
    assert (row.thread, row.sources) == ("7", ["clone", "mail"])
