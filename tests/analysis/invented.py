"""Small studies written by hand. Times are days after the start of 2021."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from itertools import count

from flakymine.analysis.frames import to_frame
from flakymine.analysis.scope import Activity, Thread
from flakymine.core.incidents import Event, FlakyTest, Incident
from flakymine.core.periods import start_of, starts_between
from flakymine.core.records import Problem
from flakymine.store.database import TemporaryDatabase
from flakymine.study import Study

REPO = "acme/kiln"
_serial = count()


def day(number):
    return None if number is None else datetime(2021, 1, 1, tzinfo=UTC) + timedelta(days=number)


def incident(test, opened, status="open", ended=None, *, repo=REPO, mitigated=None, **fields):
    values = {
        "id": f"incident-{next(_serial)}",
        "repo": repo,
        "test_id": test and f"{repo}:{test}",
        "test": test and test.rpartition("::")[2],
        "status": status,
        "opened_at": day(opened),
        "ended_at": day(ended),
        "mitigated_at": day(ended if mitigated is None and status == "fixed" else mitigated),
        "threads": ("1",),
        "fixes": (),
        "reports": 1,
        "retriggers": 0,
        "cause": "unknown",
        "remedy": None,
        "recurrence_of": None,
    }
    return Incident(**values | fields)


def event(of, at, label="flaky_report", **fields):
    """An event of an incident, or of none."""
    number = next(_serial)
    values = {
        "id": f"event-{number}",
        "message_id": f"message-{number}",
        "incident_id": of and of.id,
        "repo": of.repo if of else REPO,
        "thread": of.threads[0] if of else "1",
        "commit": None,
        "test_id": of and of.test_id,
        "test": of and of.test,
        "label": label,
        "occurred_at": day(at),
        "date_precision": "unknown" if at is None else "second",
        "url": f"https://example.org/message/{number}",
        "confidence": 0.9,
        "rule": "a rule",
        "evidence": "some words",
        "position": number,
    }
    return Event(**values | fields)


def thread(name, opened=0, state="open", ended=None, *, last=None, kind="issue", repo=REPO):
    last = next(moment for moment in (last, ended, opened, 0) if moment is not None)
    url = f"https://example.org/thread/{name}"
    return Thread(repo, name, kind, f"Title {name}", url, state, day(opened), day(ended), day(last))


def month(at, messages=10, repo=REPO, **counts):
    start = None if at is None else start_of("month", day(at))
    return replace(Activity(repo, start, messages, 0, 0, 0, 0, 0), **counts)


def study(*records, now=400, details=None):
    """Unless months are given, each repository has messages in every month until `now`.

    `details` maps a test's name to fields of its row.
    """

    def of_kind(kind):
        return [record for record in records if isinstance(record, kind)]

    repos = sorted({record.repo for record in records if hasattr(record, "repo")}, key=str)
    dated = repos if now is not None else []
    months = of_kind(Activity) or [
        Activity(repo, start, 10, 0, 0, 0, 0, 0)
        for repo in dated
        for start in starts_between("month", day(0), day(now))
    ]
    latest = [thread("latest", now, kind="mail", repo=repo) for repo in dated]
    tests = {
        i.test_id: replace(_test_of(i), **(details or {}).get(i.test, {}))
        for i in reversed(of_kind(Incident))
        if i.test_id
    }
    result = Study(TemporaryDatabase())
    result._frames = {
        "events": to_frame(Event, of_kind(Event)),
        "incidents": to_frame(Incident, of_kind(Incident)),
        "tests": to_frame(FlakyTest, tests.values()),
        "threads": to_frame(Thread, of_kind(Thread) + latest),
        "activity": to_frame(Activity, months),
        "problems": to_frame(Problem, of_kind(Problem)),
    }
    return result


def rows(frame, *columns):
    """The named columns as tuples, with None for what is missing."""
    chosen = frame[list(columns)]
    return list(map(tuple, chosen.astype(object).where(chosen.notna(), None).to_numpy()))


def _test_of(first):
    spelling = first.test_id.partition(":")[2]
    return FlakyTest(
        test_id=first.test_id,
        repo=first.repo,
        test=first.test,
        spellings=(spelling,),
        status=first.status,
        incidents=1,
        reports=first.reports,
        retriggers=0,
        first_seen=first.opened_at,
        last_seen=first.opened_at,
        container=spelling.rpartition("::")[0] or None,
    )
