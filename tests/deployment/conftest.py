"""These tests start real servers, as root. scripts/test-deployment prepares for them."""

import socket

import pytest
from harness import Sumito


@pytest.fixture(scope="session", autouse=True)
def alone():
    if [name for _, name in socket.if_nameindex()] != ["lo"]:
        pytest.exit("these tests need a network of their own; run scripts/test-deployment")


@pytest.fixture
def sumito(tmp_path):
    runner = Sumito(tmp_path)
    yield runner
    runner.close()
