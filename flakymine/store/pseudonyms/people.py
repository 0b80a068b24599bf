"""Who takes part in a study, so that their names are found where nothing marks them."""

from __future__ import annotations

import re
import sqlite3
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import pairwise

from flakymine.store.pseudonyms.marks import Mark, marks_in

_WORD = re.compile(r"[^\W_]+")
_SHORTEST_NAME = 3
_USES_OF_A_WORD = 10
_LISTED = """
SELECT value FROM threads, json_each(assignees) UNION SELECT value FROM tests, json_each(owners)"""
_PROJECTS = """
SELECT project FROM activity UNION SELECT project FROM incidents UNION SELECT repo FROM activity
UNION SELECT project FROM runs"""


class People:
    """The authors, assignees and owners, and whom the texts mark as a person."""

    def __init__(self, db: sqlite3.Connection) -> None:
        authors = db.execute(
            "SELECT author, min(is_bot), count(*) FROM messages WHERE author NOT NULL GROUP BY 1"
        ).fetchall()
        self.bots = {name.lower() for name, is_bot, _ in authors if is_bot}
        self.projects = {name.lower() for (name,) in db.execute(_PROJECTS) if name}
        wrote = Counter[str]()
        for name, _, count in authors:
            wrote[name.lower()] += count
        listed = {name.lower().lstrip("@") for (name,) in db.execute(_LISTED) if "/" not in name}
        self.members = (wrote.keys() | listed) - self.bots
        names, parts = self._telling(db, wrote)
        self._parts = parts
        self._by_first_word = defaultdict(list)
        for name in sorted(names, key=len, reverse=True):
            if first := _WORD.match(name):
                self._by_first_word[first[0]].append(name)
        # Chinese and Japanese set no blank around a name.
        unspaced = sorted((name for name in names if name.upper() == name), key=len, reverse=True)
        self._unspaced = re.compile("|".join(map(re.escape, unspaced)) or r"(?!)")
        self._first_words = self._by_first_word.keys() | parts

    def marks_in(self, text: str) -> Iterator[Mark]:
        if not text.isascii():
            yield from (Mark(*found.span(), "name") for found in self._unspaced.finditer(text))
        if self._first_words.isdisjoint(map(str.lower, set(_WORD.findall(text)))):
            return
        for word in _WORD.finditer(text):
            if (lowered := word[0].lower()) not in self._first_words:
                continue
            for name in self._by_first_word.get(lowered, ()):
                end = word.start() + len(name)
                if text[word.start() : end].lower() == name and not text[end : end + 1].isalnum():
                    yield Mark(word.start(), end, "name")
            if lowered in self._parts and word[0].istitle():
                yield Mark(*word.span(), "name")

    def _telling(self, db: sqlite3.Connection, wrote: Counter[str]) -> tuple[set[str], set[str]]:
        """The names that mean a person wherever they stand, and the words of full names that do.

        A login such as `soon` is taken for a word only if it is in the dictionary or very short,
        and the texts use it far more often than its owner writes.
        """
        from spellchecker import SpellChecker

        dictionary = SpellChecker().word_frequency.dictionary
        marked, used = set(), Counter[str]()
        for (body,) in db.execute("SELECT body FROM messages"):
            tokens = set(body.replace(",", " ").replace(". ", " ").split())
            used.update(filter(str.islower, filter(str.isalpha, tokens)))
            marked |= {(body[start:end], kind) for start, end, kind in marks_in(body)}
        tests = " ".join(test for (test,) in db.execute("SELECT test_id FROM tests"))
        words = _WORD.findall(tests.lower())
        in_tests = {*words, *map("_".join, pairwise(words))}

        def is_used(word: str) -> bool:
            return word in in_tests or used[word] > wrote[word] + _USES_OF_A_WORD

        # A mark can be mistaken, so a word that it holds is not followed elsewhere.
        names = self.members | {
            text.lower()
            for text, kind in marked
            if (kind == "login" or (kind == "name" and not text.islower()))
            and text.lower() not in dictionary
            and not is_used(text.lower())
        }
        names -= self.bots | {project.rpartition("/")[2] for project in self.projects}
        parts = {word for name in names if " " in name for word in _WORD.findall(name)}
        return (
            {
                name
                for name in names
                if _can_be_name(name)
                and not ((name in dictionary or len(name) == _SHORTEST_NAME) and is_used(name))
            },
            {word for word in parts - self.bots if _can_be_name(word) and not is_used(word)},
        )


def _can_be_name(name: str) -> bool:
    is_long_enough = len(name) >= _SHORTEST_NAME or (len(name) > 1 and not name.isascii())
    return is_long_enough and any(map(str.isalpha, name))
