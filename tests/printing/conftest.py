import pytest

from gritkeeper.printing.pages import page_size, write_pdf
from tests.table import pdf_pages


@pytest.fixture
def print_pages(themed_app, tmp_path):
    """Print to a real PDF, which is left at out.pdf, and return the text of each page."""

    def print_pages(printout, paper="A4"):
        list(write_pdf(tmp_path / "out.pdf", paper, printout.title, printout.pages(page_size(paper))))
        return pdf_pages(tmp_path / "out.pdf")

    return print_pages
