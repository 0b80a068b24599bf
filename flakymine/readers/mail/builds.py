"""Mail from Jenkins and GitHub Actions.

It lists the commits in the build. Their messages are left out: "Fix flaky test" there is neither
the sender's words nor news.
"""

from __future__ import annotations

import re

from msgspec.structs import replace

from flakymine.core.records import Message
from flakymine.readers.github.urls import repo_of_url
from flakymine.readers.mail import people
from flakymine.readers.mail.model import Mail, trim

_JENKINS_SUBJECT = re.compile(
    r"(?:\[[\w-]{1,40}\] )?(?:Build failed in (?:Jenkins|Hudson):"
    r"|(?:Jenkins|Hudson) build (?:is|became) )"
)
_JENKINS_LINK = re.compile(r"(?:See|Check console output at) <?(https?://[^\s>]+)")
# Up to the rule above the log; without one, the lines that start with an author in brackets.
_CHANGES = re.compile(r"\nChanges:\n(?:(?s:.*?)\n(?=-{40,}\n)|(?:\n|\[(?![A-Z]+\]|\.).*\n?)*)")
_ACTIONS_START = re.compile(r"\s*The GitHub Actions job \"")
_RUN_SUBJECT = re.compile(r"\[[\w.-]+/[\w.-]+\] (?:PR run|Run) (?:failed|succeeded|cancelled)")
_RUN_LINK = re.compile(r"(?:Report URL|View results):\s+(https?://\S+)")
_ACTIONS_EXTRAS = re.compile(
    r"\nHead commit for run:(?:(?s:.*)(?=\nReport URL:)|(?s:.*))"
    r"|\nWith regards,\s+GitHub Actions via GitBox"
    r"|\n(?:-- ?\n)?You are receiving this because(?s:.*)"
)


def read(mail: Mail) -> list[Message] | None:
    if _ACTIONS_START.match(mail.body) or _RUN_SUBJECT.match(mail.subject):
        links = _RUN_LINK.findall(mail.body)
        report = _report(mail, _ACTIONS_EXTRAS.sub("", mail.body), links[-1] if links else None)
        return [replace(report, repo=repo_of_url(links[-1]) if links else None)]
    has_usual_layout = _JENKINS_SUBJECT.match(mail.subject) is not None
    if has_usual_layout or "x-jenkins-job" in mail.headers:
        link = _JENKINS_LINK.search(mail.body)
        body = _CHANGES.sub("\n", mail.body, count=1) if has_usual_layout else mail.body
        return [_report(mail, body, link[1] if link else None)]
    return None


def _report(mail: Mail, body: str, url: str | None) -> Message:
    return replace(people.read(replace(mail, body=trim(body))), is_bot=True, url=url or mail.url)
