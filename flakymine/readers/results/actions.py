"""Runs and jobs of GitHub Actions, as the REST API and `gh run --json` give them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator

from flakymine.core.records import Message, canonical_repo
from flakymine.core.results import Run
from flakymine.readers.github.urls import repo_of_url
from flakymine.readers.json_fields import Fields
from flakymine.readers.registry import Item

_FAILED = ("failure", "timed_out")
# GitHub allows 50 re-runs, so a larger number is damage.
_MOST_ATTEMPTS = 100


def read_record(record: Fields) -> Iterable[Item] | None:
    value, items = record.values, list[Item]()
    if "workflow_runs" in value:
        items += (item for run in record.children("workflow_runs") for item in _read_run(run))
    elif ("head_sha" in value and "workflow_id" in value and "run_number" in value) or (
        "databaseId" in value and record.has("headSha", "workflowName")
    ):
        items += _read_run(record)
    elif "run_id" in value and "run_url" in value:
        items += _read_jobs([record])
    elif "jobs" in value and "total_count" in value:
        items += _read_jobs(record.children("jobs"))
    else:
        return None
    return items


def _read_run(record: Fields) -> Iterator[Run | Message]:
    id, url = record.identifier("id", "databaseId"), record.text("html_url", "url")
    attempt = record.count("run_attempt", "attempt") or 1
    if id is None or not 0 < attempt <= _MOST_ATTEMPTS:
        record.report("a run of GitHub Actions has no id, or no possible attempt")
        return
    name = record.child("repository").text("full_name")
    jobs = list(record.children("jobs"))
    run = Run(
        source=record.source,
        repo=canonical_repo(name) if name else repo_of_url(url or ""),
        id=id,
        attempt=attempt,
        number=record.count("run_number", "number"),
        commit=record.text("head_sha", "headSha"),
        workflow=record.line("workflowName", "name"),
        branch=record.text("head_branch", "headBranch"),
        event=record.text("event"),
        # `created_at` is the first attempt's.
        time=record.time("run_started_at", "startedAt")
        or (record.time("created_at", "createdAt") if attempt == 1 else None),
        conclusion=record.text("conclusion"),
        url=url and url.partition("/attempts/")[0],
        failed_jobs=_failed(jobs),
    )
    yield run
    # The API lists only a run's last attempt, whose number tells of the others.
    yield from (_rerun(record, run, number) for number in range(2, attempt + 1))


def _rerun(record: Fields, run: Run, attempt: int) -> Message:
    # A fork's run lists the pull requests that the fork has taken from this repository.
    pulls = (
        pull.identifier("number")
        for pull in record.children("pull_requests")
        if repo_of_url(pull.text("url") or "") in (None, run.repo)
    )
    pull = next(pulls, None) if (run.event or "").startswith("pull_request") else None
    is_last = attempt == run.attempt
    actor = record.child("triggering_actor")
    time = run.time if is_last else None
    return Message(
        body=f"Attempt {attempt} of {run.workflow or 'a workflow'}",
        repo=run.repo,
        thread=pull,
        thread_kind="pull" if pull else None,
        action="reran",
        comment_id=f"{run.id}-{attempt}",
        commit=run.commit,
        author=actor.text("login") if is_last else None,
        is_bot=is_last and actor.text("type") == "Bot",
        created_at=time,
        date_precision="second" if time else "unknown",
        url=run.url and f"{run.url}/attempts/{attempt}",
        sources=(run.source,),
    )


def _read_jobs(jobs: Iterable[Fields]) -> Iterator[Run]:
    attempts = defaultdict(list)
    for job in jobs:
        if id := job.identifier("run_id"):
            attempts[id, job.count("run_attempt") or 1].append(job)
        else:
            job.report("a job of GitHub Actions does not name its run")
    for (id, attempt), listed in attempts.items():
        first = listed[0]
        page, found, _ = (first.text("html_url") or "").partition(f"/actions/runs/{id}/")
        yield Run(
            source=first.source,
            repo=repo_of_url(first.text("run_url") or ""),
            id=id,
            attempt=attempt,
            commit=first.text("head_sha"),
            workflow=first.line("workflow_name"),
            branch=first.text("head_branch"),
            time=min(filter(None, (job.time("started_at") for job in listed)), default=None),
            url=f"{page}/actions/runs/{id}" if found else None,
            failed_jobs=_failed(listed),
        )


def _failed(jobs: list[Fields]) -> tuple[str, ...]:
    names = (job.line("name") for job in jobs if job.text("conclusion") in _FAILED)
    return tuple(sorted(filter(None, names)))
