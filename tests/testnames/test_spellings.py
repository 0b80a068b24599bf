import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from flakymine.testnames import find_tests, parse_name


def shown(test):
    text = " > ".join(test.path)
    return f"{text}{'/*' * test.is_container}{f' [{test.variant}]' if test.variant else ''}"


SPELLINGS = {
    "db/test_kiln.py::TestGlaze::test_fire[f-2]": "db > test_kiln > TestGlaze > test_fire [f-2]",
    "test_kiln.py::test_fire[a::b [c] d]": "test_kiln > test_fire [a::b [c] d]",
    "test_kiln.py:test_fire": "test_kiln > test_fire",
    "test_kiln.test_fire": "test_kiln > test_fire",
    "test_kiln.py": "test_kiln/*",
    "/home/ci/w7/tests/db/test_kiln.py:31": "tests > db > test_kiln/*",
    r"C:\ci\w2\tests\db\test_kiln.py": "tests > db > test_kiln/*",
    "https://github.com/o/r/blob/0a1b2c/tests/test_kiln.py#L31": "tests > test_kiln/*",
    "test_fire (shop.test_kiln.GlazeTests)": "shop > test_kiln > GlazeTests > test_fire",
    "test_fire (shop.GlazeTests.test_fire)": "shop > GlazeTests > test_fire",
    "test_kiln/test_kiln_gpu.test_fire": "test_kiln > test_kiln_gpu > test_fire",
    "test_fire_cuda_int8 (__main__.TestKilnCUDA)": "TestKilnCUDA > test_fire_cuda_int8",
    "test_fire(hot=True)_slow (__main__.TestKiln)": "TestKiln > test_fire [(hot=True)_slow]",
    "kiln_test.TestGlaze.cools_slowly_test": "kiln_test > TestGlaze > cools_slowly_test",
    "test/functional/net_backoff.py": "test > functional > net_backoff",
    "p2p_backoff.py": "p2p_backoff",
    "org.pot.KilnTest.testFire": "org > pot > KilnTest > testFire",
    "KilnTest#glazes": "KilnTest > glazes",
    "testFire(org.pot.KilnTest)": "org > pot > KilnTest > testFire",
    "testFire[2](org.pot.KilnTest)": "org > pot > KilnTest > testFire [2]",
    "KilnTest > coolsSlowly": "KilnTest > coolsSlowly",
    "KilnTest. testFire": "KilnTest > testFire",
    "KilnTest.testFire:88": "KilnTest > testFire",
    "KilnITCase$Hot.testFire()": "KilnITCase > Hot > testFire",
    "testFire - org.pot.KilnTest": "org > pot > KilnTest > testFire",
    "pot.KilnTest$FakeBurner": "pot > KilnTest/*",
    "KilnTest.test": "KilnTest > test",
    "ItNodeTest.changesPeers": "ItNodeTest > changesPeers",
    "core/src/test/java/org/pot/KilnTest.java": "org > pot > KilnTest/*",
    "pot.KilnTest.testFire(String).quorum=zk": "pot > KilnTest > testFire [quorum=zk]",
    "testFire(String)[1]": "testFire [1]",
    "KilnIT testFire": "KilnIT > testFire",
    "KilnIT.classMethod": "KilnIT/*",
    "KilnYamlIT test {yaml=kiln/10_basic/Fire twice}": "KilnYamlIT > kiln/10_basic/Fire twice",
    "https://ci.test/7/testReport/junit/pot/KilnTest/testFire/": "pot > KilnTest > testFire",
    "https://scans.test/s/ab/tests/:core:test/pot.KilnIT/testFire": "pot > KilnIT > testFire",
    "o.a.p.KilnSuite": "o > a > p > KilnSuite/*",
    "KilnSuite.cools when idle": "KilnSuite > cools when idle",
    '"cools when idle" in KilnSuite': "KilnSuite > cools when idle",
    "TestFire/with_glaze": "TestFire [with_glaze]",
    "TestKilnSuite/TestFire": "TestKilnSuite > TestFire",
    "Test/Fire": "Fire",
    "Pot Suite.[It] [sig-kiln] Kiln should cool [Flaky]": "Kiln should cool",
    "parallel/test-kiln-fire": "parallel > test-kiln-fire",
    "test/parallel/test-kiln-v1.2-fire.js": "test > parallel > test-kiln-v1.2-fire",
    "kiln::tests::cools": "kiln > tests > cools",
    "tests/ui/kiln/cool-down.rs": "tests > ui > kiln > cool-down",
    "cool-down.goml": "cool-down",
    "Pot::KilnTest#test_fire": "Pot > KilnTest > test_fire",
    "kiln_test.rb:40": "kiln_test/*",
    "kiln_spec.rb[1:2:1]": "kiln_spec/*",
    "[firefox] › kiln.spec.ts:4:1 › Kiln › cools": "kiln > Kiln > cools [firefox]",
    "kiln.cy.ts": "kiln/*",
    "kiln·cy·ts": "kiln/*",
    "Pot.KilnTests.Fire_Cold_Throws(wet: True)": "Pot > KilnTests > Fire_Cold_Throws [wet: True]",
    "Pot.KilnTests / Fire_Cold_Throws": "Pot > KilnTests > Fire_Cold_Throws",
    "Pot.KilnTests.WorkItemExecution": "Pot > KilnTests/*",
    "Fuels/KilnTest.Fire/Gas": "KilnTest > Fire [Fuels/Gas]",
    "KilnTest/*.Fire": "KilnTest > Fire",
    "TestKiln::()::test_fire": "TestKiln > test_fire",
    "KilnTest/0.Fire": "KilnTest > Fire [0]",
    "KilnTest.DISABLED_Fire": "KilnTest > Fire",
    "KilnTest_Fire_Test::TestBody": "KilnTest > Fire",
    "pot-kiln-test": "pot-kiln-test/*",
    "//test/pot:kiln_test": "test > pot > kiln_test/*",
    "src.test.kiln_test test_fire": "src > test > kiln_test > test_fire",
    "kiln_tests/cools_slowly": "kiln_tests > cools_slowly",
}


