import pytest
from scripted_chat import scripted_chat


@pytest.fixture
def model(home):
    with scripted_chat() as server:
        home.env["KEEPSTONE_CHAT_MODEL"] = server.url
        yield server
