"""GitHub Actions: a folder an attempt, with its run, its jobs and its report artifacts."""

from __future__ import annotations

import math
import re
import zipfile
from dataclasses import dataclass
from fnmatch import fnmatchcase
from functools import partial
from http import HTTPStatus
from urllib.parse import quote

import msgspec

from flakymine.core.plurals import counted
from flakymine.download.changes import Coverage, Page, walk_back
from flakymine.download.client import DownloadError, Json, Stopped, Unavailable, chunks
from flakymine.download.folder import Folder, write_through
from flakymine.download.github.api import Api, Location
from flakymine.download.job import Job
from flakymine.download.pages import Pages
from flakymine.download.times import Span, Time, iso, seconds
from flakymine.download.trackers import Tracker, TrackerState

MAX_ARTIFACT_BYTES = 256 << 20

# Runs are listed by their first start. One can be re-run for 30 days, and can last for 35.
_OPEN_SECONDS = 36 * 86_400
_REPORT_NAME = re.compile(r"test|[jx]unit|surefire|failsafe|report|result", re.IGNORECASE)
_OTHER_NAME = re.compile(r"latest|attest|(?:test.)?cov\w+(?:.reports?|.results?)?", re.IGNORECASE)
_NAMES_SHOWN = 5


class _Run(msgspec.Struct):
    id: int
    created_at: Time
    run_attempt: int = 1


class _Artifact(msgspec.Struct):
    id: int
    name: str
    size_in_bytes: int = 0
    expired: bool = False
    created_at: Time | None = None


@dataclass(frozen=True)
class ActionsRuns(Location):
    number: int | None = None
    """The id of the only run that is wanted."""
    workflow: str | None = None
    artifacts: str | None = None

    def download(self, job: Job) -> None:
        api = Api(job, self)
        with job.open_folder(*api.folder_names, "runs", state=TrackerState) as folder:
            runs = _Runs(job, folder, api, self.artifacts)
            try:
                if self.number is not None:
                    answer = job.client.get_json(f"{api.url}/actions/runs/{self.number}")
                    answer.shaped(_Run)
                    runs.take([Page([answer.value], [], answer.served_at)], runs.is_over)
                else:
                    runs.take_period(self.workflow)
                runs.finish()
            finally:
                runs.report()


def _created(run: Json) -> float:
    return seconds(run["created_at"]) or 0


