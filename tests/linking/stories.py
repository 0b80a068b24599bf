"""A short way to write a project's history, and to link it."""

from datetime import UTC, datetime, timedelta
from itertools import count

from flakymine.core.config import load_config
from flakymine.core.records import Message, SkipChange
from flakymine.labelling import read_threads
from flakymine.linking import link

REPO = "lantern/lantern"
_comment_ids = count(1000)


def day(number):
    return datetime(2024, 1, 1, tzinfo=UTC) + timedelta(days=number)


def run_url(number, pull=None):
    return f"https://ci.lantern.example/job/{f'PR-{pull}' if pull else 'main'}/{number}/"


class Story:
    """One thread. Each method adds a message on the given day, or undated for None."""

    def __init__(self, kind, number, title, repo=REPO):
        self.messages = []
        self._shared = {
            "thread": number and str(number),
            "thread_kind": kind,
            "title": title,
            "repo": repo,
        }

    def add(self, action, when, body="", **fields):
        dated = {} if when is None else {"created_at": day(when), "date_precision": "second"}
        fields.setdefault("author", "ines")
        self.messages.append(Message(action=action, body=body, **self._shared, **dated, **fields))
        return self

    def says(self, when, body, **fields):
        return self.add("commented", when, body, comment_id=str(next(_comment_ids)), **fields)

    def merged(self, when, **fields):
        return self.add("merged", when, **fields)

    def closed(self, when, **fields):
        return self.add("closed", when, **fields)

    def reopened(self, when):
        return self.add("reopened", when)


def issue(number, title, when, body="", repo=REPO, **fields):
    return Story("issue", number, title, repo).add("opened", when, body, **fields)


def pull(number, title, when, body="", repo=REPO, **fields):
    return Story("pull", number, title, repo).add("opened", when, body, **fields)


def commit(sha, title, when, *changes, body="", number=None, **fields):
    fields.setdefault("on_default_branch", True)
    story = Story("pull" if number else None, number, title)
    return story.add(
        "committed", when, body, commit=sha.ljust(40, "0"), skip_changes=changes, **fields
    )


def skip(test, marker='@skip("flaky")', **fields):
    return SkipChange(test, True, marker, **fields)


def unskip(test, marker='@skip("flaky")', **fields):
    return SkipChange(test, False, marker, **fields)


def linked(*stories, rules=(), **settings):
    config = load_config({"method": "rules", **settings})
    threads = [{message.id: message for message in story.messages} for story in stories]
    return link([notes for _, notes in read_threads(threads, config, rules, whole=True)], config)


def incidents(*stories, **settings):
    """Each incident, oldest first, as its test, status, threads and fixes."""
    found = sorted(
        linked(*stories, **settings).incidents,
        key=lambda one: (one.opened_at or day(0), one.test or ""),
    )
    return [(one.test, one.status, " ".join(one.threads), " ".join(one.fixes)) for one in found]


def events(result, label):
    chosen = [event for event in result.events if event.label == label]
    return sorted(chosen, key=lambda event: (event.occurred_at or day(0), event.position))
