"""Reads a source as the preview does, and gives each row in a form that is short to compare."""

import json
from functools import cache
from pathlib import Path
from typing import NamedTuple

from gritkeeper.campaign.default_rules import rules_with_defaults
from gritkeeper.exchange.importer.messages import ImportRequest
from gritkeeper.exchange.importer.read_files import read_sources

SAMPLES = Path(__file__).parents[1] / "samples"


class Read(NamedTuple):
    name: str
    profile: dict
    guesses: str
    unread: list
    error: str

    @property
    def attacks(self):
        """Each is as in `Bite +4 1d6 fire`, `Gust DEX 13 half 2d6` or `Claw ×2 1d4`."""
        return list(map(_describe, self.profile["attacks"]))

    @property
    def traits(self):
        return {trait["name"]: trait for trait in self.profile["traits"]}

    def stats(self, *names):
        values = self.profile | self.profile["stats"]
        return tuple(values.get(name) for name in names)


def _describe(attack):
    roll = f"{attack['to_hit']:+}" if attack.get("to_hit") else ""
    if attack.get("save"):
        roll = f"{attack['save'][:3].upper()} {attack['dc']} {attack.get('success', 'half')}"
    times = f"×{attack['times']}" if attack.get("times") else ""
    return " ".join(filter(None, (attack["name"], times, roll, attack["damage"])))


@cache
def _rules(ruleset):
    return rules_with_defaults({"ruleset": ruleset})


def read_all(source, ruleset="armor-points", rules=None, **options):
    """`source` is a path, or text that is pasted."""
    request = ImportRequest([source], ruleset, rules or _rules(ruleset), **options)
    rows = (row for batch in read_sources(request) for row in batch.rows)
    return [
        Read(
            row.name,
            json.loads(row.record.data) if row.record else {},
            "; ".join(row.guesses),
            list(map(str, row.unread)),
            row.error,
        )
        for row in rows
    ]


def read_one(source, ruleset="armor-points", **options):
    [row] = read_all(source, ruleset, **options)
    assert not row.error
    return row
