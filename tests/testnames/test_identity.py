import random

import pytest

from flakymine.core.config import Config
from flakymine.core.errors import FlakymineError
from flakymine.testnames import (
    Identity,
    contains,
    covers,
    match_spelling,
    parse_name,
    resolve_tests,
)


def ids(*spellings, aliases=None, scope="o/r"):
    names = [parse_name(spelling) for spelling in spellings]
    found = resolve_tests(scope, names, Config(test_aliases=aliases or {}))
    return [found[name].test_id for name in names]


SAME = [
    (
        "tests/db/test_kiln.py::TestGlaze::test_fire[1]",
        "test_kiln.test_fire",
        "test_fire[2]",
        "TestGlaze.test_fire",
    ),
    ("/home/a/pot/tests/test_kiln.py::test_fire", r"D:\b\3\s\tests\test_kiln.py::test_fire"),
    (
        "org.apache.pot.KilnSuite",
        "o.a.p.KilnSuite",
        "KilnSuite",
        "core/src/test/scala/org/apache/pot/KilnSuite.scala",
    ),
    ("org.pot.KilnTest.testFire:88", "KilnTest#testFire", "testFire(org.pot.KilnTest)"),
    ("parallel/test-kiln-fire", "test/sequential/test-kiln-fire.js"),
    ("src/test/ui/kiln/cool.rs", "tests/ui/kiln/cool.rs"),
    ("test/functional/p2p_backoff.py", "p2p_backoff"),
    ("tests/db/test_kiln.py", "test_kiln"),
    ("Fuels/KilnTest.Fire/Gas", "KilnTest.DISABLED_Fire"),
    ("test_kiln/test_kiln_gpu.test_fire", "test_kiln.test_fire", "test_kiln_gpu.test_fire"),
    ("KilnSuite.cools when idle", "KilnSuite.cools_when_idle"),
    ("TestKilnCUDA.test_fire_cuda_int8", "TestKilnCPU.test_fire_cpu", "test_fire_cuda_int8"),
    ("pot.example/kiln/glaze::TestFire/wet_(a)", "glaze.TestFire", "--- FAIL: TestFire (0.5s)"),
    ("gopkg.in/pot.v2.TestCool", "gopkg.in/pot.v2::TestCool/dry", "TestCool"),
    ("pot/kiln::FuzzGlaze/seed#0", "FuzzGlaze"),
    ("pot-kiln::heat::cools", "heat::cools", "test heat::cools ... FAILED"),
    ("Kiln cools when idle", "Kiln › cools when idle", "kiln.test.js::Kiln > cools when idle"),
    ("Door in winter opens when pushed", "opens when pushed"),
    ("org.pot.KilnSuite::cools (at night) slowly", "KilnSuite.cools (at night) slowly"),
    ("rpc_glaze.py --legacy --with-old-keys", "rpc_glaze.py --usecli | ✖ Failed  | 3 s"),
]
DIFFERENT = [
    ("KilnTest.testFire", "OvenTest.testFire", "testFire"),
    ("a/test_kiln.py::test_fire", "b/test_kiln.py::test_fire", "test_kiln.test_fire"),
    ("test_fire", "test_fire_2"),
    ("TestOven.test_heat_cpu", "TestOven.test_heat_cuda"),
    ("test_kiln.py", "test_kiln.py::test_fire", "test_kiln.py::test_kiln"),
    ("org.pot.KilnTest", "org.pan.KilnTest", "o.p.KilnTest"),
    ("pot/net::TestDial", "pot/net/http::TestDial", "pot/oven::TestDial"),
    ("Draft never saves a copy", "saves a copy"),
    ("lid.spec.ts › opens", "lid.spec.ts › shuts", "hatch.spec.ts › opens"),
]


@pytest.mark.parametrize("spellings", SAME)
def test_spellings_of_one_test_join(spellings):
    assert len(set(ids(*spellings))) == 1


@pytest.mark.parametrize("spellings", DIFFERENT)
def test_other_tests_and_ambiguous_spellings_stay_apart(spellings):
    assert len(set(ids(*spellings))) == len(spellings)


def test_order_does_not_matter():
    spellings = [spelling for group in SAME + DIFFERENT for spelling in group]
    expected = dict(zip(spellings, ids(*spellings), strict=True))
    for seed in range(5):
        random.Random(seed).shuffle(spellings)
        assert dict(zip(spellings, ids(*spellings), strict=True)) == expected


