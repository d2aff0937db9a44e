import pytest
from program import Home


@pytest.fixture
def home(tmp_path):
    return Home(tmp_path.resolve())
