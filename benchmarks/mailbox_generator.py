"""A seeded, invented GitBox archive, for sizes that no real sample has.

About 4 KB a mail, half of it headers. Its messages are as long as real ones, and as often quote,
hold code, cite a thread or talk of tests: `benchmarks.makeup` measures both.
"""

import base64
import heapq
import quopri
import random
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime
from itertools import count, islice
from pathlib import Path
from textwrap import indent

START = datetime(2020, 6, 1, tzinfo=UTC)
REPOS = ("kiln", "kiln-site", "loom", "quarry", "sextant")
PEOPLE = [f"{a}{b}" for a in ("ana", "bo", "cy", "dee", "eli", "fen", "gus") for b in range(9)]
NOUNS = (
    *("buffer", "cache", "codec", "cursor", "index", "lease", "ledger", "parser", "planner"),
    *("queue", "reader", "router", "schema", "segment", "session", "shard", "snapshot", "socket"),
    *("stream", "tensor", "token", "writer"),
)
VERBS = ("add", "clean", "drop", "expose", "extract", "fix", "inline", "rename", "reuse", "split")
JOBS = ("linux-cpu", "linux-gpu", "macos", "windows")
# Each with its weight.
REMARKS = {
    "Could we {verb} the {a} before the {b} is built? Otherwise `{a}_{b}` sees a stale value.": 14,
    "I pushed a change that should {verb} the {a}; the {b} is left as it was.": 14,
    "Looks good to me, with one small thing about the {a} {b}.": 14,
    "@{person} please have a look at the {a} when you find the time.": 10,
    "Not sure that this is right: the {a} sometimes outlives the {b}, so we may have a race.": 3,
    "Done, and rebased again. That should have fixed the {a} too.": 6,
    "The {a} was written for a single {b}. With several of them, each keeps its own copy, and we "
    "would have to {verb} all of them whenever one changes, which seems worse than the cure.": 14,
    "On a café's wifi the {a} took 3 s — naïve, but enough to show the {b} is not the cause.": 2,
    "This follows #{other}, which moved the {a} out of the {b}.": 6,
    "Would you add a test for the empty {a}? The {b} tests only cover the usual case.": 4,
    "Tested with `test_{verb}_{a}` on my machine.": 2,
    "test_{verb}_{a} fails with this patch, since the {b} is closed too early.": 1.2,
    "The tests fail because the {a} module does not compile; I will {verb} it.": 1,
    "> why does the {a} own the {b}?\n\nIt has to outlive the {b}, see the design note.": 2.5,
    "```python\ndef {verb}_{a}({b}):\n    return [item.{a} for item in {b} if item]\n```": 3.5,
}
FOOTER = """

-- 
This is an automated message from the Apache Git Service.
To respond to the message, please log on to GitHub and use the
URL above to go to the specific comment.

To unsubscribe, e-mail: commits-unsubscribe@kiln.example.org

For queries about this service, please contact Infrastructure at:
users@infra.example.org
"""  # noqa: W291
HOP = """Received: from relay{n}.example.org (relay{n}.example.org [192.0.2.{n}])
\tby archive{n}.example.org (Postfix) with ESMTPS id {token:012X}
\tfor <commits@kiln.example.org>; {date}
"""
HEADERS = """From commits-return-{token}-archive@kiln.example.org  {envelope}
Return-Path: <commits-return-{token}-archive@kiln.example.org>
X-Original-To: archive@example.org
Delivered-To: archive@example.org
{hops}Mailing-List: contact commits-help@kiln.example.org; run by ezmlm
Precedence: bulk
List-Help: <mailto:commits-help@kiln.example.org>
List-Unsubscribe: <mailto:commits-unsubscribe@kiln.example.org>
List-Post: <mailto:commits@kiln.example.org>
List-Id: <commits.kiln.example.org>
Reply-To: dev@kiln.example.org
From: GitBox <git@example.org>
To: commits@kiln.example.org
Subject: {subject}
Message-ID: <{token}.gitbox@gitbox.example.org>
Date: {date}
References: <{root}.gitbox@gitbox.example.org>
In-Reply-To: <{root}.gitbox@gitbox.example.org>
MIME-Version: 1.0
Content-Type: text/plain; charset=utf-8
Content-Transfer-Encoding: {encoding}

"""


