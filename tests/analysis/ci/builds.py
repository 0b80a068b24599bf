"""Invented talk and builds, mined as a user would."""

import json
from datetime import UTC, datetime

import flakymine as fm
from tests.readers.results.written import REPO


def issue(number, test, body="", *, day=1, repo=REPO, fixed=None, **fields):
    """A report, and its fix on the day `fixed`."""

    def message(thread, kind, action, day, **more):
        time = datetime(2024, 3, day, 1, tzinfo=UTC)
        url = f"https://github.com/{repo}/issues/{thread}"
        common = {"repo": repo, "author": "ann", "created_at": time, "url": url}
        return fm.Message(thread=str(thread), thread_kind=kind, action=action, **common, **more)

    yield message(number, "issue", "opened", day, title=f"Flaky test {test}", body=body, **fields)
    if fixed:
        pull, title = number + 100, f"Fix flaky {test}"
        yield message(pull, "pull", "opened", fixed, title=title, body=f"Fixes #{number}")
        yield message(pull, "pull", "merged", fixed, title=title)
        yield message(number, "issue", "closed", fixed)


def write(folder, files):
    for name, content in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        text = content if isinstance(content, str) else json.dumps(content)
        path.write_text(text, encoding="utf-8")
    return folder


def mined(*issues, folder=None, files=None, **options):
    sources = [list(each) for each in issues] + ([write(folder, files)] if files else [])
    return fm.mine(*sources, workers=1, **options)
