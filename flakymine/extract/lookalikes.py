"""Hide the words that look like talk of flaky tests and are not."""

from __future__ import annotations

import re

from flakymine.extract.vocabulary import FLAKY, words

_NIX = re.compile(
    r"\bnix|flake\.(?:lock|nix)|flake-(?:utils|parts|compat)|\bdev ?shell"
    r"|flake (?:inputs?|outputs?)"
)
_NIX_FLAKE = re.compile(r"\bflakes?\b")
_PRODUCT = (
    r"wi-?fi|networks?|networking|connections?|connectivity|internet|hardware|disks?|drives?|links?"
    r"|peers?|dns|usb|bluetooth|sensors?|cables?|memory|ram|routers?|vpn|modems?|nodes?|servers?"
    r"|mirrors?"
)
_LOOKALIKE = re.compile(
    r"\bflake[- ]?8|\b(?:snow|corn)[- ]flakes?|\bflake[- ]ids?\b|@flaky\b|\bmark\.flaky"
    r"|\\\[flaky\\?\]|--[\w-]{0,30}flak[\w-]{0,30}|/flak[\w.-]{0,60}/"
    r"|\bflaky(?=[- ]tests?[- ](?:suite[- ])?runner)|(?<=\w-)flaky-(?=tests?|check)"
    r"|^ ?/(?:remove-)?(?:kind|label|area|triage) .{0,200}"
    r"|@[\w-]{0,39}bot (?:add|remove|update) ?\[.{0,200}"
    r"|@rustbot (?:modify )?labels?\b.{0,200}"
    rf"|\bflake?y (?:{_PRODUCT})\b(?![^.]{{0,40}}(?:test|spec|\bci\b|job))"
    rf"|\b(?:{_PRODUCT}) (?:is|was|are|being|can be|gets) (?:\w+ ){{0,2}}flake?y\b"
    r"|\b(?:pin|update|bump|lock|add|provide|export|expose) (?:the |a )?flake\b(?! test)"
    r"|(?<![\d.])\b0 flak\w+|\bflak\w+: 0\b|(?:(?<=` as )|(?<=marked as ))unstable"
    r"|\bunstable (?:\w+ )?(?:attributes?|features?|apis?)"
    rf"|\bintermittent (?:{_PRODUCT})(?=\W*$)"
    r"|\bspurious(?:ly)? (?:wake-?ups?|w[ao]ke\w*|warnings?|whitespace|newlines?|changes?|logs?"
    r"|log entr\w+)",
    re.MULTILINE,
)

_OTHER_MASKED_WORDS = ("spurious", "unstable", "intermittent")

_TOOL = (
    r"dashboards?|detect(?:or|ors|ion)|report(?:s|ing|er)?|track(?:er|ing)|finder|bots?|scripts?"
    r"|plugins?"
    r"|polic(?:y|ies)|templates?|labels?|tags?|annotations?|attributes?|decorators?|markers?"
    r"|categor(?:y|ies)"
    r"|designation|results|metrics|counts?|stat(?:s|istics)|analy[sz](?:is|er)|tool(?:s|ing)?"
    r"|lists?"
    r"|handling"
    r"|infrastructure|management|automation|guide(?:lines)?|docs|documentation|process|mechanism"
    r"|support"
    r"|notifications?|alerts?|summary|rates?|score|threshold|option|flag|feature|forms?|package"
    r"|library"
)
_FLAKY_THINGS = r"(?:flake?y|flak(?:e|es|iness))(?:[- ]?tests?)?"
_TOOLING = words(
    rf"{_FLAKY_THINGS}['\"`]?[- ](?:issue |re-?run |retry |quarantine )?(?:{_TOOL})"
    r"(?![- ](?:\w+ )?(?:tests?|specs?|suites?)\b)",
    r"(?:detect|find|identify|track|report|document|publish|post|collect|surface|list|measure"
    r"|count|classify"
    r"|label|tag|show|display|export|expos|graph|plot|triage|monitor|support|handl"
    r"|allow(?!.* to fail)"
    r"|auto-?\w+)(?:e|s|es|ing)?[- ]"
    rf"(?:(?:of|for|a|the|all|new|known|on|top|most|potential\w*) ){{0,2}}{_FLAKY_THINGS}",
    rf"as flake?y (?:in|on) (?:\w+ ){{0,2}}(?:{_TOOL}|output)",
    rf"(?:{_TOOL}|article|talk|paper|blog|how to|way to|ability to|framework"
    rf"|solution)(?: \w+){{0,3}} "
    rf"(?:for(?: \w+ing)?|on|about|of|with|to \w+|reproduce|debug) {_FLAKY_THINGS}",
)
_PROJECT = re.compile(
    r"(?:\[[^\]]{1,30}\] ?|[\w() -]{1,30}: )*"
    r"(?:(?:how|what|(?<=rfc: )|(?<=proposal: )|(?<=docs: )|(?<=doc: )"
    r"|automatically)\b|(?:add|create|define|write|introduce|implement"
    r"|provide|build|publish|document|support|allow|automate|migrate|set ?up|generate|make it)\b"
    r"(?!.*\b(?:fix|avoid|reduc|prevent|address|wait|sleep|time-?out|retr|toleran|delay"
    rf"|sync)).*\b(?:{_TOOL}|jobs?|post|page)\b"
    r").*\bflak"
)


def masked_lower(text: str) -> str:
    """The text in lower case, of the same length, with each look-alike blanked out.

    Only the word is hidden, since a Nix or Snowflake job can itself fail now and then.
    """
    lowered = text.replace("İ", "I").replace("’", "'").lower()
    if "flak" not in lowered and not any(word in lowered for word in _OTHER_MASKED_WORDS):
        return lowered
    if _NIX.search(lowered):
        lowered = _NIX_FLAKE.sub(_blank, lowered)
    return _LOOKALIKE.sub(_blank, lowered)


def without_nix_flakes(lowered_title: str, body: str) -> str:
    """A title without the word "flake", if the body shows that a Nix flake is meant."""
    if "flake" in lowered_title and _NIX.search(body.lower()):
        return _NIX_FLAKE.sub(_blank, lowered_title)
    return lowered_title


def is_about_tooling(lowered: str) -> bool:
    """Whether flakiness is only the subject of a dashboard, a policy, a marker or an article."""
    return FLAKY.search(lowered) is not None and _TOOLING.search(lowered) is not None


def is_project_on_flakiness(lowered_title: str) -> bool:
    """Whether a title that names no test proposes or asks something about flakes at large."""
    return _PROJECT.match(lowered_title) is not None


def _blank(match: re.Match[str]) -> str:
    return "_" * len(match[0])
