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
    lines(
        r"(?:##\[error\]|Error: )Process completed with exit code.*|##\[error\]\S+ exited with.*",
        r"ERROR: (?:Job failed|script returned exit code).*|Exited with code exit status.*",
        r'The command ".*" exited with [1-9]\d*\.',
    ),
    lines(r"g?make: \*\*\* .*"),
    lines(r"g?make\[1\]: \*\*\* .*"),
    lines(r"npm (?:ERR!|error) (?:Test failed|Lifecycle script).*"),
    lines(r"error Command failed with.*", r" ELIFECYCLE .*"),
    lines(r"\S+: exit [1-9]\d* \(.*|ERROR: InvocationError.*", r"nox > Command .* failed with .*"),
    lines(rf"{MAVEN}BUILD FAILURE", r"BUILD FAILED.*"),
)

# What cannot have broken the build: a step of Actions that passed, and what pytest caught of a
# test's output. A script can open a group too, but only a step has a shell or arguments.
HARMLESS = lines(
    r"##\[group\]Run .*\n(?:(?!##\[(?:group\]Run |error)).*\n)*+"
    r"(?=##\[group\]Run .*\n(?:(?!##\[).*\n)*?(?:shell: |with:$))",
    r"-+ Captured \w+ \w+ -+\n(?:(?![-_=!]{3}|\d+ (?:failed|passed|error)|##\[).*\n)*+",
)

# In the rest, where a pattern has a group, that is the error.
ERRORS = lines(
    # Compilers, linkers and linters.
    r"\S{1,300}\.(?:[ch]|cc|[ch]pp|cxx|cu|m|swift|java|pyi?):\d+(?::\d+)?: (?:fatal )?error: .*",
    r"\S{1,300}(?:\(\d+,\d+\):|:\d+:\d+ -) error (?:CS|TS|MSB|C)\d+.*",
    r"error(?:\[E\d+\]:|: could not compile|: linking with|: failed to run custom build).*",
    r"(?:collect2|clang|ld): error: .*|e: \S+\.kts?:.*|CMake Error.*|ninja: build stopped.*",
    r"Found \d+ errors?(?:\.| in \d+ files?).*|✖ \d+ problems? \([1-9].*",
    r"\S{1,300}\.(?:pyi?:\d+:\d+: [A-Z]{1,4}\d{1,4}:? |go:\d+:\d+: ).*|vet: .*",
    r"\d+ files? would be reformatted.*|\[warn\] Code style issues.*|[^.\n]{1,80}\.{5,}Failed$",
    r"\d+ files? inspected, [1-9]\d* offenses? detected.*",
    r"FAIL[ \t]+\S+ \[\w+ failed\]",
    rf"{MAVEN}(Failed to execute goal "
    r"(?!.*: There are test failures|\S+(?:surefire|failsafe)-plugin.*: *$).*)",
    r"Execution failed for task '.*'\.(?!\n> There were failing tests)",
    r"ERROR: (?:\S+/BUILD\S*: .* failed|Analysis of target|Build did NOT).*",
    r"//\S+ +FAILED TO BUILD.*",
    # Tests that could not be loaded, or were cut short.
    r"ERROR (?:collecting )?[^\s:]+\.py(?: - .*)?$|ImportError while loading conftest.*",
    r"(?:=+ )?no tests ran in .*",
    r"INTERNALERROR>.*$(?!\nINTERNALERROR)",
    r"!+ (?:Interrupted|KeyboardInterrupt|stopping after|_pytest).*",
    r"ERROR: \S+ \(unittest\.loader\._FailedTest.*",
    r"FAIL +\S+.*\n+ +● Test suite failed to run(?:\n+.*)?",
    r"\d+ examples?, .* occurred outside of examples",
    rf"{MAVEN}.*(The forked VM terminated|There was (?:a timeout|an error) in the fork)",
    r" +(process didn't exit successfully: .*\(signal: .*)",
    r"signal: (?:killed|segmentation fault|aborted|bus error).*",
    r"> Process 'Gradle Test Executor \d+' finished with non-zero exit value.*",
    r"The active test run was aborted.*|⎯+ Unhandled Errors ⎯+",
    # Coverage.
    r"(?:FAIL Required test coverage|Jest: .* coverage threshold).*",
    r"(?:ERROR: )?Coverage failure.*",
    # The process or the machine.
    r"\*\*\* Test killed.*|Fatal Python error: .*|(?:Killed|Terminated)$",
    r"(?:\S+: line \d+: +\d+ )(?:Killed|Aborted|Segmentation fault).*",
    r"(?:Segmentation fault|Aborted)(?: \(core dumped\))?$",
    r"(?:##\[error\]|Error: )The (?:operation was canceled|runner has|job .*exceeded).*",
    r"(?:##\[error\]|Error: )The action .* has timed out.*",
    r"(?:##\[error\]|Error: )Process completed with exit code (?:12[4-9]|1[34]\d).*",
    r"ERROR: Job failed(?: \(system|: execution took).*|Build timed out.*",
    r"Too long with no output.*|No output has been received in the last.*",
)  # fmt: skip

# A test may print these and pass, so they count only between the runs of tests.
OUTSIDE_TESTS = lines(
    # A script that ran the tests raises CalledProcessError because they failed.
    r"Traceback \(most recent call last\):\n(?: .*\n)++(?!subprocess\.CalledProcessError)(.+)",
    r'Exception in thread "main" .*|(?:SUMMARY|==\d+==ERROR): \w+Sanitizer.*',
    r".{0,300}(?:: (?:command )?not found$|No space left on device|heap out of memory)",
    r"npm (?:ERR!|error) code E(?!LIFECYCLE).*",
    r"ERROR: (?:Could not (?:find|install|build)|No matching distribution).*",
    r"<(?:\?xml|testsuite).*<(?:failure|error)\b.*|[ \t]*<(?:failure|error)[ >/].*",
)

# The words in which any tool fails. Before the first tests, the build has evidently survived them.
AFTER_TESTS = lines(
    r"(?:ERROR|Error|error|FATAL|fatal)(?: response from daemon)?: "
    # Not Maven's lines, nor the news that the tests have failed.
    r"(?! |(?i:.*(?:exit|(?:test|target|command|job|run|recipe).{0,40}fail|InvocationError))).+",
    r" *[1-9]\d* failed$|\d+ scenarios? \([1-9]\d* failed.*|.{0,80}Executed .* \(\d+ FAILED\).*",
)
