import pytest

from tests.live.scene import Scene


@pytest.fixture(scope="module")
def scene(running):
    with running() as stack:
        yield Scene(stack)
