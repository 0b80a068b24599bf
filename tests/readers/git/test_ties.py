import pytest

from flakymine.core.records import Reference
from flakymine.readers.git.ties import Pull, split_message, tie_commit

HASH = "ab12" * 10


def tie(text):
    return tie_commit(*split_message(text))


@pytest.mark.parametrize(
    ("text", "repo"),
    [
        ("Fix the drain (#12)", None),
        ("Fix the drain (#9) (#12) [skip ci]", None),
        ("WID-1. Fix the drain. (#12). Contributed by Ann Lee.", None),
        ("WID-1: Fix the drain (#12) (Ann Lee, reviewed by Bo Wu)", None),
        ("gh-9: Fix the drain (GH-12)", None),
        ("Fix the drain (#12)\n\nThis closes #9", None),
        ('Revert "Fix the drain (#9)" (#12)', None),
        ("Merge pull request #12 from ann/drain", None),
        ("Merge #12: test: fix the drain", None),
        ("Merge acme/Widget#12: test: fix the drain", "acme/widget"),
        ("Auto merge of #12 - ann:drain, r=bob", None),
        ("auto merge of #12 : ann/widget/drain, r=bob", None),
        ("PR #12: Fix the drain", None),
        ("[WID-1] Fix\n\nCloses #12 from ann/drain.", None),
        ("[WID-1] Fix\n\nThis closes #12.", None),
        ("Fix (#9)\n\nPR-URL: https://github.com/acme/widget/pull/12", "acme/widget"),
        ("Fix\n\nPull Request resolved: https://github.com/acme/widget/pull/12", "acme/widget"),
        ("Fix\n\nGitHub-Pull-Request: acme/widget#12", "acme/widget"),
    ],
)
def test_the_pull_request(text, repo):
    assert tie(text).pulls == (Pull("12", repo),)


@pytest.mark.parametrize(
    "text",
    [
        "Fix #12",
        "Fix\n\nCloses #12",
        "Fix (#12) at last",
        'Revert "Fix (#12)"',
        "Merge sort (12)",
        "",
    ],
)
def test_no_pull_request(text):
    assert tie(text).pulls == ()


@pytest.mark.parametrize(
    ("subject", "threads"),
    [
        ("WID-1, WID-2: Fix", ["WID-1", "WID-2"]),
        ("[BP-1.2][WID-1][SQL] Fix", ["WID-1"]),
        ("WID-1. Fix what WID-2 broke", ["WID-1"]),
        ("GH-7: [C++] Fix", ["7"]),
        ("UTF-8 in names", []),
        ("KIP-500: Begin", []),
        ('Revert "WID-1: Fix"', []),
    ],
)
def test_keys_in_front_of_the_subject(subject, threads):
    assert tie(subject).references == tuple(Reference("closes", thread=key) for key in threads)


def test_reverts_and_cherry_picks():
    assert tie(f'Revert "Fix (#9)" (#12)\n\nThis reverts commit {HASH}.').references == (
        Reference("reverts", commit=HASH),
        Reference("reverts", thread="9"),
    )
    picked = tie(f"Fix\n\n(cherry picked from commit {HASH})")
    assert picked.references == (Reference("duplicates", commit=HASH),)


def test_keys_in_a_credit_line():
    text = "Fix the drain\n\npatch by Ann Lee; reviewed by Bo Wu for WID-1, WID-2"
    assert tie(text).references == (Reference("closes", "WID-1"), Reference("closes", "WID-2"))
