"""Helpers for tests: `Table`, which plays a fight by the combatants' names, and ways to run the app and read files."""

import os
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

from gritkeeper.campaign.corrections.replay import Correction, Replay
from gritkeeper.campaign.files.integrity import find_damage
from gritkeeper.campaign.files.open import open_campaign
from gritkeeper.dice.rolling import roll
from gritkeeper.domain.commands.conditions import ApplyCondition
from gritkeeper.domain.commands.damage import DamageTarget, DealDamage, RunAction
from gritkeeper.domain.commands.placement import SetPlacement
from gritkeeper.domain.commands.roster import AddCombatants, Newcomer, RemoveCombatants
from gritkeeper.domain.commands.turn_order import NextTurn, SetTurnOrder
from gritkeeper.domain.damage.notation import parse_formula
from gritkeeper.domain.fight.state import Placement
from gritkeeper.domain.ruleset.conditions import Duration
from gritkeeper.domain.statblock import Origin, Statblock
from gritkeeper.rulesets import built_in_rulesets
from gritkeeper.storage.campaign_file import CampaignFile

ROOT = Path(__file__).parent.parent
GRITKEEPER_COMMAND = [sys.executable, "-m", "gritkeeper"]


def child_environment(**changed):
    """Return the environment variables for a child process. A value of None unsets a variable."""
    variables = {**os.environ, "PYTHONPATH": os.pathsep.join([str(ROOT / "desktop"), str(ROOT)]), **changed}
    return {name: value for name, value in variables.items() if value is not None}


def run_gritkeeper(*arguments, **changed):
    """Run the command line in a child process, with these environment variables changed."""
    command = [*GRITKEEPER_COMMAND, *map(str, arguments)]
    return subprocess.run(command, env=child_environment(**changed), capture_output=True, encoding="utf-8", timeout=120)


