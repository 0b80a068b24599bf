import re
import zipfile

import pandas as pd
import pytest

import flakymine as fm
from flakymine.core.records import Reference
from tests.builders import at, message

PSEUDONYM = r"user-[0-9a-f]{12}"


def exported(study, folder, table="messages", **options):
    (path,) = study.export(folder, tables=table, **{"pseudonyms": True} | options)
    return pd.read_parquet(path)


@pytest.fixture(scope="module")
def rewritten(tmp_path_factory):
    """Each text of `TEXTS` as an export gives it, with `X` for each pseudonym."""
    talk = [message(text, comment_id=str(number)) for number, text in enumerate(TEXTS)]
    authors = ("bertil-k", "Ysolde Fenn", "林小雨", "acme")
    others = [message("Hm", thread="8", comment_id=name, author=name) for name in authors]
    bot = message("Done", thread="8", comment_id="1", author="kiln-bot", is_bot=True)
    rows = exported(fm.mine(talk, others, bot), tmp_path_factory.mktemp("out")).query(
        "thread == '7'"
    )
    texts = list(TEXTS)
    return {texts[int(r.comment_id)]: re.sub(PSEUDONYM, "X", r.body) for r in rows.itertuples()}


TEXTS = {
    "cc @Wrenna, [~thorold] and @kiln-bot": "cc @X, [~X] and @kiln-bot",
    "wrenna knows, r=Bertil-K": "X knows, r=X",
    "on branch bertil-k_fix": "on branch X_fix",
    "Ask Ysolde Fenn. Thanks, Ysolde!": "Ask X. Thanks, X!",
    "请林小雨看看": "请X看看",
    "On Monday, Édith Çelik <ec@example.org> wrote:": "On Monday, X <X> wrote:",
    '"de la Roche, Ines" <ir@example.org>': '"X" <X>',
    "piet vos <pv@example.org>": "X <X>",
    "Олег Ким [mailto:ok@example.org]": "X [mailto:X]",
    "hq at example.org (Hale Quill)": "X (X)",
    "write to Runa Tveit rt@example.org": "write to X X",
    "Email rt@example.org": "Email X",
    "ls ~osric/bin ~/bin /u/osric/bin -Users-osric-kiln": "ls ~X/bin ~/bin /u/X/bin -Users-X-kiln",
    r"USER=osric -Duser.name=osric Users\osric": r"USER=X -Duser.name=X Users\X",
    "see %3Cabc.gq%40example.org%3E": "see %3CX%3E",
    "Co-authored-by: Tamsin Oke\r\nDone": "Co-authored-by: X\r\nDone",
    "Contributed by Ruan Hale.": "Contributed by X.",
    "/home/oriel/kiln and /Users/oriel2": "/home/X/kiln and /Users/X",
    r"C:\\Users\\Nia van Tal\\kiln": r"C:\\Users\\X\\kiln",
    "maren@laptop:~/kiln$ ls /tmp/pytest-of-maren/": "X:~/kiln$ ls /tmp/pytest-of-X/",
    "https://github.com/stellan/kiln/tree/fix": "https://github.com/X/kiln/tree/fix",
    "https://stellan.github.io and http://example.org/~stellan/": "https://X.github.io and http://example.org/~X/",
    "See stellan/kiln#4, not acme/kiln#4": "See X/kiln#4, not acme/kiln#4",
    "Merge pull request #4 from stellan/fix": "Merge pull request #4 from X/fix",
    **{
        kept: kept
        for kept in (
            "https://github.com/acme/kiln/issues/7 and git@github.com:acme/kiln.git",
            "+@pytest.mark.skip(reason='slow')\n@Test\n@Override",
            "at org.oven.Kiln.fire(Kiln.java:7) in Kiln@1f3a",
        )
    },
}


@pytest.mark.parametrize("text", TEXTS)
def test_people_are_replaced_and_code_is_not(rewritten, text):
    assert rewritten[text] == TEXTS[text]


