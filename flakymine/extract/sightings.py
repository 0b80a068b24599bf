"""The ways of saying, under a report, that the failure was seen once more."""

from __future__ import annotations

import re

from flakymine.extract import vocabulary as v
from flakymine.extract.grammar import CLAUSE_ENDS, MAINLINE, REFERENCE
from flakymine.extract.sentences import Sentence

# What a person does with a failure, and what the failure does.
_MET = (
    r"(?:seen|saw|seeing|hit|hitting|observed|observing|encountered|encountering|experienc\w+"
    r"|spotted|caught|noticed|got|getting|(?:ran|run|running|bumped) into|(?:came|ran) across"
    r"|(?:tripped|stumbled) (?:over|on|upon)|(?:bitten|hit|affected|blocked) by)"
)
_HAPPENED = (
    r"(?:happen(?:s|ed|ing)|(?:re-?o?c?|oc)curr?(?:s|ed|ing)?|fail(?:s|ed|ing)|flak(?:es|ed|ing)"
    r"|(?:pop|show|turn|crop)\w* up|going on|tim(?:es|ed|ing) out|hang(?:s|ing)|biting)"
)
_THE_FAILURE = (
    r"(?:this|it|that|these|one|another|the same|(?:an? |the )?(?:very )?(?:similar|identical))"
)
# "I saw that you replied" and "I have seen this pattern" tell of no failure.
_NO_OTHER_NOUN = (
    r"(?=\W*$|[,;:.)]| [-—–(\d]| (?:on|in|at|with|for|while|when|during|after|about|a|quite|very"
    r"|again|too|as|here|now|url|once|twice|multiple|several|many|two|three|today|yesterday|last"
    r"|this|just|myself|before|earlier|pretty|more|all|every|since|but|and|one|same|exact|\w+ly"
    r"|\w+ing|happen|occur|issue|problem|bug|flak\w+|\w*test|race|exception"
    rf"|{v.FAILURE.pattern})\b)"
)
_OCCURRENCE = r"(?:one|case|instance|occurr?ence|failure|example|hit|sighting|time|victim|repro)"
_LATELY = (
    r"(?:today|yesterday|tonight|overnight|just now|lately|recently"
    r"|(?:last|this) (?:night|morning|afternoon|week(?:end)?))"
)
_PLACE = (
    rf"(?:{REFERENCE}|{MAINLINE}|(?:the |a |my |our )?(?:nightly|merge queue|pr|release branch)"
    r"|win(?:dows)?|mac(?:os)?|linux|arm(?:64)?|aarch64|s390x|ppc\w*|\w+bsd|jdk ?\d+|v?\d+\.[\dx]+)"
)
# With a subject of its own, "happened" tells of a step in the test: "a restart happened here".
_IT = (
    r"(?:^\W*|(?:this|it|it's|that|one|same|failure|error|issue|\w*test) "
    r"(?:(?!never|not|only)\w+ ){0,2})"
)

