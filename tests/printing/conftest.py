import pytest

from gritkeeper.printing.pages import size_of, write_pdf
from tests.table import pdf_pages


@pytest.fixture
def printed(dressed, tmp_path):
    """The text of each page of a real PDF, which is left at out.pdf."""

    def printed(printout, paper="A4"):
        list(write_pdf(tmp_path / "out.pdf", paper, printout.title, printout.pages(size_of(paper))))
        return pdf_pages(tmp_path / "out.pdf")

    return printed
