import pytest

from tests.driver.screens import shared_import_worker


@pytest.fixture(scope="module", autouse=True)
def one_worker(themed_app):
    with shared_import_worker():
        yield
