"""Jira's REST API v2, as Data Center or Cloud serves it."""

import re
from datetime import datetime

from tests.download.services.server import Reply


def time(day):
    return f"{day}T03:00:00.000-0700"


def millis(text):
    return datetime.fromisoformat(text).timestamp() * 1000


class Jira:
    PAGE_SIZE = 4
    COMMENTS_IN_A_SEARCH = 2

    def __init__(self, *days, cloud=False):
        self.cloud = cloud
        self.issues = {}
        self.changes = {}
        self.private = set()
        for day in days:
            self.open(day)

    def open(self, day, summary="Oil the gears"):
        key = f"WID-{len(self.issues) + 1}"
        self.issues[key] = {
            "summary": summary,
            "description": "They squeak.",
            "reporter": {"name": "ada", "displayName": "Ada Quill"},
            "created": time(day),
            "updated": time(day),
            "comment": [],
        }
        return key

    def comment(self, key, day, body="Seen here too."):
        fields = self.issues[key]
        identifier = str(100 * int(key[4:]) + len(fields["comment"]))
        author = {"name": "bo", "displayName": "Bo Reed"}
        fields["comment"].append(
            {"id": identifier, "author": author, "body": body, "created": time(day)}
        )
        fields["updated"] = time(day)

    def __call__(self, request):
        path, query = request.path.removeprefix("/jira/rest/api/2"), request.query
        if match := re.fullmatch(r"/issue/(.+)/comment", path):
            return Reply(self.comments(match[1], int(query["startAt"]), self.PAGE_SIZE))
        if match := re.fullmatch(r"/issue/(.+)/changelog", path):
            changes, start = self.changes[match[1]], int(query["startAt"])
            return Reply({"total": len(changes), "values": changes[start:][: self.PAGE_SIZE]})
        if match := re.fullmatch(r"/issue/([^/]+)", path):
            return Reply(self.issue(match[1])) if match[1] in self.issues else Reply(status=404)
        if path != ("/search/jql" if self.cloud else "/search"):
            return Reply({"errorMessages": ["No such API."]}, 410 if self.cloud else 404)
        if (project := re.search(r'project = "(\w+)"', query["jql"])) and project[1] != "WID":
            return Reply({"errorMessages": [f"No project {project[1]}."], "errors": {}}, 400)
        hidden = set() if "Authorization" in request.headers else self.private
        keys = [key for key in self.matching(query["jql"]) if key not in hidden]
        start = int(query.get("nextPageToken" if self.cloud else "startAt", 0))
        end = start + self.PAGE_SIZE
        issues = {"issues": [self.issue(key) for key in keys[start:end]]}
        if self.cloud:
            return Reply(issues | ({"nextPageToken": str(end)} if end < len(keys) else {}))
        return Reply(issues | {"startAt": start, "maxResults": self.PAGE_SIZE, "total": len(keys)})

    def matching(self, jql):
        def term(pattern, default):
            return match[1] if (match := re.search(pattern, jql)) else default

        assert jql.upper().count("ORDER BY UPDATED ASC") == 1
        keys = [
            key
            for key, fields in self.issues.items()
            if millis(fields["updated"]) >= int(term(r"updated >= (\d+)", 0))
            and millis(fields["created"]) < float(term(r"created < (\d+)", "inf"))
            and term(r'~ "(\w+)"', "") in fields["summary"]
            and term(r'key = "(.+?)"', key) == key
        ]
        return sorted(keys, key=lambda key: self.issues[key]["updated"])

    def issue(self, key):
        comments = self.comments(key, 0, self.COMMENTS_IN_A_SEARCH)
        changes = self.changes.get(key, [])
        return {
            "id": key[4:],
            "key": key,
            "self": f"{self.url}/jira/rest/api/2/issue/{key[4:]}",
            "fields": self.issues[key] | {"comment": comments},
            "changelog": {"total": len(changes), "histories": changes[-2:]},
        }

    def comments(self, key, start, size):
        comments = self.issues[key]["comment"]
        return {"startAt": start, "total": len(comments), "comments": comments[start:][:size]}
