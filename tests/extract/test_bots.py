import pytest

from flakymine.core.config import Config
from flakymine.extract.bots import is_bot


@pytest.mark.parametrize(
    "author",
    [
        "dependabot[bot]",
        "otter-bot",
        "OtterBot",
        "otter-ci-robot",
        "otter-ci",
        "ottermachine",
        "OtterJenkins",
        "Apache Jenkins Server",
        "Otter QA",
        "ASF GitHub Bot",
        "gitlabbot",
        "dependabot",
        "bors",
        "codecov-io",
    ],
)
def test_robots_are_known_by_name(author):
    assert is_bot(author, Config())


@pytest.mark.parametrize(
    "author",
    [
        None,
        "",
        "odile",
        "otalbot",
        "abbot7",
        "Odile Jenkins",
        "ojenkins",
        "robot-fan",
        "botond",
        "luci",
    ],
)
def test_people_are_not_robots(author):
    assert not is_bot(author, Config())


def test_the_users_list_ignores_case_and_the_app_suffix():
    config = Config(bots=("@Gardener[bot]",))
    assert is_bot("gardener", config)
    assert not is_bot("gardener2", config)