@dataclass(frozen=True)
class Thread:
    repo: str
    number: int
    is_pull: bool
    title: str


@dataclass(frozen=True)
class Post:
    thread: Thread
    author: str
    verb: str
    text: str = ""


def write_mbox(
    path: Path, mails: int, *, shape: str = "list", skip: int = 0, seed: int = 0
) -> None:
    """Append mails number `skip` to `skip + mails` of the endless archive of this shape and seed.

    The shapes are `list`, `dense` (one mail in six is a report, a re-run or a fix), `thread` (one
    huge pull request) and `test` (all about one flaky test).
    """
    with path.open("ab") as file:
        for serial, (time, post) in islice(enumerate(_in_time(shape, seed)), skip, skip + mails):
            file.write(_mail(post, time, serial, random.Random(seed * 2**32 + serial)))


def _in_time(shape: str, seed: int) -> Iterator[tuple[datetime, Post]]:
    rng = random.Random(seed)
    stories = {
        "list": _list(rng, flaky=0.04, rerun=0.06),
        "dense": _list(rng, flaky=0.125, rerun=0.4),
        "thread": _one_thread(rng),
        "test": _one_test(rng),
    }[shape]
    pending: list[tuple[datetime, int, Post]] = []
    order, now = count(), START
    for story in stories:
        now += timedelta(seconds=rng.randint(60, 1200))
        time = now
        for post in story:
            heapq.heappush(pending, (time, next(order), post))
            time += timedelta(seconds=int(rng.expovariate(1 / 40_000)) + 5)
        while pending and pending[0][0] <= now:
            time, _, post = heapq.heappop(pending)
            yield time, post


def _list(rng: random.Random, flaky: float, rerun: float) -> Iterator[list[Post]]:
    for number in count(100, 2):
        repo, draw = rng.choice(REPOS), rng.random()
        if draw < flaky:
            test = (
                f"tests/test_{rng.choice(NOUNS)}.py::test_{rng.choice(VERBS)}_{rng.choice(NOUNS)}"
            )
            yield _flaky_story(rng, repo, number, test)
            continue
        title = f"{rng.choice(VERBS).title()} the {rng.choice(NOUNS)} of the {rng.choice(NOUNS)}"
        thread = Thread(repo, number, draw > 0.25, title)
        posts = [_post(rng, thread, "opened a new", _prose(rng, number, 4))]
        posts += [_comment(rng, thread) for _ in range(int(rng.expovariate(1 / 7)))]
        if thread.is_pull and rng.random() < rerun:
            posts += [_rerun(rng, thread) for _ in range(rng.randint(1, 3))]
        yield [*posts, _post(rng, thread, "merged" if thread.is_pull else "closed")]


def _one_thread(rng: random.Random) -> Iterator[list[Post]]:
    thread = Thread("kiln", 100, True, "Fix flaky test_drain_queue")
    yield [_post(rng, thread, "opened a new", _prose(rng, 100, 4))]
    while True:
        yield [_rerun(rng, thread) if rng.random() < 0.2 else _comment(rng, thread)]


def _one_test(rng: random.Random) -> Iterator[list[Post]]:
    for number in count(100, 2):
        yield _flaky_story(rng, "kiln", number, "tests/test_queue.py::test_drain_queue")


def _flaky_story(rng: random.Random, repo: str, number: int, test: str) -> list[Post]:
    name = test.rpartition(":")[2]
    issue = Thread(repo, number, False, f"[Flaky] {test}")
    fix = Thread(repo, number + 1, True, f"Wait for the {rng.choice(NOUNS)} in {name}")
    posts = [_post(rng, issue, "opened a new", f"Fails now and then.\n{_log(rng, test, 12)}")]
    for _ in range(rng.randint(0, 5)):
        hit, build = rng.randint(1, number), rng.randint(1, 9)
        run = f"https://ci.example.org/job/{repo}/job/PR-{hit}/{build}/"
        posts.append(_post(rng, issue, "commented on", f"{name} failed again: {run}"))
    if rng.random() < 0.7:
        posts += [
            _post(rng, fix, "opened a new", f"{name} raced with start-up. Fixes #{number}"),
            _comment(rng, fix),
            _post(rng, fix, "merged"),
            _post(rng, issue, "closed"),
        ]
    return posts


