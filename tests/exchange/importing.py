"""Runs `gritkeeper import` in this process, and reads the result back with `gritkeeper export`."""

import json
from itertools import count
from typing import NamedTuple

from gritkeeper.cli.main import main


class ImportResult(NamedTuple):
    status: int
    report: str
    statblocks: list  # all that the campaign holds afterwards, as JSON

    @property
    def names(self):
        return [statblock["name"] for statblock in self.statblocks]

    def statblock(self, name):
        return next(statblock for statblock in self.statblocks if statblock["name"] == name)


class Importer:
    """Each import goes into a new campaign unless it is given one. `campaign` is the path of the last that was used."""

    def __init__(self, folder, capsys):
        self.folder, self._capsys, self._campaign_numbers = folder, capsys, count(1)
        self.campaign = None

    def write_file(self, name, content):
        """Write bytes or text as they are, and anything else as JSON."""
        path = self.folder / name
        path.parent.mkdir(exist_ok=True)
        content = content if isinstance(content, str | bytes) else json.dumps(content)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    def run(self, content, name="sheet.csv", ruleset="grit", *options, campaign=None):
        return self.run_on_paths([self.write_file(name, content)], ruleset, *options, campaign=campaign)

    def run_on_paths(self, paths, ruleset="grit", *options, campaign=None):
        self.campaign = campaign or self.folder / f"{next(self._campaign_numbers)}.gritkeeper"
        status = main(["import", *map(str, paths), "--campaign", str(self.campaign), "--ruleset", ruleset, *options])
        output = self._capsys.readouterr()
        assert output.out == ""
        if not self.campaign.exists():
            return ImportResult(status, output.err, [])
        assert main(["export", "--campaign", str(self.campaign)]) == 0
        return ImportResult(status, output.err, json.loads(self._capsys.readouterr().out)["statblocks"])
