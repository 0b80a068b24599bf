from tests.analysis.invented import incident, month, rows, study


def test_what_is_incomplete_is_counted():
    answer = study(
        month(0, 50, estimated=4, truncated=2, duplicates=25),
        month(70, 40, dropped=30),
        month(None, 10),
        incident("a", 0),
        incident(None, None),
        incident("b", 3, "fixed", 3, reports=0),
        now=75,
    ).data_quality()
    assert rows(answer, "measure", "count", "out_of") == [
        ("undated messages", 10, 100),
        ("messages with an estimated date", 4, 100),
        ("truncated messages", 2, 100),
        ("messages counted but not stored", 30, 100),
        ("duplicate copies merged", 25, 125),
        ("months without messages", 1, 3),
        ("undated incidents", 1, 3),
        ("incidents that name no test", 1, 3),
        ("incidents without a report", 1, 3),
        ("doubtful incidents", 0, 3),
    ]
