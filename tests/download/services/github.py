"""GitHub's REST API for one repository, as an Enterprise Server mounts it."""

import hashlib
import json
import re
from itertools import count
from urllib.parse import urlencode

from tests.download.services.server import Reply

SITE = "https://git.example.org"
MERGE_COMMIT = "ab12" * 10
CLOSING_COMMIT = "cd34" * 10


def time(day):
    return day if "T" in day else f"{day}T10:00:00Z"


def error(status, message, **headers):
    headers = {name.replace("_", "-"): value for name, value in headers.items()}
    return Reply({"message": message, "documentation_url": SITE}, status, headers)


class GitHub:
    def __init__(self, page_size=100):
        self.name = "acme/widget"
        self.former_name = None
        self.page_size = page_size
        self.deepest_page = 10
        self.search_limit = 1000
        self.has_issues = self.has_pulls = True
        self.issues = {}
        self.comments = []
        self.inline_comments = []
        self.events = {}
        self.ids = count(9001)

    def open(self, day, title="Tidy the gears", body="As the title says.", pull=False):
        number = len(self.issues) + 1
        self.events[number] = []
        self.issues[number] = {
            "id": next(self.ids),
            "number": number,
            "html_url": f"{SITE}/{self.name}/{'pull' if pull else 'issues'}/{number}",
            "repository_url": f"{SITE}/api/v3/repos/{self.name}",
            "title": title,
            "body": body,
            "user": {"login": "ada"},
            "labels": [],
            "state": "open",
            "created_at": time(day),
            "updated_at": time(day),
            "closed_at": None,
        } | ({"pull_request": {"merged_at": None}} if pull else {})
        return number

    def comment(self, number, day, body="Thank you.", inline=False):
        identifier = next(self.ids)
        anchor = f"discussion_r{identifier}" if inline else f"issuecomment-{identifier}"
        link, kind = ("pull_request_url", "pulls") if inline else ("issue_url", "issues")
        comment = {
            "id": identifier,
            "html_url": f"{self.issues[number]['html_url']}#{anchor}",
            link: f"{SITE}/api/v3/repos/{self.name}/{kind}/{number}",
            "user": {"login": "bo"},
            "body": body,
            "created_at": time(day),
            "updated_at": time(day),
        }
        (self.inline_comments if inline else self.comments).append(comment)
        self.touch(number, day)
        return comment

    def review(self, number, day, body):
        review = {"id": next(self.ids), "user": {"login": "cy"}, "body": body, "state": "approved"}
        self.events[number].append({"event": "reviewed", "submitted_at": time(day)} | review)
        self.touch(number, day)

    def close(self, number, day):
        """Merges a pull request, or closes an issue by a commit."""
        issue = self.issues[number]
        issue.update(state="closed", closed_at=time(day), updated_at=time(day))
        event = {"id": next(self.ids), "actor": {"login": "cy"}, "created_at": time(day)}
        if "pull_request" in issue:
            issue["pull_request"] = {"merged_at": time(day)}
            self.events[number].append(event | {"event": "merged", "commit_id": MERGE_COMMIT})
        else:
            self.events[number].append(event | {"event": "closed", "commit_id": CLOSING_COMMIT})

    def cite(self, number, by):
        """Leaves the cited thread's time as it was."""
        source = {"type": "issue", "issue": self.issues[by]}
        self.events[number].append({"event": "cross-referenced", "source": source})

    def touch(self, number, day):
        self.issues[number]["updated_at"] = max(time(day), self.issues[number]["updated_at"])

    def __call__(self, request):
        path = request.path.removeprefix("/api/v3")
        if path == "/search/issues":
            return self.search(request)
        if path == f"/repos/{self.former_name}":
            return Reply(b"", 301, {"Location": f"{self.url}/api/v3/repositories/7"})
        if path in ("/repositories/7", f"/repos/{self.name}"):
            return Reply({"id": 7, "full_name": self.name, "has_pull_requests": self.has_pulls})
        match = re.fullmatch(rf"/repos/{self.name}/(issues|pulls)(?:/(\d+))?(?:/(\w+))?", path)
        if not match or (match[2] and int(match[2]) not in self.issues):
            return error(404, "Not Found")
        kind, number, part = match.groups()
        if kind == "pulls" and not self.has_pulls:
            return error(404, "Not Found")
        return (
            self.one(request, kind, int(number), part) if number else self.all(request, kind, part)
        )

    def all(self, request, kind, part):
        if part:
            items = self.comments if kind == "issues" else self.inline_comments
        elif kind == "pulls":
            items = [self.pull(issue) for issue in self.issues.values() if "pull_request" in issue]
        elif self.has_issues:
            items = self.issues.values()
        else:
            return error(410, "Issues are disabled for this repo")
        query = request.query
        if not part and query.get("state") != "all":
            items = [item for item in items if item["state"] == "open"]
        items = [item for item in items if item["updated_at"] >= query.get("since", "")]
        order = f"{query.get('sort', 'created')}_at"
        items.sort(key=lambda item: item[order], reverse=query.get("direction") != "asc")
        return self.page(request, items)

    def one(self, request, kind, number, part):
        issue = self.issues[number]
        inline = [c for c in self.inline_comments if c["pull_request_url"].endswith(f"/{number}")]
        if part == "timeline":
            own = [c for c in self.comments if c["issue_url"].endswith(f"/{number}")]
            commented = [c | {"event": "commented", "actor": c["user"]} for c in own]
            return self.page(request, commented + self.events[number])
        if part:
            return self.page(request, inline)
        if kind == "pulls":
            return Reply(self.pull(issue) | {"review_comments": len(inline)})
        return Reply(issue | {"closed_by": None})

    def pull(self, issue):
        return {key: value for key, value in issue.items() if key != "pull_request"} | {
            "merged_at": issue["pull_request"]["merged_at"],
            "merge_commit_sha": MERGE_COMMIT,
            "base": {"ref": "main", "repo": {"default_branch": "main"}},
            "head": {"ref": "topic"},
        }

    def search(self, request):
        terms = request.query["q"].split()
        if not {"is:issue", "is:pr"} & set(terms):
            return error(422, "Query must include 'is:issue' or 'is:pull-request'")
        since = next((term[10:] for term in terms if term.startswith("updated:>=")), "")
        words = [term for term in terms if ":" not in term]
        hits = [
            issue | {"score": 1}
            for issue in sorted(self.issues.values(), key=lambda issue: issue["updated_at"])
            if ("pull_request" in issue) == ("is:pr" in terms)
            and issue["updated_at"] >= since
            and ("is:open" not in terms or issue["state"] == "open")
            and all(word in issue["title"].lower() for word in words)
        ]
        reply = self.page(request, hits[: self.search_limit])
        reply.body = {"total_count": len(hits), "incomplete_results": False, "items": reply.body}
        return reply

    def page(self, request, items):
        page = int(request.query.get("page", 1))
        size = min(int(request.query.get("per_page", 30)), self.page_size)
        if page > self.deepest_page:
            return error(422, "Pagination is limited for this resource.")
        shown = items[(page - 1) * size : page * size]
        headers = {"ETag": f'W/"{hashlib.sha256(json.dumps(shown).encode()).hexdigest()}"'}
        if request.headers.get("If-None-Match") == headers["ETag"]:
            return Reply(b"", 304, headers)
        if page * size < len(items):
            query = urlencode(request.query | {"page": page + 1})
            headers["Link"] = f'<{self.url}{request.path}?{query}>; rel="next"'
        return Reply(shown, headers=headers)


def tell_story(github):
    """A flaky report, its fix, and an issue and a pull request about something else."""
    report = github.open("2024-01-02", "test_spin is flaky")
    github.comment(report, "2024-01-03")
    fix = github.open("2024-01-04", "Fix flaky test_spin", "Fixes #1", pull=True)
    github.comment(fix, "2024-01-05", "Rename this.", inline=True)
    github.review(fix, "2024-01-05", "Good catch.")
    github.close(fix, "2024-01-06")
    github.close(report, "2024-01-06")
    github.comment(github.open("2024-02-01"), "2024-02-02")
    github.close(github.open("2024-03-01", pull=True), "2024-03-02")
