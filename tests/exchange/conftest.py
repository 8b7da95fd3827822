import pytest

from tests.exchange.importing import Importer


@pytest.fixture
def importer(tmp_path, capsys):
    return Importer(tmp_path, capsys)
