import pytest

from tests.moderation.conftest import fair_play, moderator_client, mona  # noqa: F401


@pytest.fixture(params=["best-times", "same-boards"])
def format(request, db):
    return request.param
