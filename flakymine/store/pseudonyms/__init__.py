"""What leaves a store without its people, or without the folders of its machine."""

from __future__ import annotations

import hmac
import re
import secrets
import sqlite3
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import Any

import msgspec

from flakymine.core.errors import FlakymineError
from flakymine.store.pseudonyms.marks import Mark, homes_in_test, marks_in
from flakymine.store.pseudonyms.paths import Folders, RunFolders, without_folders
from flakymine.store.pseudonyms.people import People

# A column that is listed nowhere is taken for free text, so a new one cannot leak.
_KEPT = (
    "project loose_project thread_kind action comment_id comment_kind commit skip_commit "
    "date_precision labels label rule status state cause remedy outcome conclusion relation "
    "id_sequence digest roster fingerprint bits sha256 add remove method "
    "time month created_at edited_at open_at occurred_at opened_at ended_at mitigated_at last_at "
    "first_seen last_seen last_opened_at tied_by"
)
_NAMES = "author assignees"
_IDS = "id message_id incident_id recurrence_of thread_key"
_THREADS = "thread threads duplicates hit_threads fixes"
_TESTS = (
    "test tests test_id spelling spellings container variants file within passed changed_tests "
    "changed_files"
)
# Such an id is a hash of a person's name or address, by which a guess could be checked.
_HASHED_ID = re.compile(r"(?:^mail:|^text:|/text-)([0-9a-f]{16})$")
_COMMIT = re.compile(r"[\w.-]+/[\w.-]+@[0-9a-f]{7,64}")
_MAIL_THREADS = """
SELECT thread FROM messages WHERE thread_kind = 'mail'
UNION SELECT json_extract(details, '$.mail_id') FROM messages WHERE thread_kind = 'mail'"""


def checked_secret(pseudonyms: object, secret: object) -> str | None:
    """What the pseudonyms derive from: the user's secret or a random one. None for real names."""
    if not isinstance(pseudonyms, bool):
        raise FlakymineError("pseudonyms is True or False; a secret goes in `secret`")
    if secret is None:
        return secrets.token_hex(32) if pseudonyms else None
    # An unset variable in a script must not lead to real names, or to guessable stand-ins.
    if not (isinstance(secret, str) and secret.strip()):
        raise FlakymineError("the secret must be a text, and not an empty one")
    return secret