class _Runs(Tracker):
    def __init__(
        self, job: Job, folder: Folder[TrackerState], api: Api, pattern: str | None
    ) -> None:
        super().__init__(job, folder, f"{api.url}/actions", view=pattern or "")
        self._lists, self._details, self._pattern = api, Pages(job.client), pattern
        self._left: dict[str, set[str]] = {}
        """The names of what was left out, by the reason."""

    def name(self, item: Json) -> str:
        return f"run {item['id']}"

    def address(self, item: Json) -> str:
        return f"{self.api}/runs/{item['id']}"

    def version(self, item: Json) -> object:
        return f"{item.get('run_attempt', 1)} {self.state.view}"

    def is_saved(self, item: Json) -> bool:
        mark = self.folder.path(str(item["id"])) / ".saved"
        saved = mark.read_text("utf-8") if mark.exists() else ""
        return saved == self.version(item)

    def save(self, item: Json) -> None:
        self.complete(item)
        mark = self.folder.path(str(item["id"])) / ".saved"
        write_through(mark, [str(self.version(item)).encode()])

    def is_over(self, run: Json) -> bool:
        if is_going := run.get("status", "completed") != "completed":
            self._leave("still going, and left for the next download", self.name(run))
        return not is_going

    def take_period(self, workflow: str | None) -> None:
        period = self.job.period
        path = f"workflows/{quote(workflow, safe='')}/runs" if workflow else "runs"
        coverage = self.state.lists.setdefault(path, Coverage())
        pages = walk_back(partial(self._listed, path), coverage, period, _OPEN_SECONDS)
        self.take(pages, lambda run: _created(run) in period and self.is_over(run))

    def _listed(self, path: str, created: Span) -> Page:
        """Asking by time also gets past the 1,000 runs that one question gives."""
        start = iso(created.start)
        span = f">={start}" if created.end == math.inf else f"{start}..{iso(created.end)}"
        answer = self._lists.first(f"{self.api}/{path}", {"created": span})
        return self._lists.linked(answer, _Run, "created_at", "workflow_runs")

    def complete(self, item: Json) -> None:
        last = item.get("run_attempt", 1)
        starts = [self._save_attempt(item, number, last) for number in range(1, last + 1)]
        url = f"{self.address(item)}/artifacts"
        failures = []
        for artifact in list(self._details.every(url, _Artifact, "artifacts")):
            made = artifact.created_at.timestamp() if artifact.created_at else math.inf
            attempt = max(sum(start <= made for start in starts), 1)
            try:
                self._save_artifact(artifact, str(item["id"]), f"attempt-{attempt}")
            except DownloadError as error:
                if isinstance(error, Stopped):
                    raise
                failures.append(f"{artifact.name!r}: {error}")
        if failures:
            raise DownloadError("; ".join(failures))

    def _save_attempt(self, run: Json, number: int, last: int) -> float:
        """An attempt that is over never changes. Returns its start."""
        place, url = (str(run["id"]), f"attempt-{number}"), f"{self.address(run)}/attempts/{number}"
        if (saved := self.folder.load_json(*place, "run.json")) is None:
            saved = run if number == last else self.job.client.get_json(url).shaped(Json)
            self.folder.save_json(saved, *place, "run.json")
        if not self.folder.path(*place, "jobs.json").exists():
            jobs = list(self._details.every(f"{url}/jobs", Json, "jobs"))
            self.folder.save_json({"total_count": len(jobs), "jobs": jobs}, *place, "jobs.json")
        return seconds(str(saved.get("run_started_at"))) or 0

    def _save_artifact(self, artifact: _Artifact, *place: str) -> None:
        name = artifact.name
        if any(self.folder.path(*place, file).exists() for file in (f"{name}.zip", name)):
            return
        if not self._is_wanted(name):
            self._leave("not named like a test report (see the option `artifacts`)", name)
        elif artifact.expired:
            self._leave("expired", name)
        elif artifact.size_in_bytes > MAX_ARTIFACT_BYTES:
            self._leave(f"over {MAX_ARTIFACT_BYTES >> 20} MiB", name)
        elif not self.job.client.has_login:
            self.state.failures["artifacts"] = 1
        else:
            try:
                self.job.client.retry(partial(self._stream, artifact, place))
            except DownloadError as error:
                if error.status != HTTPStatus.GONE:
                    raise
                self._leave("expired", name)

    def _is_wanted(self, name: str) -> bool:
        if self._pattern is not None:
            return fnmatchcase(name.lower(), self._pattern.lower())
        return bool(_REPORT_NAME.search(_OTHER_NAME.sub("", name)))

    def _stream(self, artifact: _Artifact, place: tuple[str, ...]) -> None:
        # The answer is a redirect to a store of files, which does not get the token.
        with self.job.client.open(f"{self.api}/artifacts/{artifact.id}/zip") as response:
            write_through(self.folder.partial, chunks(response))
        if zipfile.is_zipfile(self.folder.partial):
            self.folder.publish(*place, f"{artifact.name}.zip")
        elif self.folder.partial.stat().st_size == artifact.size_in_bytes:  # Uploaded unpacked.
            self.folder.publish(*place, artifact.name)
        else:
            raise Unavailable("the answer is not the artifact, or is cut short")

    def _leave(self, reason: str, name: str) -> None:
        self._left.setdefault(reason, set()).add(name)

    def report(self) -> None:
        if self.job.client.has_login:
            self.state.failures.pop("artifacts", None)
        elif "artifacts" in self.state.failures:
            self.job.incomplete.append("GitHub gives artifacts only with GITHUB_TOKEN or GH_TOKEN")
        for reason, names in self._left.items():
            shown = ", ".join(map(repr, sorted(names)[:_NAMES_SHOWN]))
            rest = len(names) - _NAMES_SHOWN
            more = f" and {counted(rest, 'other')}" if rest > 0 else ""
            self.job.notes.append(f"{reason}: {shown}{more}")
