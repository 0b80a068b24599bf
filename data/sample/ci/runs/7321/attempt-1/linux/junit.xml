<?xml version="1.0" encoding="utf-8"?>
<testsuites>
  <testsuite name="pytest" tests="7" failures="1" timestamp="2023-12-11T15:01:00">
    <testcase classname="tests.test_io" name="test_gzip"/>
    <testcase classname="tests.test_io" name="test_zstd"/>
    <testcase classname="tests.gpu.test_decode" name="test_batch_decode">
      <failure message="RuntimeError: device is busy"/>
    </testcase>
    <testcase classname="tests.test_watch" name="test_watch_directory"/>
    <testcase classname="tests.test_files" name="test_lock_file"/>
    <testcase classname="tests.test_snapshot" name="test_restore_snapshot"/>
    <testcase classname="tests.test_stats" name="test_column_stats"/>
  </testsuite>
</testsuites>
