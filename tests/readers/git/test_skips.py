"""Each case is one file: a line that starts with `+` or `-` exists only after or before."""

import pytest

from flakymine.readers.git.skips import Revision, Source, compare_markers, read_diff


def find_skip_changes(revisions):
    return compare_markers(revisions).changes


def revision(path, text):
    lines = text.split("\n")
    old, new = (
        "\n".join(line.removeprefix(kept) for line in lines if not line.startswith(other))
        for kept, other in ("-+", "+-")
    )
    return Revision(path, Source(path, old), Source(path, new))


def brief(changes):
    return [
        ("skip " if change.disabled else "deleted " if change.deleted else "unskip ")
        + change.test.partition("::")[2]
        + " if" * change.conditional
        for change in changes
    ]


SKIPS = [
    ("py", "+@pytest.mark.skip\n@seed(1)\nasync def test_a(): ...", "test_a"),
    ("py", "class T:\n+  @unittest.skip('x')\n  def test_a(self): ...", "T::test_a"),
    ("py", "+@skip('x')\nclass T(Base):\n  def test_a(self): ...", "T"),
    ("py", "+@mark.skipif(\n+  WIN,\n+)\n@cases(\n  1,\n)\ndef test_a(): ...", "test_a if"),
    ("py", "+@pytest.mark.skipif(True, reason='x')\ndef test_a(): ...", "test_a"),
    ("py", "+@pytest.mark.xfail(strict=False)\ndef test_a(): ...", "test_a"),
    ("py", "+@pytest.mark.xfail(WIN, reason='x')\ndef test_a(): ...", "test_a if"),
    ("py", "def test_a(\n        x,\n):\n+    raise SkipTest('x')\n    x()", "test_a"),
    ("py", "def test_a():\n    '''Doc.'''\n+    if WIN:\n+        pytest.skip('x')", "test_a if"),
    ("py", "class T:\n  def setUp(self):\n+    self.skipTest('x')\n    a()", "T"),
    ("py", "+pytestmark = pytest.mark.skip('x')\ndef test_a(): ...", ""),
    ("py", "+pytestmark = [\n+  pytest.mark.skip('x'),\n+]\ndef test_a(): ...", ""),
    ("py", "@cases([\n+  param(1, marks=pytest.mark.skip),\n])\ndef test_a(): ...", "test_a if"),
    ("java", "class T {\n+  @Disabled\n  List<Case> a() {}\n  void b() {}\n}", "T::a"),
    ("java", "class T {\n+  @Ignore\n  public void\n      a() {}\n  void b() {}\n}", "T::a"),
    ("java", 'class T {\n  void a() {\n+    assumeTrue("x", false);\n  }\n}', "T::a"),
    ("rs", '+#[cfg_attr(\n+    windows,\n+    ignore = "x"\n+)]\nfn a() {}', "a if"),
    ("cc", "-TEST(T, A) {\n+#define MAYBE_A DISABLED_A\n+TEST(T, MAYBE_A) {\n}", "T::A if"),
    ("ts", "-test.each([1])('a', () => {\n+test.skip.each([1])('a', () => {\n})", "a"),
    ("ts", "-describe(Gear.name, () => {\n+describe.skip(Gear.name, () => {\n})", "Gear"),
    ("py", "+@nottest\ndef test_a(): ...", "test_a"),
    ("java", 'class T {\n+  @Ignore("x")\n  @Test\n  public void a() {}\n}', "T::a"),
    ("java", "class T {\n  @Nested class U {\n+    @Disabled\n    void a() {}\n  }\n}", "T::U::a"),
    ("java", "+@org.junit.Ignore\n@RunWith(P.class)\npublic class T {\n}", "T"),
    ("java", "class T {\n+  @DisabledOnOs(OS.MAC)\n  @Test void a() {}\n}", "T::a if"),
    ("java", "class T {\n-  @Test\n+  @Test(groups = {}, enabled = false)\n  void a() {}", "T::a"),
    ("java", "class T {\n  void a()\n  {\n+    assumeTrue(false);\n    b();\n  }\n}", "T::a"),
    ("kt", "class T {\n+  @Disabled\n  fun `drains well`() {}\n}", "T::drains well"),
    ("scala", 'class T {\n-  test("a b") {\n+  ignore("a b") {\n  }\n}', "T::a b"),
    ("scala", 'class T {\n-  it should "a b" in {\n+  ignore should "a b" in {\n  }\n}', "T::a b"),
    ("scala", 'class T {\n-  "a b" in {\n+  "a b" ignore {\n  }\n}', "T::a b"),
    ("go", 'func TestA(t *testing.T) {\n+\tt.Skip("x")\n\ta()\n}', "TestA"),
    ("go", "func TestA(t *T) {\n+\tif mac {\n+\t\tt.SkipNow()\n+\t}\n\ta()\n}", "TestA if"),
    ("go", 'func (s *S) TestA() {\n+\ts.T().Skipf("x")\n}', "S::TestA"),
    ("rs", 'mod tests {\n  #[test]\n+  #[ignore = "x"]\n  fn a<\'b>() {}\n}', "tests::a"),
    ("rs", "#[test]\n+#[cfg_attr(windows, ignore)]\nfn a() {}", "a if"),
    ("cc", "-TEST_F(S, A) {\n+TEST_F(S,\n+       DISABLED_A) {\n}", "S::A"),
    ("cc", "-TEST(S, A) {\n+TEST(DISABLED_S, A) {\n}", "S::A"),
    ("cc", 'TEST(S, A) {\n+  GTEST_SKIP() << "x";\n  a();\n}', "S::A"),
    ("js", "describe('q', () => {\n-  it('it\\'s', f)\n+  it.skip('it\\'s', f)\n})", "q::it\\'s"),
    ("ts", '-test("a b", f)\n+xtest("a b", f)', "a b"),
    ("js", "-test('a', () => {\n+test('a', { skip: 'flaky' }, () => {\n})", "a"),
    ("js", "-test('a', () => {\n+test('a', { timeout: 9, skip: isWin }, () => {\n})", "a if"),
    ("ts", "-it('a', () => {\n+it.skipIf(onCi())('a', () => {\n})", "a if"),
    ("js", "-describe(`q`, () => {\n+describe.skip(`q`, () => {\n  it('a', f)\n})", "q"),
    ("js", "it('a', function () {\n+  this.skip();\n  b();\n})", "a"),
]


