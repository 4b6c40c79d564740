import pytest
from harness import Sumito
from standing import ROLES, Cluster


@pytest.fixture
def sumito(tmp_path):
    runner = Sumito(tmp_path)
    yield runner
    runner.close()


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    """A cluster over TLS for the tests that change nothing, with `joins` for every caller."""
    sumito = Sumito(tmp_path_factory.mktemp("shared"))
    try:
        cluster = Cluster(sumito, "--tls")
        cluster.joins = {role: cluster.token(role) for role in ROLES}
        cluster.joins.update(owner=cluster.owner, nobody={**cluster.owner, "token": ""},
                             stranger={**cluster.owner, "token": "0" * 64},
                             revoked=cluster.token("submitter", "revoked"))
        sumito.run("token", "revoke", "revoked")
        yield cluster
    finally:
        sumito.close()