def test_an_identity_is_readable_and_belongs_to_its_repository():
    name = parse_name("tests/db/test_kiln.py::test_fire[1]")
    assert resolve_tests("o/r", [name], Config())[name] == Identity(
        "o/r::db::test_kiln::test_fire", "test_fire", "tests/db/test_kiln"
    )
    assert ids("test_fire", scope="o/a") != ids("test_fire", scope="o/b")


def test_a_method_name_shared_by_thousands_of_classes():
    short = [f"Kiln{n}Test.testFire" for n in range(3000)]
    found = ids(*short, *(f"org.pot.{spelling}" for spelling in short))
    assert found[:3000] == found[3000:]
    assert len(set(found)) == 3000


@pytest.mark.parametrize(
    ("aliases", "old", "new"),
    [
        ({"test_burn": "test_fire"}, "test_kiln.test_burn[1]", "test_kiln.test_fire"),
        ({"OvenTest": "KilnTest"}, "org.pot.OvenTest.testFire", "KilnTest.testFire"),
        (
            {"test_oven.py": "test_kiln.py"},
            "a/test_oven.py::test_fire",
            "a/test_kiln.py::test_fire",
        ),
        ({"OvenTest.burns": "KilnTest.fires"}, "org.pot.OvenTest.burns", "org.pot.KilnTest.fires"),
        ({"org.pot.OvenTest.burns": "org.pot.KilnTest.fires"}, "OvenTest.burns", "KilnTest.fires"),
        ({"test_a1": "test_b1", "test_b1": "test_c1"}, "test_a1", "test_c1"),
        ({"test_a1": "test_b1", "test_b1": "test_a1"}, "test_b1", "test_a1"),
        ({"testFire": "KilnTest.testFire"}, "testFire", "KilnTest.testFire"),
    ],
)
def test_aliases(aliases, old, new):
    renamed, present = ids(old, new, aliases=aliases)
    assert renamed == present
    assert present.endswith("::".join(parse_name(new).path))


def test_an_alias_leaves_a_namesake_alone():
    aliases = {"OvenTest.burns": "OvenTest.fires"}
    assert ids("GrillTest.burns", aliases=aliases) == ["o/r::GrillTest::burns"]


def test_a_blank_alias_is_refused():
    with pytest.raises(FlakymineError, match="names no test"):
        ids("test_fire", aliases={"test_fire": ""})


@pytest.mark.parametrize(
    ("outer", "inner", "expected"),
    [
        ("KilnTest", "org.pot.KilnTest.testFire", True),
        ("tests/db/test_kiln.py", "test_kiln.test_fire", True),
        ("org.pan.KilnTest", "org.pot.KilnTest.testFire", False),
        ("KilnTest", "KilnTest", False),
        ("KilnTest.testFire", "KilnTest", False),
    ],
)
def test_containment(outer, inner, expected):
    assert contains(parse_name(outer), parse_name(inner)) is expected


@pytest.mark.parametrize(
    ("known", "failed", "expected"),
    [
        ("KilnTest", "org.pot.KilnTest.shouldCool()", True),
        ("testFire", "org.pot.KilnTest.testFire[2]", True),
        ("KilnTest.testFire", "KilnTest", False),
        ("KilnTest.testFire", "OvenTest.testFire", False),
        ("pot/glaze::TestCool", "example.org/pot/glaze::TestCool/wet", True),
        ("pot/glaze::TestCool", "example.org/pot/oven::TestCool", False),
        ("kiln.test.js › cools when idle", "Kiln cools when idle", True),
        ("kiln.test.js", "web/kiln.test.js::Kiln cools when idle", True),
    ],
)
def test_a_known_test_covers_a_failure(known, failed, expected):
    assert covers(parse_name(known), parse_name(failed)) is expected


KILN, OVEN, COOL = (
    "o/r::pot::KilnTest::testFire",
    "o/r::OvenTest::testFire",
    "o/r::pot::KilnTest::cools",
)
KNOWN = [(KILN, ["pot.KilnTest#testFire"]), (OVEN, ["testFire"]), (COOL, ["KilnTest.chills"])]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        (OVEN, [OVEN]),
        ("testFire", [OVEN, KILN]),
        ("KilnTest > testFire", [KILN]),
        ("testFire[3](org.pot.KilnTest)", [KILN]),
        ("org.pot.OvenTest.testFire", [OVEN]),
        ("KilnTest", [COOL, KILN]),
        ("cools()", [COOL]),
        ("[ERROR]   KilnTest.cools:12 expected:<1>", [COOL]),
        ("chills", [COOL]),
        ("COOLS", [COOL]),
        ("GrillTest.testFire", []),
        ("testFir", []),
        ("", []),
    ],
)
def test_look_up(query, expected):
    assert match_spelling(query, KNOWN) == expected
