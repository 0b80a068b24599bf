"""Pony Mail's `stats` and `mbox` endpoints."""

import re
from collections import Counter
from email.utils import formatdate

from tests.download.services.server import Reply, at

ADDRESS = "dev@widget.example.org"


class PonyMail:
    def __init__(self, *days, old=False):
        self.old = old
        self.mails = []
        self.most_hits = None
        self.unreadable = "A mail that breaks the export."
        for day in days:
            self.post(day)

    def post(self, day, text="The gears turn.", hour="10:00:00"):
        number = len(self.mails) + 1
        mail = (
            "From ada@example.org Mon Jan  1 10:00:00 2024\n"
            "From: Ada Quill <ada@example.org>\n"
            f"List-Id: <{ADDRESS.replace('@', '.')}>\n"
            f"Subject: Note {number}\n"
            f"Date: {formatdate(at(f'{day}T{hour}'), usegmt=True)}\n"
            f"Message-ID: <{number}@example.org>\n\n"
            f"{text}\n>From here on, number {number}.\n\n"
        )
        self.mails.append((f"{day}T{hour}", mail))

    def __call__(self, request):
        query = request.query
        address = query["list"] if "@" in query["list"] else f"{query['list']}@{query['domain']}"
        mails = sorted(self.mails) if address == ADDRESS else []
        mails = [(day, mail) for day, mail in mails if query.get("q", "") in mail]
        mails = [(day, mail) for day, mail in mails if query.get("header_subject", "") in mail]
        if request.path.endswith("/api/stats.lua"):
            if self.old and "quick" in query:
                return Reply({"hits": 0})
            years = [int(day[:4]) for day, _ in mails] or [2024 if self.old else 1970]
            months = {} if self.old else {"active_months": Counter(day[:7] for day, _ in mails)}
            return Reply({"firstYear": min(years), "lastYear": max(years), "hits": 0} | months)
        if self.old and "@" not in query["list"]:
            return Reply(b"", 400)
        first, *last = re.findall(r"[\d-]{7,10}", query["date" if self.old else "d"])
        # A range of days leaves out its first and its last second.
        after, before = (
            (f"{first}T00:00:00", f"{last[0]}T23:59:59") if last else (first, f"{first}~")
        )
        found = [mail for time, mail in mails if after < time < before]
        if any(self.unreadable in mail for mail in found):
            return Reply(status=500)
        mbox = "".join(found[: self.most_hits])
        return Reply(mbox.encode(), framing="chunked")
