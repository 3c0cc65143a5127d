import pytest

from tests.harness.operator import Operator


@pytest.fixture
def operator(unstarted, database_server):
    return Operator(unstarted, database_server)
