"""Who owns a file, by the rules that GitHub and GitLab document for CODEOWNERS."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterator
from typing import NamedTuple

import re2

from flakymine.core.decoding import to_text, unix_lines

# In the order in which each service looks.
_GITHUB_PLACES = (".github/CODEOWNERS", "CODEOWNERS", "docs/CODEOWNERS")
_GITLAB_PLACES = ("CODEOWNERS", "docs/CODEOWNERS", ".gitlab/CODEOWNERS")
# GitHub does not load a larger file either.
_MOST_BYTES = 3_000_000
_PATTERN_MEMORY = 1 << 30

_SECTION = re.compile(r"\^?\[([^\]]+)\](?:\[[\s\d]*\])?(\s.*)?")
_ENTRY = re.compile(r"((?:\\.|\S)+)(.*)")
_OWNER = re.compile(r"@@?[\w./-]+|[^@\s]+@[^@\s]+")
_GLOB_PIECE = re.compile(r"(?<![^/])\*\*/|/\*\*$|\*+|\?|\[[!^]?[\w.-]+\]|\\?.")


class _Rule(NamedTuple):
    section: str
    pattern: str
    owners: tuple[str, ...]
    excludes: bool = False


class Owners:
    """All rules are matched in one pass, so the time grows with files plus rules."""

    def __init__(self, rules: list[_Rule]) -> None:
        self._rules = rules
        options = re2.Options()
        options.max_mem = _PATTERN_MEMORY
        self._patterns = re2.Set.FullMatchSet(options)
        for rule in rules:
            self._patterns.Add(rule.pattern)
        self._patterns.Compile()

    def of(self, path: str) -> tuple[str, ...]:
        """The owners in the last matching rule of each section that does not exclude the file."""
        matching = [self._rules[index] for index in sorted(self._patterns.Match(path) or ())]
        excluded = {rule.section for rule in matching if rule.excludes}
        last = {rule.section: rule.owners for rule in matching if rule.section not in excluded}
        return tuple(dict.fromkeys(owner for owners in last.values() for owner in owners))


def read_owners(paths: Container[str], read: Callable[[str], bytes], host: str | None) -> Owners:
    """`host` is that of the clone's remote. Where it does not tell the service, the files do."""
    is_gitlab = "gitlab" in (host or "") or (
        "github" not in (host or "") and ".gitlab-ci.yml" in paths
    )
    places = (*_GITLAB_PLACES, *_GITHUB_PLACES) if is_gitlab else (*_GITHUB_PLACES, *_GITLAB_PLACES)
    place = next((place for place in places if place in paths), None)
    data = read(place) if place else b""
    text = unix_lines(to_text(data)) if len(data) < _MOST_BYTES else ""
    lines = [line for line in map(str.strip, text.split("\n")) if line and line[0] != "#"]
    # A mirror keeps the file of its home.
    is_gitlab |= place == _GITLAB_PLACES[-1] or any(map(_SECTION.fullmatch, lines))
    is_gitlab &= place != _GITHUB_PLACES[0]
    return Owners(list(_gitlab_rules(lines) if is_gitlab else _github_rules(lines)))


def _github_rules(lines: list[str]) -> Iterator[_Rule]:
    """As in .gitignore, but `docs/*` stops at folders. A rule without owners takes them away."""
    for entry in filter(None, map(_ENTRY.match, lines)):
        glob, owners = entry[1], tuple(entry[2].partition("#")[0].split())
        if glob.startswith("!") or not all(map(_OWNER.fullmatch, owners)):
            continue
        start = "" if "/" in glob.rstrip("/") else "(?:.*/)?"
        end = "/.*" if glob.endswith("/") else "" if glob.endswith("/*") else "(?:/.*)?"
        yield _Rule("", start + _translate(glob.strip("/"), has_ranges=False) + end, owners)


def _gitlab_rules(lines: list[str]) -> Iterator[_Rule]:
    """Only a leading slash anchors a path, and only a trailing one names a folder."""
    section, defaults = "", tuple[str, ...]()
    for line in lines:
        if heading := _SECTION.fullmatch(line):
            section, defaults = heading[1].strip().lower(), _owners(heading[2] or "")
        elif entry := _ENTRY.match(line):
            glob = entry[1].removeprefix("!")
            start = "" if glob.startswith("/") else "(?:.*/)?"
            middle = _translate(glob.removeprefix("/"), has_ranges=True)
            pattern = start + middle + (".*" if glob.endswith("/") else "")
            yield _Rule(section, pattern, _owners(entry[2]) or defaults, glob != entry[1])


def _owners(text: str) -> tuple[str, ...]:
    return tuple(filter(_OWNER.fullmatch, text.replace(",", " ").split()))


def _translate(glob: str, *, has_ranges: bool) -> str:
    def translate(match: re.Match[str]) -> str:
        piece = match[0]
        if piece[0] == "[" and len(piece) > 1 and has_ranges and _is_range(piece):
            return piece.replace("[!", "[^")
        known = {"**/": "(?:.*/)?", "/**": "/.*", "?": "[^/]"}
        literal = re2.escape(piece[1:] if piece[0] == "\\" and piece[1:] else piece)
        return known.get(piece) or ("[^/]*" if piece[0] == "*" else literal)

    return _GLOB_PIECE.sub(translate, glob)


def _is_range(piece: str) -> bool:
    """A range that runs backwards is no pattern."""
    return all(low <= high for low, high in re.findall(r"(?=([\w.-])-([\w.-]))", piece))
