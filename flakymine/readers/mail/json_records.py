"""Mail in JSON: from Pony Mail or Perceval, or any record whose `body` is a GitBox notification."""

from __future__ import annotations

from collections.abc import Iterable

from flakymine.core.dates import parse_date
from flakymine.core.records import Message, Problem, is_jira_key
from flakymine.readers.mail import perceval, ponymail
from flakymine.readers.mail.gitbox import read_notification
from flakymine.readers.mail.trackers import tied_to_issue


def read_json(value: object, source: str) -> Iterable[Message | Problem] | None:
    if not isinstance(value, dict):
        return None
    if (answer := ponymail.read_answer(value, source)) is not None:
        return answer
    if (mail := perceval.read_item(value, source)) is not None:
        return mail
    body = value.get("body")
    if not isinstance(body, str):
        return None
    messages = read_notification(body, source, sent_at=parse_date(str(value.get("created"))))
    # Scrapers of Jira name the field for the issue's key as they like.
    keys = (field for field in value.values() if isinstance(field, str) and is_jira_key(field))
    return tied_to_issue(messages, next(keys, None)) if messages else None
