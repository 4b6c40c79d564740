import pytest
from harness import REFERENCE, Sumito


@pytest.fixture
def sumito(tmp_path):
    runner = Sumito(tmp_path)
    yield runner
    runner.close()


@pytest.fixture
def reference():
    if not REFERENCE.is_dir():
        pytest.skip("the reference data is not beside this checkout")
    return REFERENCE
