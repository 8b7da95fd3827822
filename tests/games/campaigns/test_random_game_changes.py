"""Changes a game at random while it is played, undone, redone and corrected in both histories. Throughout:

- whatever is in the campaign has its game, and its summary is that of the present version;
- the fight in memory is the one in the file, and is what its log plays out to;
- the past is shown as it was then;
- nothing is called damaged.
"""

import os
import random
from contextlib import closing, suppress
from unittest.mock import patch

import pytest

from gritkeeper.campaign.campaign import Campaign
from gritkeeper.campaign.corrections.corrected_log import CorrectedLog
from gritkeeper.campaign.corrections.replay import Correction, Replay
from gritkeeper.campaign.files.integrity import find_damage
from gritkeeper.campaign.files.open import unsaved_campaign
from gritkeeper.campaign.snapshot import Snapshot
from gritkeeper.campaign.statblock_records import to_record
from gritkeeper.campaign.write_back import carry_over
from gritkeeper.domain.commands.damage import DealDamage
from gritkeeper.domain.commands.roster import EditCombatant
from gritkeeper.domain.values import Refusal
from tests.games.ships import HULL, LAYERS, PLATING, SHIELD, WITHOUT_PLATING, add_ship, ship, ship_profile, stats
from tests.table import Table

VERSIONS = [
    ship(),
    ship(**WITHOUT_PLATING),
    ship(name="Boats", stats=stats(plating={"label": "Scales"}, hull={"label": "Frame"}), layers=LAYERS[::-1]),
    ship(stats=stats(plating=None) | {"plating": {"kind": "types"}}, layers=[HULL], dead="hull == 0"),
    ship(
        stats=stats(resist={"kind": "table"}, evade={"default": 9}), layers=[PLATING, HULL], attack={"against": "evade"}
    ),
    ship(stats=stats(hull={"refill": "fight", "refill_by": "2"}, shield={"default": 4}), layers=[SHIELD, HULL]),
]
VALUES = {"pool": 3, "number": 2, "types": ["fire"], "table": "fire 2"}


class Player(Table):
    def __init__(self, seed):
        super().__init__(unsaved_campaign("Any"))
        self.random, self.pasts, self.count = random.Random(seed), {}, 0

    def given(self):
        kinds = {id_: stat.kind for id_, stat in self.campaign.games.definition("ships").stats.items()}
        given = {id_: VALUES[kind] for id_, kind in kinds.items() if self.random.random() < 0.7}
        items = [{"name": "Slab", "modifiers": "plating +1"}] if kinds.get("plating") == "pool" else []
        return given | {"hull": self.random.randint(5, 30), "items": items}

    def newcomer(self):
        self.count += 1
        return {"name": f"Ship{self.count}", "attacks": [{"name": "Gun", "damage": "3"}], **self.given()}

    def do(self, command):
        update = super().do(command)
        self.pasts[self.encounter.id, update.entry] = (
            self.encounter.log.entry(update.entry).lines,
            self.encounter.stored,
        )
        return update

    def change_game(self):
        self.campaign.games.save(self.random.choice(VERSIONS))

    def campaign_step(self):
        history, campaign = self.campaign.history, self.campaign
        steps = [self.change_game] * 3 + [history.undo] * 3 + [history.redo] * 2
        if "ships" in campaign.rulesets:
            side = self.random.choice(["party", "enemy"])
            steps += [lambda: self.add_statblocks(ship_profile(self, side=side, **self.newcomer()))] * 2
            steps += [lambda: campaign.games.remove("ships"), self.clear_out]
        self.random.choice(steps)()

    def clear_out(self):
        """Get rid of all that uses the game, and then of the game."""
        statblocks = self.campaign.statblocks
        for id_ in self.campaign.encounter_summaries().keys() - {self.encounter.id}:
            self.campaign.delete_encounter(id_)
        if self.names:
            self.remove(*self.names)
        statblocks.write("delete", dict.fromkeys([*statblocks.party, *statblocks.bestiary]))
        self.campaign.games.remove("ships")

    def fight_step(self):
        encounter = self.encounter
        steps = [encounter.undo] * 3 + [encounter.redo] * 2 + [self.switch]
        if "ships" in self.campaign.rulesets:
            steps += [lambda: add_ship(self, **self.newcomer())] * 2
        if self.names and not self.fight.turn.ended:
            name = self.random.choice(self.names)
            steps += [lambda: self.hit(name, f"{self.random.randint(1, 9)} fire")] * 4 + [self.correct_any] * 3
            steps += [self.next_turns if self.fight.has_begun else self.begin] * 3
            steps += [lambda: self.remove(name), lambda: self.edit(name), self.end]
            steps += [lambda: carry_over.store_combatant(encounter, self.who(name), with_state=True)]
        self.random.choice(steps)()

    def edit(self, name):
        fields = self.target(name).profile.model_dump(mode="json")
        fields["stats"] |= self.given()
        self.do(EditCombatant(who=self.who(name), profile=self.ruleset(name).load_profile(fields)))

    def end(self):
        if conflicts := carry_over.find_conflicts(self.encounter):
            carry_over.resolve_conflicts(self.encounter, conflicts if self.random.random() < 0.5 else ())
        carry_over.end_fight(self.encounter)

    def switch(self):
        ids = list(self.campaign.encounter_summaries())
        if len(ids) < 2:
            ids = [self.campaign.duplicate_encounter(ids[0], "Again")]
        self.encounter.switch_to(self.random.choice(ids))

    def correct_any(self):
        if entries := self.encounter.log.entries(1):
            number, entry = self.random.choice(list(entries.items()))
            command = self.damage_command(self.names[0], 2) if isinstance(entry.command, DealDamage) else None
            self.encounter.correct(Replay(self.encounter, Correction(number, command)).run())
            self.pasts = {key: past for key, past in self.pasts.items() if key[0] != self.encounter.id}

    def check(self):
        campaign, encounter = self.campaign, self.encounter
        summaries = {**campaign.statblocks.party, **campaign.statblocks.bestiary}
        fresh = {
            key: to_record(key, each, campaign.rulesets) for key, each in campaign.statblocks.read(summaries).items()
        }
        assert {key: record.summary for key, record in fresh.items()} == summaries
        assert all(profile.ruleset in campaign.rulesets for profile in self.fight.profiles.values())
        assert Campaign(campaign.file).get_encounter(encounter.id).fight == self.fight
        assert campaign.damaged_records.messages == []

    def check_the_past(self):
        encounter, entries = self.encounter, self.encounter.log.entries(1)
        for number, entry in entries.items():
            lines, fight = self.pasts.get((encounter.id, number), (None, None))
            if lines and lines == entry.lines:
                assert Snapshot(encounter, number).fight == fight
        if entries and not self.fight.turn.ended:
            with patch.object(CorrectedLog, "replace", autospec=True) as replace:
                replay = Replay(encounter, Correction(min(entries), entries[min(entries)].command)).run()
            assert replay.fight == encounter.stored
            assert [[line.receipt for line in call.args[-1].lines] for call in replace.call_args_list] == [
                [line.receipt for line in entry.lines] for entry in entries.values()
            ]
        assert find_damage(self.campaign.file) == []


@pytest.mark.parametrize("seed", range(int(os.environ.get("GAME_HISTORIES", 3))))
def test_a_random_history(seed):
    player = Player(seed)
    with closing(player.campaign):
        player.change_game()
        for step in range(1, 81):
            with suppress(Refusal):
                (player.campaign_step if player.random.random() < 0.35 else player.fight_step)()
            player.check()
            if step % 20 == 0:
                player.check_the_past()
