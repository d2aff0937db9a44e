import pytest
from program import Home
from scripted_chat import scripted_chat


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path.resolve())


@pytest.fixture
def model(home):
    """The home's chat model. It says "Noted." until its `reply` is changed."""
    with scripted_chat() as server:
        home.env["KEEPSTONE_CHAT_MODEL"] = server.url
        yield server