def run_sql(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def query_sql(path, sql):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(sql).fetchall()


def integrity_faults_of(path):
    file = CampaignFile.open(path)
    with closing(file.connection):
        return find_damage(file)


def pdf_pages(path):
    """Return the text of each page, as one line."""
    text = subprocess.run(["pdftotext", "-raw", path, "-"], capture_output=True, encoding="utf-8", check=True).stdout
    return [" ".join(page.split()) for page in text.split("\f")[:-1]]


def log_text(update):
    """Return the update's log lines and their receipts, as `gritkeeper resolve` prints them."""
    return "\n".join(text.strip() for line in update.lines for text in line.text_lines())


def grit_profile(name, hits=10, dr=(), side="enemy", attacks=(), notes="", rolls_own=True, **stats):
    """Return a profile for Grit. `dr` is a number, or a list of numbers and of DR pools as dicts."""
    if isinstance(dr, int):
        dr = [dr]
    pools = [{"value": pool} if isinstance(pool, int) else pool for pool in dr]
    stats = {"hits": hits, "dr": pools, "kind": "player" if side == "party" else "creature", **stats}
    fields = {"name": name, "side": side, "attacks": attacks, "notes": notes, "rolls_own": rolls_own}
    return built_in_rulesets()["grit"].profile_model.model_validate({"ruleset": "grit", "stats": stats, **fields})


def make_profile(ruleset, name, side="enemy", attacks=(), **stats):
    fields = {"ruleset": ruleset, "name": name, "side": side, "attacks": attacks, "stats": stats}
    return built_in_rulesets()[ruleset].profile_model.model_validate(fields)


class Table:
    """A gaming table: it runs commands on the campaign's open encounter, and takes names in place of ids."""

    def __init__(self, campaign):
        self.campaign = campaign

    @property
    def encounter(self):
        return self.campaign.encounter

    @property
    def fight(self):
        return self.encounter.fight

    def do(self, command):
        return self.encounter.execute(command)

    def add(self, *names, initiative=None, **fields):
        """Add a Grit combatant for each name. The fields are those of `grit_profile`."""
        for name in names:
            newcomer = Newcomer(who=self.fight.order.last_id + 1, initiative=initiative)
            self.do(AddCombatants(profile=grit_profile(name, **fields), newcomers=(newcomer,)))

    def add_in_game(self, ruleset, *names, **fields):
        """Add a combatant of the ruleset with this id for each name."""
        for name in names:
            newcomer = Newcomer(who=self.fight.order.last_id + 1)
            self.do(AddCombatants(profile=make_profile(ruleset, name, **fields), newcomers=(newcomer,)))

    def add_statblocks(self, *profiles):
        """Save the profiles as statblocks. Each one's side decides whether it joins the party or the bestiary."""
        return self.campaign.statblocks.add("stock", [Statblock(profile) for profile in profiles])

    def key(self, name):
        """Return the key of the statblock with this name."""
        summaries = {**self.campaign.statblocks.bestiary, **self.campaign.statblocks.party}
        return next(key for key, summary in summaries.items() if summary.name == name)

    def statblock(self, name):
        return self.campaign.statblocks.get(self.key(name))

    def edit_statblock(self, name, profile):
        ruleset = self.campaign.rulesets[profile.ruleset]
        self.campaign.statblocks.write("edit", {self.key(name): self.statblock(name).with_profile(ruleset, profile)})

    def add_from_statblock(self, name, count=1, grouped=False, **fields):
        statblock, first = self.statblock(name), self.fight.order.last_id + 1
        newcomers = tuple(Newcomer(who=who) for who in range(first, first + count))
        placement = Placement(group=first if grouped else None, **fields)
        origin = Origin.of(self.key(name), statblock)
        self.do(AddCombatants(profile=statblock.profile, newcomers=newcomers, placement=placement, origin=origin))

    def open_new_encounter(self, name="Next"):
        self.encounter.switch_to(self.campaign.new_encounter(name))

    @property
    def bestiary(self):
        return sorted(summary.name for summary in self.campaign.statblocks.bestiary.values())

    def act(self, name, action, /, **inputs):
        """Run one of the ruleset's actions, such as "heal", on the combatant."""
        return self.do(RunAction(action=action, targets=(self.who(name),), inputs=inputs))

    def set_house_rules(self, ruleset, **rules):
        house = self.campaign.rules.house
        self.campaign.rulebook.revise("house rules", house={**house, ruleset: house[ruleset] | rules})

    def ruleset(self, name):
        return self.encounter.ruleset_of(self.who(name))

    def target(self, name):
        return self.fight.target(self.who(name))

    def begin(self):
        self.do(SetTurnOrder(begin=True))

    def who(self, name):
        return next(who for who, profile in self.fight.profiles.items() if profile.name == name)

    def hit(self, *arguments, **inputs):
        """Deal damage. The arguments are those of `damage_command`."""
        return self.do(self.damage_command(*arguments, **inputs))

    def damage_command(self, name, damage, by=None, action="damage", half=False, **inputs):
        target = DamageTarget(who=self.who(name), half=half, action=action, inputs=inputs)
        return DealDamage(targets=(target,), hit=roll(parse_formula(str(damage))).hit, by=by and self.who(by))

    def apply_condition(self, name, condition, amount=None, anchor=None, by=None, tag=None, **lasts):
        """Apply a condition. `lasts` holds the fields of a `Duration`, such as `turns=2`."""
        duration = Duration(anchor=anchor and self.who(anchor), **lasts) if lasts else None
        by = by and self.who(by)
        return self.do(
            ApplyCondition(targets=(self.who(name),), name=condition, amount=amount, duration=duration, by=by, tag=tag)
        )

    def set_placement(self, *names, **fields):
        return self.do(SetPlacement(targets=tuple(map(self.who, names)), **fields))

    def remove(self, *names):
        self.do(RemoveCombatants(targets=tuple(map(self.who, names))))

    def next_turns(self, count=1):
        """Pass the turn this many times, and return the name of each combatant whose turn began."""
        names = []
        for _ in range(count):
            self.do(NextTurn())
            names.append(self.active)
        return names

    def replay(self, update, command=None, inserted=False, dropped=()):
        """Preview a correction of the log entry that `update` reported. With no command, the entry is deleted."""
        return Replay(self.encounter, Correction(update.entry, command, inserted, frozenset(dropped))).run()

    def correct(self, update, command=None, **options):
        """Make the correction that `replay` previews, and return the lines of that preview."""
        replay = self.replay(update, command, **options)
        preview = [*replay.differences, *(caution.text for caution in replay.cautions)]
        self.encounter.correct(replay)
        return preview

    def reopen(self):
        self.campaign.close()
        self.campaign = open_campaign(self.campaign.path)

    def pools(self, name):
        return self.fight.pools[self.who(name)]

    def conditions(self, name):
        return [condition.name for condition in self.fight.conditions[self.who(name)].conditions]

    @property
    def names(self):
        return [self.fight.profiles[who].name for who in self.fight.lineup]

    @property
    def active(self):
        return self.fight.active and self.fight.profiles[self.fight.active].name

    @property
    def round(self):
        return self.fight.turn.round