class Redaction:
    """Hides local folders, and nothing else."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._folders, self._run_folders = Folders(), RunFolders(db)
        acts: dict[str, str] = {}
        self._by_column: dict[str, Callable[[str], str]] = {
            # A hash of a path, by which a guess at its folders could be checked.
            "act": lambda act: acts.setdefault(act, str(len(acts))),
            "run": self._run_folders.hidden_run,
            "source": self._folders.hidden,
            "sources": self._folders.hidden,
            "reason": without_folders,
        }
        self._other: Callable[[str], str] = str

    def cell(self, column: str, value: Any) -> Any:
        """A list is taken item by item, and a mapping as a row."""
        if isinstance(value, str):
            return self._by_column.get(column, self._other)(value)
        if isinstance(value, list):
            return [self.cell(column, item) for item in value]
        if isinstance(value, dict) and column == "record":
            source = self._other(self._run_folders.hidden(value["source"]))
            return self.cell("", value | {"source": ""}) | {"source": source}
        if isinstance(value, dict):
            return {key: self.cell(key, item) for key, item in value.items()}
        return value


class Pseudonyms(Redaction):
    """One name gets one pseudonym in every table. Bots, projects and teams keep their names."""

    def __init__(self, db: sqlite3.Connection, secret: str) -> None:
        super().__init__(db)
        self._secret = secret.encode(errors="surrogatepass")
        self._people = People(db)
        self._mail_ids = {name for (name,) in db.execute(_MAIL_THREADS) if name}
        self._hashed_ids = {
            id
            for message, *ids in db.execute("SELECT message_id, id, incident_id FROM events")
            if _HASHED_ID.search(message)
            for id in ids
        }
        repos = sorted((name for name in self._people.projects if "/" in name), key=len)
        self._repos = re.compile("|".join(map(re.escape, reversed(repos))) or "(?!)", re.IGNORECASE)
        self._other = self._text
        # Titles and sources come again with every message of a thread.
        source = lru_cache(64)(lambda path: self._text(self._folders.hidden(path)))
        self._by_column = {
            **dict.fromkeys(_KEPT.split(), str),
            **dict.fromkeys(_NAMES.split(), self._name),
            **dict.fromkeys(_IDS.split(), self._id),
            **dict.fromkeys(_THREADS.split(), self._thread),
            **dict.fromkeys(_TESTS.split(), lru_cache(1 << 16)(self._test)),
            **dict.fromkeys(("mail_id", "in_reply_to"), self._mail_id),
            **dict.fromkeys(("source", "sources"), source),
            "title": lru_cache(64)(self._text),
            "owners": self._owner,
            **{name: self._by_column[name] for name in ("run", "act")},
            "repo": self._repo,
            "links": lambda text: " ".join(map(self._thread, text.split(" "))),
            "reason": lambda text: self._text(without_folders(text)),
            "details": self._details,
            "message": lambda key: self._text(key) if "://" in key else self._id(key),
        }

    def _code(self, text: str) -> str:
        return hmac.new(self._secret, text.encode(errors="surrogatepass"), "sha256").hexdigest()

    def _name(self, name: str) -> str:
        key = name.lower()
        is_kept = key in self._people.bots or ("@" in key and key in self._people.projects)
        return name if is_kept else f"user-{self._code(key)[:12]}"

    def _owner(self, name: str) -> str:
        if not name.startswith("@"):
            return self._name(name)
        return name if "/" in name else f"@{self._name(name[1:])}"

    def _repo(self, name: str) -> str:
        """A repository, or a thread or commit in one. What is only cited is often a fork."""
        owner, slash, rest = name.partition("/")
        is_studied = re.split("[#@]", name)[0].lower() in self._people.projects
        return name if is_studied or not slash else f"{self._name(owner)}/{rest}"

    def _mail_id(self, name: str) -> str:
        return f"mail-{self._code(name)[:12]}"

    def _thread(self, name: str) -> str:
        """A mail thread is named by a Message-ID, which often holds its sender's address."""
        is_mail = name in self._mail_ids or ("@" in name and not _COMMIT.fullmatch(name))
        return self._mail_id(name) if is_mail else self._repo(name)

    def _id(self, id: str) -> str:
        if id in self._hashed_ids:
            return self._code(id)[:16]
        if hashed := _HASHED_ID.search(id):
            return id[: hashed.start(1)] + self._code(id)[:16]
        return f"mail:{self._mail_id(id[5:])}" if id.startswith("mail:") else id

    def _details(self, text: str) -> str:
        return msgspec.json.encode(self.cell("details", msgspec.json.decode(text))).decode()

    def _test(self, spelling: str) -> str:
        return self._replaced(spelling, homes_in_test(spelling))

    def _text(self, text: str) -> str:
        return self._replaced(text, marks_in(text, self._people.members))

    def _replaced(self, text: str, marks: Iterable[Mark]) -> str:
        """Marks that overlap are one person. The name of a studied repository is left whole."""
        found = sorted({*marks, *self._people.marks_in(text)})
        if not found:
            return text
        repos = [match.span() for match in self._repos.finditer(text)]
        in_repos = {place for start, end in repos for place in range(start, end)}
        spans: list[list[int]] = []
        for start, end, _ in found:
            if start in in_repos and end - 1 in in_repos:
                continue
            if spans and start < spans[-1][1]:
                spans[-1][1] = max(spans[-1][1], end)
            else:
                spans.append([start, end])
        pieces: list[str] = []
        done = 0
        for start, end in spans:
            pieces += text[done:start], self._name(text[start:end])
            done = end
        return "".join(pieces) + text[done:]