def _post(rng: random.Random, thread: Thread, verb: str, text: str = "") -> Post:
    return Post(thread, rng.choice(PEOPLE), verb, text)


def _rerun(rng: random.Random, thread: Thread) -> Post:
    jobs = ", ".join(rng.sample(JOBS, rng.randint(1, 2)))
    command = rng.choice((f"@kiln-bot run ci [{jobs}]", "retest this please"))
    return _post(rng, thread, "commented on", command)


def _comment(rng: random.Random, thread: Thread) -> Post:
    text, draw = _prose(rng, thread.number, 2), rng.random()
    if draw < 0.02:
        lines = 1400 if draw < 0.001 else rng.randint(5, 60)
        text += _log(rng, f"tests/test_{rng.choice(NOUNS)}.py::test_load", lines)
    elif thread.is_pull and draw < 0.4:
        hunk = "\n".join(
            f"+    {rng.choice(NOUNS)} = self.{rng.choice(VERBS)}_{rng.choice(NOUNS)}(options)"
            for _ in range(rng.randint(4, 140))
        )
        block = f"##########\nFile path: src/{rng.choice(NOUNS)}.py\n##########\n@@ -1,4 +1,9 @@\n"
        review = f"{block}{hunk}\n\nReview comment:\n{indent(text, '       ')}"
        return _post(rng, thread, "commented on a change in", review)
    return _post(rng, thread, "commented on", text)


def _prose(rng: random.Random, number: int, usual: int) -> str:
    sentences = max(1, round(usual * rng.lognormvariate(0, 0.9)))
    return "\n\n".join(
        remark.format(
            a=rng.choice(NOUNS),
            b=rng.choice(NOUNS),
            verb=rng.choice(VERBS),
            person=rng.choice(PEOPLE),
            other=max(1, number - rng.randint(1, 400)),
        )
        for remark in rng.choices(list(REMARKS), list(REMARKS.values()), k=sentences)
    )


def _log(rng: random.Random, failed: str, lines: int) -> str:
    passed = (
        f"[12:{n // 60 % 60:02}:{n % 60:02}] tests/test_{rng.choice(NOUNS)}.py::"
        f"test_{rng.choice(VERBS)}_{rng.choice(NOUNS)} PASSED [{n * 100 // lines:3}%]"
        for n in range(lines)
    )
    return "\n```\n" + "\n".join(passed) + f"\nFAILED {failed} - AssertionError\n```"


def _mail(post: Post, time: datetime, serial: int, rng: random.Random) -> bytes:
    thread = post.thread
    kind, folder = ("pull request", "pull") if thread.is_pull else ("issue", "issues")
    first_line = f"{post.author} {post.verb} {kind} #{thread.number}:"
    anchor = {"commented on": "#issuecomment-", "commented on a change in": "#discussion_r"}.get(
        post.verb
    )
    url = f"https://github.com/example/{thread.repo}/{folder}/{thread.number}"
    url += f"{anchor}{636_000_000 + serial * 500}" if anchor else ""
    text = post.text if post.text.startswith("#####") else indent(post.text, "   ")
    body = f"\n{first_line}\nURL: {url}\n\n\n{text}\n{FOOTER}".encode()
    encoding = rng.choices(("8bit", "quoted-printable", "base64"), (85, 10, 5))[0]
    encode = {"quoted-printable": quopri.encodestring, "base64": base64.encodebytes}.get(
        encoding, bytes
    )
    date, token = format_datetime(time), rng.getrandbits(48)
    headers = HEADERS.format(
        token=token,
        envelope=time.ctime(),
        hops="".join(HOP.format(n=n, token=token + n, date=date) for n in range(1, 8)),
        subject=f"[GitHub] [{thread.repo}] {first_line}\n {thread.title}",
        date=date,
        root=f"{thread.repo}.{thread.number}",
        encoding=encoding,
    )
    return headers.encode() + encode(body) + b"\n"
