"""A repository's saved threads, one JSON file each, and what they still lack.

A file has the shape of github-metadata-backup: `type`, `issue` and `pull`, the timeline's `events`
and the inline `comments`. `fetched` says for which version of the thread each part was asked for.
"""

from __future__ import annotations

import math
from functools import partial
from typing import Literal

import msgspec

from flakymine.download.changes import Coverage
from flakymine.download.client import Json
from flakymine.download.folder import Folder, State
from flakymine.download.github.api import Api
from flakymine.download.job import Job
from flakymine.download.times import Time, seconds
from flakymine.extract import passes_gate

CommentList = Literal["events", "comments"]


class Head(msgspec.Struct):
    """What we rely on in an issue or a pull request."""

    number: int
    created_at: Time
    updated_at: Time


class ThreadsState(State):
    lists: dict[str, Coverage] = msgspec.field(default_factory=dict)
    """For each list and each search."""
    last_answers: dict[str, tuple[str, str]] = msgspec.field(default_factory=dict)
    """For each list: the `since` of its last request, and the answer's ETag."""
    pending_pulls: dict[int, float] = msgspec.field(default_factory=dict)
    """Pull requests known only as issues in their present version, and when they changed."""
    pending_timelines: set[int] = msgspec.field(default_factory=set)
    orphans: set[int] = msgspec.field(default_factory=set)
    """Threads whose comments were listed, and not kept, before they had a file."""
    pulls_bookmark: tuple[float, str] | None = None
    """The deepest place reached in the list of pull requests: its time, and the link onward."""
    first_search: float | None = None
    repo: str | None = None