@pytest.mark.parametrize(("spelling", "expected"), SPELLINGS.items())
def test_a_typed_name_is_parsed(spelling, expected):
    assert shown(parse_name(spelling)) == expected


@pytest.mark.parametrize(("spelling", "expected"), SPELLINGS.items())
def test_a_title_gives_the_same_test(spelling, expected):
    (mention,) = find_tests(f"Flaky test: {spelling}", "title")
    assert shown(mention.test) == expected
    assert parse_name(mention.spelling).name == mention.test.name


@pytest.mark.parametrize(
    ("spelling", "expected"),
    [
        ("cools", "cools"),
        ("cools when idle", "cools when idle"),
        ("spec/kiln_spec.rb::cools when idle", "spec > kiln_spec > cools when idle"),
        ("web/kiln.test.js::Kiln heat::cools (slowly)", "web > kiln > Kiln heat > cools (slowly)"),
        ("tests/test_kiln 2.py::test_glaze", "tests > test_kiln 2 > test_glaze"),
        ("org.pot.KilnTest::[1] wet, true", "org > pot > KilnTest > [1] wet, true"),
        ("FAILED tests/test_kiln.py::test_fire - assert 1", "tests > test_kiln > test_fire"),
        ("src/kiln.rs::tests::cools", "src > kiln > tests > cools"),
    ],
)
def test_a_typed_name_needs_no_telling_shape(spelling, expected):
    assert shown(parse_name(spelling)) == expected


@pytest.mark.parametrize("spelling", ["", "  ", "::", "KilnTest..py", "x" * 1000])
def test_no_name(spelling):
    assert parse_name(spelling) is None


PIECES = [
    "Test",
    "test_a",
    "KilnSuite",
    ".py",
    " › ",
    "FAILED",
    "0",
    "_tests",
    *"/.:#$()[]{} \"'\n\\-",
]


@settings(max_examples=300, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=12).map("".join))
def test_any_text_gives_only_tests_with_names(text):
    found = [m.test for origin in ("title", "prose", "log") for m in find_tests(text, origin)]
    assert all(test.name for test in (*found, parse_name(text)) if test is not None)
