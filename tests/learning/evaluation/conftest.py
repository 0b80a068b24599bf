import pytest

import flakymine as fm


@pytest.fixture(scope="package")
def study():
    return fm.mine(fm.sample_archive())
