"""Small invented studies. Times are days after the start of 2021."""

from dataclasses import astuple, replace
from datetime import UTC, datetime, timedelta
from itertools import count

from flakymine.analysis.frames import to_frame
from flakymine.analysis.scope import Activity, Scope, ThreadRow
from flakymine.core.incidents import Event, FlakyTest, Incident
from flakymine.core.periods import start_of, starts_between
from flakymine.core.records import Problem
from flakymine.store.database import TemporaryDatabase, setting
from flakymine.study import Study

REPO = "acme/kiln"
_serial = count()


def day(number):
    return None if number is None else datetime(2021, 1, 1, tzinfo=UTC) + timedelta(days=number)


def incident(test, opened, status="open", ended=None, *, repo=REPO, mitigated=None, **fields):
    values = {
        "id": f"incident-{next(_serial)}",
        "repo": repo,
        "project": repo,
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
        "project": of.project if of else fields.get("repo", REPO),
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


def thread(
    name, opened=0, state="open", ended=None, *, last=None, kind="issue", repo=REPO, **fields
):
    last = next(moment for moment in (last, ended, opened, 0) if moment is not None)
    url = f"https://example.org/thread/{name}"
    row = ThreadRow(
        repo, name, kind, f"Title {name}", url, state, day(opened), day(ended), day(last), repo
    )
    return replace(row, **fields)


def month(at, messages=10, repo=REPO, **counts):
    start = None if at is None else start_of("month", day(at))
    return Activity(repo, start, None, None, messages, **counts)


def study(*records, now=400, details=None):
    """Unless months are given, each repository has messages in every month until `now`.

    `details` maps a test's name to fields of its row.
    """

    def of_kind(kind):
        return [record for record in records if isinstance(record, kind)]

    repos = sorted({record.project for record in records if hasattr(record, "project")}, key=str)
    dated = repos if now is not None else []
    months = of_kind(Activity) or [
        Activity(repo, start, None, None, 10)
        for repo in dated
        for start in starts_between("month", day(0), day(now))
    ]
    latest = [thread("latest", now, kind="mail", repo=repo) for repo in dated]
    tests = {
        i.test_id: replace(_test_of(i), **(details or {}).get(i.test, {}))
        for i in reversed(of_kind(Incident))
        if i.test_id
    }
    threads = of_kind(ThreadRow) + latest
    months = months or [Activity(repo, None, None, None, 0) for repo in repos]
    months = [_with_times(month, threads, of_kind(Event)) for month in months]
    database = TemporaryDatabase()
    with database.writing() as db:
        db.executemany(
            "INSERT INTO problems (source, position, reason) VALUES (?, ?, ?)",
            map(astuple, of_kind(Problem)),
        )
        revision = setting(db, "revision")
    result = Study(database)
    scope = Scope.of(of_kind(Event), of_kind(Incident), list(tests.values()), threads, months)
    result._whole = revision, scope
    result._frames = {
        "incidents": to_frame(Incident, scope.incidents),
        "tests": to_frame(FlakyTest, scope.tests),
    }
    return result


def _with_times(month, threads, events):
    """Any month can carry its project's last moments, since only the latest counts."""
    own = [thread for thread in threads if thread.project == month.project]
    moments = [thread.last_at for thread in own if thread.opened_at]
    moments += (event.occurred_at for event in events if event.project == month.project)
    return replace(
        month,
        last_at=max(filter(None, [*moments, month.month]), default=None),
        last_opened_at=max(filter(None, (thread.opened_at for thread in own)), default=None),
    )


def rows(frame, *columns):
    """The named columns as tuples, with None for what is missing."""
    chosen = frame[list(columns)]
    return list(map(tuple, chosen.astype(object).where(chosen.notna(), None).to_numpy()))


def _test_of(first):
    spelling = first.test_id.partition(":")[2]
    return FlakyTest(
        test_id=first.test_id,
        repo=first.repo,
        project=first.project,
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
