"""Classes of words and short phrases from which the patterns of several rules are built.

All are for lower-case text in which an address reads "url" and a test's name ends in "test".
"""

ADVERBS = (
    r"(?:(?:now|just|already|finally|temporarily|currently|recently|since|also|both|all|still"
    r"|fully|then|successfully|manually|completely) ){0,3}"
)
BE = r"(?:is|are|was|were|got|(?:has|have|had) (?:\w+ )?been|been|remains?|stays?)"
WE = r"(?:i|we)(?:'ve| have)?"
CLAUSE_ENDS = r"(?=\W*$|[,;:)]| \(| [-—–])"

HASH = r"`?[0-9a-f]{7,40}`?"
REFERENCE = (
    r"(?:(?:the )?(?:pr|pull request|commit|cl) )?"
    rf"(?:(?:[\w.-]{{1,40}}/[\w.-]{{1,40}})?#\d+(?: url)?|url|{HASH}|[a-z]{{2,20}}-\d{{2,6}})"
)
"""A pull request, a commit or a ticket."""

MAINLINE = r"(?:main|master|trunk|develop)"
LANDED = (
    rf"(?:(?:(?:{BE}|has|have) )?{ADVERBS}"
    r"(?:merged|landed|committed|shipped|went (?:in|out)|gone in|made it in(?:to)?)"
    rf"|(?:is|are) {ADVERBS}(?:in(?=\W*$|[,;)]| now| and| so)|(?:in|on) {MAINLINE}))"
)
"""What is said of a change that has reached the main branch."""

TEST_NOUN = r"(?:\w{0,200}tests?|specs?|suites?|(?:test)?cases?|class|jobs?|scenarios?)"
THE_TEST = (
    r"(?:(?:(?:this|the|that|these|those|both|all|an?|some|our|its) )?"
    r"(?:(?!(?:in|on|for|of|to|from|during|with|and|by|at|when|while|if|before|after)\b)"
    rf"[\w/-]{{1,40}} ){{0,3}}{TEST_NOUN}"
    r"|it|this(?: one)?|that(?: one|(?! is| was| are| has))|them|these|both)"
)
"""A test as the subject or the object of a verb. "The cache in the test" is none."""

GATE = (
    r"(?:(?:the|our) )?(?:[\w-]{1,20} ){0,2}?"
    r"(?:ci|suites?|runs?|gate|matrix|rotation|pre-?(?:submit|commit|merge)s?|nightly|prs|checks"
    r"|pipeline|builds?|merge queue|(?:blocking|required|default) \w+)"
)
"""The tests that are run as a matter of course."""

THE_CHANGE = (
    r"(?:(?:this|my|your|the|these|our) (?:\w+ )?"
    r"(?:prs?|patch(?:es|set)?|changes?|commits?|diff|pull request|cl|branch|code|work))"
)
"""The change under review."""
