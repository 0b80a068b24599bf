<?xml version="1.0" encoding="utf-8"?>
<testsuites>
  <testsuite name="pytest" tests="7" failures="1" timestamp="2023-11-06T11:40:00">
    <testcase classname="tests.test_io" name="test_gzip"/>
    <testcase classname="tests.test_io" name="test_zstd"/>
    <testcase classname="tests.gpu.test_decode" name="test_batch_decode"/>
    <testcase classname="tests.test_watch" name="test_watch_directory"/>
    <testcase classname="tests.test_files" name="test_lock_file"/>
    <testcase classname="tests.test_snapshot" name="test_restore_snapshot">
      <failure message="OSError: [Errno 98] Address already in use"/>
    </testcase>
    <testcase classname="tests.test_stats" name="test_column_stats"/>
  </testsuite>
</testsuites>