@pytest.mark.parametrize(("suffix", "text", "test"), SKIPS)
def test_a_marker_added_and_removed(suffix, text, test):
    path, old, new = revision(f"tests/a.{suffix}", text)
    assert brief(find_skip_changes([Revision(path, old, new)])) == [f"skip {test}"]
    assert brief(find_skip_changes([Revision(path, new, old)])) == [f"unskip {test}"]


@pytest.mark.parametrize(
    ("suffix", "text", "expected"),
    [
        ("py", "-@skip('x')\n+# @skip('x')\ndef test_a(): ...", ["unskip test_a"]),
        ("java", "class T {\n+  /*\n  @Ignore\n+  */\n  void a() {}\n}", ["unskip T::a"]),
        ("py", "-@skip('x')\n-def test_a(): ...\ndef test_b(): ...", ["deleted test_a"]),
        (
            "py",
            "-@skip\ndef test_a(): ...\n+@skip\ndef test_b(): ...",
            ["unskip test_a", "skip test_b"],
        ),
        ("py", "@skipIf(CPU)\n+@skip('x')\ndef test_a(): ...", ["skip test_a"]),
        ("py", "-@unittest.skip('x')\n+@pytest.mark.skip(reason='y')\ndef test_a(): ...", []),
        ("py", "-@skip('flaky on a Mac')\n+@skipIf(MAC, 'flaky on a Mac')\ndef test_a(): ...", []),
        ("py", "@skip('x')\n-def test_a(): ...\n+def test_renamed(): ...", []),
        ("py", "CODE = '''\n+@skip\ndef test_a(): ...\n'''", []),
        ("py", "def helper():\n+    pytest.skip('x')\n    a()", []),
        ("java", "class T {\n+  @JsonIgnore\n  void a() {\n+    enabled = false;\n  }\n}", []),
        ("go", "func TestA(t *T) {\n+\treader.Skip(3)\n}", []),
        ("js", "-test('a', () => {\n+test('a', { skip: false }, () => {\n})", []),
    ],
)
def test_other_edits(suffix, text, expected):
    assert brief(find_skip_changes([revision(f"tests/a.{suffix}", text)])) == expected


@pytest.mark.parametrize(("marker", "expected"), [("+@skip('x')\n", []), ("", ["unskip test_a"])])
def test_a_test_that_moves_to_another_file(marker, expected):
    left = revision("tests/a.py", "import a\n-@skip('x')\n-def test_a(): ...")
    joined = revision("tests/b.py", f"import b\n{marker}+def test_a(): ...")
    assert brief(find_skip_changes([left, joined])) == expected


def test_the_marker_comes_with_its_lines_and_comments():
    text = "# seeded\n@seed\n+# See #7\n+@skip(\n+  'a (b'\n+)  # flaky\ndef test_a(): ..."
    [change] = compare_markers([revision("test_a.py", text)]).changes
    assert change.marker == "# See #7 @skip( 'a (b' )  # flaky"


def test_a_diff():
    diff = """diff --git a/tests/test_queue.py b/tests/test_queue.py
--- a/tests/test_queue.py
+++ b/tests/test_queue.py
@@ -40,3 +40,4 @@ class TestQueue:
         assert queue.empty()

+    @unittest.skip("flaky")
     def test_drain(self):
diff --git a/docs/skip.md b/docs/skip.md
--- a/docs/skip.md
+++ b/docs/skip.md
@@ -1 +1,2 @@
+@skip
 def test_example(): ...
diff --git a/queue_test.go b/queue_test.go
--- a/queue_test.go
+++ b/queue_test.go
@@ -9,3 +9,2 @@ func TestFill(t *testing.T) {
 \tq := New()
-\tt.Skip("flaky")
 \tq.Fill()
"""
    assert brief(read_diff(diff)) == ["skip TestQueue::test_drain", "unskip TestFill"]


@pytest.mark.parametrize(
    ("comment", "annotation", "marker"),
    [
        ("// Flaky on CI", "@Ignore", "// Flaky on CI @Ignore"),
        ("// Needs two gears", "@Ignore", "@Ignore"),
        ("// Was flaky once", '@Ignore("slow")', '@Ignore("slow")'),
    ],
)
def test_a_comment_beyond_other_annotations_can_give_the_reason(comment, annotation, marker):
    text = f"class T {{\n  {comment}\n  @Test\n+  {annotation}\n  void a() {{}}\n}}"
    [change] = compare_markers([revision("GearTest.java", text)]).changes
    assert change.marker == marker
