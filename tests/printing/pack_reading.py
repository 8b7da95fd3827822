"""Reads a pack's PDF back, as a GM would use its contents."""

import re
import subprocess

from tests.table import pdf_pages


class PackText:
    def __init__(self, path):
        self.pages = pdf_pages(path)
        self.contents = {}  # for each part, its lines and their page numbers
        length = sum(page.endswith("Contents") for page in self.pages)
        command = ["pdftotext", "-layout", "-l", str(length), path, "-"]
        lines = None
        for line in subprocess.run(command, capture_output=True, encoding="utf-8", check=True).stdout.splitlines():
            if line.strip() in ("JOURNAL", "ENCOUNTERS", "STATBLOCKS", "RULES", "FOR THE PLAYERS"):
                lines = self.contents[line.strip().capitalize()] = []
            elif match := re.fullmatch(r"(.*\S) {2,}(\d+)", line):
                lines.append((" ".join(match[1].split()), int(match[2])))

    def page(self, number):
        return self.pages[number - 1]

    def wrong_pages(self):
        """Return the lines of the contents whose subjects do not begin on the pages that they give."""
        wrong = [line for line, page in self.contents["Encounters"] if not self.page(page).startswith(line)]
        for line, page in self.contents.get("Statblocks", ()):
            name, note = re.fullmatch(r"(.*?) ((?:In|Edited|An earlier) .*)", line).groups()
            if f"{note} {name} " not in self.page(page) or not self.page(page).endswith("Statblocks"):
                wrong.append(line)
        for line, page in self.contents.get("Rules", ()):
            if not self.page(page).startswith(f"{line.partition(' The rules')[0]} As played in"):
                wrong.append(line)
        return wrong
