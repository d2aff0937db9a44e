from types import SimpleNamespace

import pytest
from devices import new_home, pair
from serving import serving


@pytest.fixture
def two(tmp_path):
    """A desk that serves, and a laptop that is paired with it."""
    desk, laptop = new_home(tmp_path, "desk"), new_home(tmp_path, "laptop")
    with serving(desk) as server:
        pair(desk, server, laptop)
        (own,) = (each for each in desk.run("device")["devices"] if each["current"])
        desk.run("device", "set", own["device"], "--name", "desk")
        laptop.run("sync")
        yield SimpleNamespace(desk=desk, laptop=laptop, server=server)
