import pytest

from tests.importing import Importer


@pytest.fixture
def imported(tmp_path, capsys):
    return Importer(tmp_path, capsys)