_ONCE_MORE = v.words(
    r"^\W*(?:and |yet |once )?again(?!,? (?:i|we|you|the|this|it|thanks?|sorry)\b)"
    r"|(?:happen|occur|fail|flak|see|saw|hit|str[iu]|time[sd] out"
    r"|red\b|back\b|here\b|got\b)\w*(?: \S+){0,4} again|^\W*\w*test again",
    rf"{v.COUNT} more (?:on|in|here|today|this|failures?|hits|sightings|occurr?ences)"
    rf"|(?:failed|hit|happened|it) {v.COUNT} more times|one more(?! thing| question| (?:no|po|id))",
    rf"another {_OCCURRENCE}|once more|another of (?:my|our)|fresh one|{v.COUNT} hits"
    rf"|^\W*{v.COUNT} (?:failures|timeouts|flakes) (?:since|this|in the|today|so far)",
    r"(?:second|third|fourth|fifth|\d+(?:nd|rd|th)) (?:time|one|failure|hit) "
    r"(?:today|this|in|now|since)",
    r"(?:fresh|new|more|further|recent|latest) (?:\w+ )?"
    r"(?:failures|flakes|hits|sightings?|occurr?ences?)|new (?:\w+ )?test flakes|recurrence"
    r"|new (?:failure|occurr?ence|instance)",
    r"(?:it'?s|is|came|comes) ba+ck(?! up| (?:in|into) (?:the )?(?:run|suite|gate))"
    r"|(?<=it's )at it again|reared its|resurfaced|re(?:oc)?curred|reappeared|struck|strikes",
)
_THE_SAME_ELSEWHERE = v.words(
    r"(?:the )?same (?:one|here|issue|error|failure|problem|for|on|in|is|has|bug|with"
    r"|test(?= fail| again| on| in))"
    rf"|^same(?:{_NO_OTHER_NOUN}|(?= thing| story| deal| again| symptom| stack| trace))|^ditto"
    r"|me (?:too|three)|^also (?:on|in|here)",
    r"(?:my|our) (?:\w+ )?(?:prs?|branch|builds?|runs?|ci|machine|laptop|change|patch|cl|fork) "
    r"(?:again|too|as well)",
    r"(?:^\W*(?:and |now )?(?:on|in) (?:\S+ ){1,4}|^\W*\S+ )(?:too|as well)(?=\W*$|[,:]| url)"
    r"|^\W*#?\d+ this time",
    rf"^\W*(?:and|also|now|one) (?:(?:on|in|from) )?{_PLACE}{CLAUSE_ENDS}"
    rf"|^\W*add {REFERENCE} to the (?:list|pile|tally)",
)
_HAS_NOT_STOPPED = v.words(
    rf"(?:keeps?|kept|continues?) (?:to |on )?(?:{_MET}|{_HAPPENED}|happen|occur|fail|flake)",
    r"(?:also|just|still|recently|now) (?:(?!not|no)\w+ )?"
    rf"(?:(?!noticed|got (?:it|to|back|around)){_MET}(?! that)|{_HAPPENED}(?! to )|happen|occur"
    r"|fail|encounter|affect(?:s|ing)|appear(?:s|ing)(?! to)|an issue|there|present)",
    r"(?:also|still|now) (?:\w+ )?see",
    r"still (?:\w+ )?(?:flak\w+|around|red|alive|with us|going strong|a (?:thing|problem)"
    r"|reproduc\w+)",
    r"(?:getting|got|become|^much|^far) (?:\w+ )?(?:worse|more (?:frequent|common))",
    rf"^\W*{v.COUNT} (?:times )?in a row|survived the fix|so much for th\w+ fix",
    r"(?:can|could|able to|managed to) (?:make|get) it (?:to )?(?:fail|hang|crash|time out|happen)",
    rf"^\W*(?:\w+, )?(?:it's |it is |this is )?(?:not|isn't) (?:gone|over){CLAUSE_ENDS}"
    r"|(?:not|\w+n't) (?:been )?(?:fully |completely )?(?:fixed|gone)(?=, (?!the pr|the fix))",
    rf"(?:fix|patch|{REFERENCE}) (?:\w+ )?(?:\w+n't|not) "
    r"(?:enough|sufficient|hold|stick|(?:seem to )?(?:help|fix|cure)\w*)",
)
_MET_SOMEONE = v.words(
    rf"{_MET} (?:(?:a lot|lots|plenty|more|a few|several) of )?{_THE_FAILURE}{_NO_OTHER_NOUN}"
    r"(?<!got it)|got it (?:locally|too|on|in|again|after)|got bit(?:ten)?",
    r"(?:^\W*|only |been )(?:seen|observed|spotted|encountered|hit|caught) "
    r"(?:here|on|in|at|by|with|once|twice)|(?:we|i) (?:see|get|hit) (?:it|this)(?! as| is| was)",
    rf"{_IT}(?!fails ){_HAPPENED} (?:here|on|in|at|a lot|{_LATELY})"
    r"|(?:popped|showed|turned|cropped) up",
    rf"(?:failed|hit|flaked|twice|once)(?: \S+){{0,4}} ?{_LATELY}",
    r"reproduced|(?:can|could|able to|managed to) (?:also |still )?(?:repro\w*|trigger|hit)"
    r"(?! (?:it|this) (?:consistently|reliably|every|by))",
    r"(?:bit|biting|bites|took (?:out|down)|knocked (?:out|over)|blocked|blocking|bounced|ate) "
    rf"(?:me|us|the|my|our|a|two|{REFERENCE})",
)
_WHEN = v.words(
    _LATELY,
    r"(?:on|since) (?:mon|tues|wednes|thurs|fri|satur|sun)day|over the weekend"
    r"|(?:hours?|minutes|days?) ago",
    r"(?:in|on) (?:build |run |job |pr )#?\d+|(?:in|on) #\d+|nightly|merge queue"
    r"|the same (?:way|spot|place|line)",
)
_WENT_WRONG = v.words(
    r"failed|flaked|hung|crashed|timed out|died|tripped|fired|happened|went red|fell over|blew up"
    r"|did (?:it|this)(?= yesterday| today| again| last)"
)
_IT_WENT_WRONG = v.words(
    rf"(?:^\W*|(?<=: )|(?:it|this|x+test) (?:has |just |also )?){_WENT_WRONG.pattern}"
    rf"(?! because| due| before| as expected| \w*test){_NO_OTHER_NOUN}"
)
_FEW_WORDS = 10
_PLUS_ONE = re.compile(r"\W*(?:\+1|👍)\W*$")
# On Jira and on mailing lists "+1" is also a reviewer's vote for the patch.
_APPROVAL = v.words(
    r"lgtm|looks good|patch|commit\w*|merg\w+|pushed|review\w*|fix|binding|pending|thanks?|nits?"
)


def find_sighting(sentence: Sentence) -> re.Match[str] | None:
    """An idiom for one more occurrence, or a past failure with its time or place."""
    idioms = (_ONCE_MORE, _HAS_NOT_STOPPED, _THE_SAME_ELSEWHERE, _MET_SOMEONE)
    if found := [match for match in map(sentence.states, idioms) if match]:
        return min(found, key=re.Match.start)
    if sentence.search(_WHEN):
        return sentence.states(_WENT_WRONG)
    return sentence.states(_IT_WENT_WRONG) if sentence.lowered.count(" ") < _FEW_WORDS else None


def find_plus_one(sentences: list[Sentence]) -> Sentence | None:
    """The "+1" that opens a comment, unless the rest shows it to approve of a patch."""
    if not (sentences and _PLUS_ONE.match(sentences[0].lowered)):
        return None
    return None if any(sentence.search(_APPROVAL) for sentence in sentences) else sentences[0]
