"""The lines in which a build says that it began, ended or broke, whatever its tests did."""

from __future__ import annotations

from flakymine.readers.results.logs.runners import MAVEN, Runner, lines

TOOLS = (
    Runner(
        "Maven",
        "",
        lines(rf"{MAVEN}(?:BUILD (?:SUCCESS|FAILURE)|.*\[Help 1\])"),
        lines(rf"{MAVEN}Scanning for projects"),
        None,
    ),
    Runner(
        "Gradle",
        "",
        lines(r"BUILD (?:SUCCESSFUL|FAILED)"),
        lines(r"(?:Starting a|Welcome to) Gradle|> Task :\S*compile"),
        None,
    ),
)

CLASS_TALLY = lines(rf"(?:{MAVEN})?Tests run: \d+, Failures: (\d+), Errors: (\d+), .* <<< ")
"""All that a part of Maven's log, without the total, has of a count."""

CRASHED = lines(rf"{MAVEN}Crashed tests:((?:\n{MAVEN}\w+(?:\.[\w$]+)+$)+)")
"""Surefire counts no test of a class whose process died."""

# Each says that a step failed, and not why. A failure must come before it.
STEP_ENDS = (
    lines(r"(?:##\[error\]|Error: )Process completed with exit code.*", r"ERROR: Job failed.*"),
    lines(r"g?make: \*\*\* .*"),
    lines(r"npm (?:ERR!|error) (?:Test failed|Lifecycle script).*", r"error Command failed with.*"),
    lines(rf"{MAVEN}BUILD FAILURE", r"BUILD FAILED.*"),
)

# Where a pattern has a group, that is the error.
ERRORS = lines(
    # Compilers, linkers and linters.
    r"\S{1,300}\.(?:[ch]|cc|[ch]pp|cxx|cu|m|swift|java|pyi?):\d+(?::\d+)?: (?:fatal )?error: .*",
    r"\S{1,300}(?:\(\d+,\d+\):|:\d+:\d+ -) error (?:CS|TS|MSB|C)\d+.*",
    r"error(?:\[E\d+\]:|: could not compile|: linking with|: failed to run custom build).*",
    r"(?:collect2|clang|ld): error: .*|e: \S+\.kts?:.*|CMake Error.*|ninja: build stopped.*",
    r"Found \d+ errors?(?:\.| in \d+ files?).*|✖ \d+ problems? \([1-9].*",
    r"FAIL[ \t]+\S+ \[\w+ failed\]",
    rf"{MAVEN}(Failed to execute goal "
    r"(?!.*: There are test failures|\S+(?:surefire|failsafe)-plugin.*: *$).*)",
    r"Execution failed for task '.*'\.(?!\n> There were failing tests)",
    r"ERROR: (?:\S+/BUILD\S*: .* failed|Analysis of target|Build did NOT).*",
    r"//\S+ +FAILED TO BUILD.*",
    # Tests that could not be loaded, or were cut short.
    r"ERROR (?:collecting )?[^\s:]+\.py(?: - .*)?$|ImportError while loading conftest.*",
    r"INTERNALERROR>.*Error.*|!+ (?:Interrupted|KeyboardInterrupt|stopping after|_pytest).*",
    r"ERROR: \S+ \(unittest\.loader\._FailedTest.*",
    r"FAIL +\S+.*\n+ +● Test suite failed to run(?:\n+.*)?",
    r"\d+ examples?, .* occurred outside of examples",
    rf"{MAVEN}.*(The forked VM terminated|There was (?:a timeout|an error) in the fork)",
    r" +(process didn't exit successfully: .*\(signal: .*)",
    r"The active test run was aborted.*|⎯+ Unhandled Errors ⎯+",
    # Coverage.
    r"(?:FAIL Required test coverage|ERROR: Coverage failure|Jest: .* coverage threshold).*",
    # The process or the machine.
    r"\*\*\* Test killed.*|Fatal Python error: .*|(?:Killed|Terminated)$",
    r"(?:\S+: line \d+: +\d+ )(?:Killed|Aborted|Segmentation fault).*",
    r"(?:Segmentation fault|Aborted)(?: \(core dumped\))?$",
    r"(?:##\[error\]|Error: )The (?:operation was canceled|runner has|job .*exceeded).*",
    r"(?:##\[error\]|Error: )The action .* has timed out.*",
    r"(?:##\[error\]|Error: )Process completed with exit code (?:12[4-9]|1[34]\d).*",
    r"ERROR: Job failed(?: \(system|: execution took).*|Build timed out.*",
)  # fmt: skip