class Threads:
    def __init__(self, job: Job, folder: Folder[ThreadsState], api: Api) -> None:
        self.job = job
        self.folder = folder
        self.state = folder.state
        self.api = api
        self.inline_comments_since = math.inf
        """From when on this run has all inline comments, through the repository-wide list."""
        # Threads that were saved under a former name would be mined as another project.
        if self.state.repo != api.repo:
            self.state.repo, self.state.lists, self.state.last_answers = api.repo, {}, {}

    def load(self, number: int) -> Json | None:
        record: Json | None = self.folder.load_json(f"{number}.json")
        return record

    def numbers(self) -> list[int]:
        return [int(path.stem) for path in self.folder.files() if path.stem.isdecimal()]

    def add_head(self, part: Literal["issue", "pull"], head: Json) -> Json | None:
        """Save an entry of a list or a search, unless it was opened after the period."""
        record = self.load(head["number"])
        if record is None and _time(head["created_at"]) >= self.job.period.end:
            return None
        record = record or _new_record()
        if part in record and record[part].get("html_url") != head.get("html_url"):
            record[part], record["fetched"] = head, dict.fromkeys(record["fetched"], "")
        # Lists, searches and single answers differ in their extras; that is no change.
        if part not in record or _time(head["updated_at"]) > _time(record[part]["updated_at"]):
            record[part] = head
        if part == "pull":
            record["type"] = "pull"
            record["fetched"]["pull"] = _version(record)
        self._save(head["number"], record)
        return record

    def add_comments(self, number: int, part: CommentList, comments: list[Json]) -> Json | None:
        record = self.load(number)
        if record is None:
            # Its thread was opened since the list of threads was read, or after the period.
            if any(_time(comment["created_at"]) < self.job.period.end for comment in comments):
                self.state.pending_timelines.add(number)
                self.state.orphans.add(number)
            return None
        entries = record[part]
        kind = {"event": "commented"} if part == "events" else {}
        places = {
            entry.get("id"): place
            for place, entry in enumerate(entries)
            if entry.get("event") == kind.get("event")
        }
        for comment in comments:
            place = places.get(comment["id"])
            if place is None:
                entries.append(kind | comment)
            elif comment["updated_at"] > entries[place].get("updated_at", ""):
                entries[place] = kind | comment
        self._save(number, record)
        return record

    def is_own(self, issue: Json) -> bool:
        return str(issue.get("repository_url")).lower().endswith(f"/{self.api.repo.lower()}")

    def weigh(self, number: int, record: Json | None, new_posts: list[Json]) -> None:
        """A timeline costs a request, so only some threads get one, and those keep it current."""
        if record and ("timeline" in record["fetched"] or any(map(_passes_gate, new_posts))):
            self.want_timeline(number, record)

    def want_timeline(self, number: int, record: Json | None) -> None:
        if record and record["fetched"].get("timeline") != _version(record):
            self.state.pending_timelines.add(number)

    def fetch_head(self, number: int) -> Json:
        """Ask for one thread, wherever it has moved, and give its record."""
        record = self.load(number) or _new_record()
        answer = self.job.client.get_json(f"{self.api.url}/issues/{number}")
        answer.shaped(Head)
        if "issue" not in record or answer.value["updated_at"] != record["issue"]["updated_at"]:
            record["issue"] = answer.value
        return record

    def complete(self, number: int, record: Json) -> None:
        """Add what only the thread's own requests give: reviews, reopenings, the closing commit."""
        self._add_pull(number, record)
        if record["fetched"].get("timeline") != _version(record):
            record["events"] = list(
                self.api.every(f"{self.api.url}/issues/{number}/timeline", Json)
            )
            if "pull" in record and not self._has_inline_comments(number, record["pull"]):
                record["comments"] = list(
                    self.api.every(f"{self.api.url}/pulls/{number}/comments", Json)
                )
            record["fetched"]["timeline"] = _version(record)
        self._save(number, record)
        self._forget(number)

    def fetch_pending(self) -> None:
        """Make the requests for single threads. A pull request that cites one may be its fix."""
        state, tried = self.state, set[int]()
        while numbers := (state.pending_timelines | state.pending_pulls.keys()) - tried:
            tried |= numbers
            in_turn = self.job.in_turn(sorted(numbers), "#{}".format)
            for number in self.job.track(in_turn, "Threads", "thread"):
                url, forget = f"{self.api.url}/issues/{number}", partial(self._give_up, number)
                with self.job.unless_gone(f"#{number}", url, forget):
                    record = self.load(number) or self.fetch_head(number)
                    if _lacks_pull(record):
                        self._add_pull(number, record)
                        self._save(number, record)
                    if number in state.pending_timelines:
                        self.complete(number, record)
                    if record["type"] == "issue":
                        self._want_citing_pulls(record)
                self.folder.checkpoint()

    def _want_citing_pulls(self, record: Json) -> None:
        for event in record["events"]:
            citing = (event.get("source") or {}).get("issue") or {}
            if citing.get("pull_request") and self.is_own(citing):
                self.want_timeline(citing["number"], self.add_head("issue", citing))

    def _add_pull(self, number: int, record: Json) -> None:
        if _lacks_pull(record):
            answer = self.job.client.get_json(f"{self.api.url}/pulls/{number}")
            answer.shaped(Head)
            record.update(type="pull", pull=answer.value)
            record["fetched"]["pull"] = _version(record)

    def _has_inline_comments(self, number: int, pull: Json) -> bool:
        listed_all_its_life = self.inline_comments_since <= _time(pull["created_at"])
        return pull.get("review_comments") == 0 or (
            listed_all_its_life and number not in self.state.orphans
        )

    def _save(self, number: int, record: Json) -> None:
        self.folder.save_json(record, f"{number}.json")
        pull = record.get("pull", {})
        if pull.get("merged_at") and "merge_commit_sha" not in pull:
            self.want_timeline(number, record)
        if _lacks_pull(record):
            self.state.pending_pulls[number] = _time(_version(record))
        else:
            self.state.pending_pulls.pop(number, None)

    def _give_up(self, number: int) -> None:
        if record := self.load(number):
            record["fetched"] = dict.fromkeys(("pull", "timeline"), _version(record))
            self._save(number, record)
        self._forget(number)

    def _forget(self, number: int) -> None:
        self.state.pending_pulls.pop(number, None)
        self.state.pending_timelines.discard(number)
        self.state.orphans.discard(number)


def _passes_gate(post: Json) -> bool:
    """Judge an issue, a pull request or a comment."""
    labels = [label.get("name") for label in post.get("labels") or () if isinstance(label, dict)]
    heading = " ".join(filter(None, [post.get("title"), *labels]))
    return passes_gate(heading, post.get("body") or "")


def _time(text: str) -> float:
    return seconds(text) or 0


def _new_record() -> Json:
    return {"type": "issue", "events": [], "comments": [], "fetched": {}}


def _head(record: Json) -> Json:
    head: Json = record.get("issue") or record["pull"]
    return head


def _version(record: Json) -> str:
    return str(_head(record)["updated_at"])


def _lacks_pull(record: Json) -> bool:
    is_pull = "pull" in record or bool(record["issue"].get("pull_request"))
    return is_pull and record["fetched"].get("pull") != _version(record)
