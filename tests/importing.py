"""Imports as the command line does, and reads the result back."""

import json
from itertools import count
from typing import NamedTuple

from gritkeeper.cli.main import main


class Imported(NamedTuple):
    status: int
    report: str
    statblocks: list

    @property
    def names(self):
        return [each["name"] for each in self.statblocks]

    def __call__(self, name):
        return next(each for each in self.statblocks if each["name"] == name)


class Importer:
    def __init__(self, folder, capsys):
        self.folder, self._capsys, self._numbers = folder, capsys, count(1)

    def file(self, name, content):
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        content = content if isinstance(content, str | bytes) else json.dumps(content)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def __call__(self, content, name="sheet.csv", ruleset="grit", *options, campaign=None):
        return self.paths([self.file(name, content)], ruleset, *options, campaign=campaign)

    def paths(self, paths, ruleset="grit", *options, campaign=None):
        self.campaign = campaign or self.folder / f"{next(self._numbers)}.gritkeeper"
        status = main(["import", *map(str, paths), "--campaign", str(self.campaign), "--ruleset", ruleset, *options])
        printed = self._capsys.readouterr()
        assert printed.out == ""
        if not self.campaign.exists():
            return Imported(status, printed.err, [])
        assert main(["export", "--campaign", str(self.campaign)]) == 0
        return Imported(status, printed.err, json.loads(self._capsys.readouterr().out)["statblocks"])
