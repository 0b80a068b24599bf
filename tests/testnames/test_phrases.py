"""Tests that are named by a phrase, and the targets in the reports of flake bots."""

import pytest

from tests.testnames.reading import subjects


def about(title="", prose="", log="", **more):
    return " | ".join(mention.test.name for mention in subjects(title, prose, log, **more))


@pytest.mark.parametrize(
    ("title", "names"),
    [
        ("Failing test: Jest Tests.web/plugins/kiln - Kiln panel should cool", "should cool"),
        ("Failing test: Glaze Suite - shows the cone", "shows the cone"),
        ("[CI] GlazeIT testCrust failing", "testCrust"),
        ("[CI] GlazeYamlIT test {p0=kiln/10_fire/Fire twice} failing", "kiln/10_fire/Fire twice"),
        ("[AUTOCUT] Gradle Check Flaky Test Report for GlazeIT", "GlazeIT"),
        ("kiln/fire: TestCool failed", "TestCool"),
        ("roachtest: kiln/fire/nodes=3 failed [slow disk]", "kiln/fire/nodes=3"),
        ("x/pot/kiln: TestCool/wet/v2/ failures", "TestCool"),
        ("pot/kiln: unrecognized failures", ""),
        ("DISABLED test_fire_cuda_int8 (__main__.TestKilnCUDA)", "test_fire_cuda_int8"),
        ("CI: K8sKilnConfig Door Checks the seal", "Door Checks the seal"),
        ("CI: Suite-k8s-1.30.K8sKilnConfig Door Checks the seal: exit 28", "Door Checks the seal"),
        ("[v2.1] CI: K8sKilnTest Door Checks the seal", "Door Checks the seal"),
        ("CI: Conformance Glaze (ci-glaze) - door tests", ""),
        ("Test failure Pot.Tests.KilnTests.Fire_Twice_Throws", "Fire_Twice_Throws"),
        ("Fire_WithGas_Works appears to be failing flakily", "Fire_WithGas_Works"),
        ("//src/test/java:kiln_test is flaky", "kiln_test"),
        ("`//test/pot:door_integration_test` is flakey", "door_integration_test"),
        ("GasIntegration.TestTwoBurners flaky", "TestTwoBurners"),
        ("Mac_ios glaze_colours_ios is 2.04% flaky", "glaze_colours_ios"),
        ("pot/test/kiln/cool_down_test constantly flaky", "cool_down_test"),
        ("[Flaky test] [sig-kiln] Kiln should cool down [Serial]", "Kiln should cool down"),
        ("Flaky playwright test: `pot/kiln.spec.ts: Keeps its heat`", "Keeps its heat"),
        ("Flaky jest test: kiln.test.tsx > Door > opens halfway", "opens halfway"),
        ("Flaky test: [webkit] › kiln.spec.ts:4:1 › Kiln › cools by night", "cools by night"),
        ("fix: flaky test — kiln 'should cool and then open'", "should cool and then open"),
        ("[Flaky Test] stacks the bowls by size", "stacks the bowls by size"),
        ("Flaky spec: Kiln#fire heats the chamber", "Kiln#fire heats the chamber"),
        ("Flaky test: timeouts on the macOS machines", ""),
        ('Fix flaky test: "ERROR: the burner did not stop"', ""),
        ("test(kiln/door_spec): fix flaky test", "door_spec"),
        ("kiln: fix race in `Test(Heat|Cool)Twice`", "TestHeatTwice | TestCoolTwice"),
        ("Flaky crash in OrcJIT on MaxLIMIT after COMMIT", ""),
        ("test: deflake kiln.setHeat test", ""),
        ("TestListFiles is flaky", "TestListFiles"),
        ("Random failure: org.pot.TestKiln.unknown", "TestKiln"),
        ("Race in BurnerDispatcher makes tests fail at random", ""),
        ("Raise the CTest timeout", ""),
        ("BurnerUpdater fails at times with a closed channel", ""),
        ("Fix flaky tests by closing the KilnClient", ""),
    ],
)
def test_titles(title, names):
    assert about(title) == names


@pytest.mark.parametrize(
    ("prose", "names"),
    [
        ('`e2e/kiln.spec.ts:12` — "should cool down" is flaky in CI.', "should cool down"),
        (
            "It happens in the test `kiln: stops when the door opens`.",
            "kiln: stops when the door opens",
        ),
        ("> `[chromium] › src/kiln.spec.ts:4:7 › Kiln › should glow`", "should glow"),
        ("### Test name\nfires two batches at once\n### Output\nnone", "fires two batches at once"),
        ("### Which tests are flaking?\nTestCool\n### Anything else?\nLike TestHeat.", "TestCool"),
        ("Build error leg or test failing: Pot.Tests.KilnTests.ItCanFire", "ItCanFire"),
        ("Failing leg or test: pot-kiln.WorkItemExecution", ""),
        ("bazel test test/pot:door_integration_test --runs_per_test=200", "door_integration_test"),
    ],
)
def test_prose(prose, names):
    assert about("A flaky test", prose) == names


@pytest.mark.parametrize(
    ("log", "names"),
    [
        ('│ proc [ftr]  └- ✖ fail: "kiln app should glow"', "should glow"),
        ("• Failure [4 seconds]\nKiln\n  Door\n    Checks the seal [It]", "Checks the seal"),
        (" FAIL  src/kiln.test.ts > Kiln > cools by night\nError: late", "cools by night"),
        ("FAILED   test/kiln_spec.lua @ 20: kiln cools by night", "kiln cools by night"),
        ("Failure → spec/kiln_spec.lua @ 7\nkiln cools by night", "kiln cools by night"),
        ("not ok 4 kiln: stops when the door opens", "kiln: stops when the door opens"),
        ('#!watchflakes\ndefault <- pkg == "pot/kiln" && test == "TestCool"', "TestCool"),
        ("//test/pot:kiln_test  FLAKY, failed in 2 out of 6 in 3.1s", "kiln_test"),
        ("Test Failed: KilnTest.cools\nFAILED: KilnTest.cools", "cools"),
    ],
)
def test_logs(log, names):
    assert about("A flaky test", log=log) == names


def test_a_phrase_lies_in_the_only_file_that_is_named():
    [mention] = subjects("[Flaky Test] stacks the bowls by size", "Path: `e2e/shelf.spec.js`")
    assert mention.test.path == ("e2e", "shelf", "stacks the bowls by size")