def test_without_a_secret_no_two_exports_share_a_pseudonym_and_with_one_all_do(tmp_path):
    study = fm.mine(message("I am @Odile"))
    rows = [exported(study, tmp_path, secret=s).iloc[0] for s in (None, None, "a", "a", "b")]
    assert [row.body for row in rows] == [f"I am @{row.author}" for row in rows]
    assert rows[2].author == rows[3].author
    assert len({row.author for row in rows}) == 4


@pytest.mark.parametrize(("login", "is_word"), [("soon", True), ("zorvane", False)])
def test_a_much_used_login_stays_only_if_it_is_a_word(tmp_path, login, is_word):
    talk = [message(f"More {login}, @{login}", comment_id=str(number)) for number in range(20)]
    rows = exported(fm.mine(talk, message("Hello", author=login, comment_id="20")), tmp_path)
    name = rows.author.iloc[-1]
    assert rows.body[0] == f"More {login if is_word else name}, @{name}"


@pytest.fixture(scope="module")
def crowded():
    log = "```\nFAILED /home/ravenna/kiln/tests/test_glaze.py::test_glaze - boom\n```"
    mail = {
        "thread_kind": "mail",
        "thread": "1.sunniva@box",
        "repo": None,
        "project": "dev@kiln.org",
    }
    config = {
        "corrections": [{"message": "https://github.com/ravenna/kiln/issues/1", "labels": []}]
    }
    return fm.mine(
        message(
            log,
            title="Flaky test, says tollak",
            action="opened",
            assignees=("tollak",),
            references=(Reference("closed_by", thread="3", repo="ravenna/kiln"),),
            branch="tollak-fix",
            url="https://example.org/~ravenna/7",
            sources=("/srv/ingrith/odile.mbox",),
            time=at(),
        ),
        message("test_fire is flaky", title="Hm", mail_id="1.sunniva@box", action="opened", **mail),
        message("Yes", mail_id="2.sunniva@box", in_reply_to="1.sunniva@box", **mail),
        config=config,
    )


NAMES = re.compile("ravenna|tollak|sunniva|ingrith|odile", re.IGNORECASE)


def test_no_column_of_any_table_keeps_a_name(crowded, tmp_path):
    plain, hidden = (
        "".join(p.read_text("utf-8") for p in crowded.export(tmp_path, "csv", pseudonyms=hide))
        for hide in (False, True)
    )
    assert len(set(NAMES.findall(plain))) == 5
    assert NAMES.findall(hidden) == []
    assert "dev@kiln.org" in hidden


def test_nor_does_a_bundle_or_its_secret(crowded, tmp_path):
    with zipfile.ZipFile(crowded.bundle(tmp_path / "a.zip", secret="hush-hush")) as bundle:
        text = b"".join(map(bundle.read, bundle.namelist())).decode()
    assert NAMES.findall(text) == []
    assert "hush" not in text


def test_the_tables_still_join_and_no_id_is_a_hash_of_a_name(crowded, tmp_path):
    messages, events, incidents, tests, threads = (
        exported(crowded, tmp_path, name, secret="s")
        for name in ("messages", "events", "incidents", "tests", "threads")
    )
    assert len(incidents) == 2
    assert set(events.message_id) <= set(messages.id)
    assert set(events.incident_id) == set(incidents.id)
    assert set(incidents.test_id) == set(tests.test_id)
    assert set(incidents.threads.explode()) == set(threads.thread) == set(messages.thread)
    assert set(messages.id) & set(crowded.messages.id) == {"acme/kiln#7/opened"}


@pytest.mark.parametrize("options", [{"secret": ""}, {"secret": 5}, {"pseudonyms": "my secret"}])
def test_a_secret_that_would_not_be_used_is_refused(crowded, tmp_path, options):
    with pytest.raises(fm.FlakymineError, match="secret"):
        crowded.export(tmp_path, **options)
    assert not any(tmp_path.iterdir())
