import pytest

import flakymine as fm


@pytest.fixture(scope="package")
def study():
    return fm.mine(fm.sample_archive(), workers=1)


@pytest.fixture(scope="package")
def drawn(study, tmp_path_factory):
    path = tmp_path_factory.mktemp("sheet") / "all.csv"
    return fm.write_sample(study, path, unit="incident", size=1000)


@pytest.fixture
def agreed(study, drawn):
    """A sheet of every incident, on which the rater says just what we say."""
    ours = study.incidents.set_index("id").loc[drawn.incident_id].reset_index()
    return drawn.assign(
        flaky=["no" if status == "not_flaky" else "yes" for status in ours.status],
        test=ours.test.fillna("none"),
        status=ours.status,
        cause=ours.cause,
    )
