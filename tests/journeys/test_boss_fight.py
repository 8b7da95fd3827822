"""A whole boss fight, from Begin to End, with a real pointer and keyboard."""

from gritkeeper.domain.commands.roster import AddCombatants, Newcomer
from gritkeeper.rulesets import built_in_rulesets


def player(name, hits, dr, *attacks, **fields):
    stats = {"hits": hits, "kind": "player", "dr": [{"value": dr}] if dr else []}
    return {"name": name, "side": "party", "stats": stats, "attacks": attacks, **fields}


SAINT = {
    "name": "The Furnace Saint",
    "turns": 2,
    "stats": {
        "hits": 48,
        "grit": 8,
        "dr": [{"value": 5}],
        "phases": [{"name": "Meltdown", "below_percent": 50, "grit": 5, "modifiers": "DR -3"}],
    },
    "attacks": [
        {"name": "Censer flail", "damage": "2d6 kinetic", "tl": 3, "times": 2},
        {"name": "Solar Flare", "damage": "3d6 fire", "defence": "EF", "tl": 4, "aim": "area", "recharge": 5},
        {"name": "Slag Wave", "damage": "2d8 fire", "condition": "Slowed 1 turn", "uses": 2, "phase": "Meltdown"},
        {"name": "Backdraft", "damage": "1d6 fire", "trigger": "breakthrough", "uses": 1, "per": "round"},
    ],
}
INITIATIVES_AND_PROFILES = [
    (21, player("Kestrel", 9, 2, {"name": "AP round", "damage": "1d8 kinetic ap 2"})),
    (19, player("Brick", 14, 6, {"name": "Autocannon", "damage": "3d6 kinetic"})),
    ((17, 7), SAINT),
    (14, player("Juno", 8, 1, {"name": "Hardlight", "condition": "Hardlight: DR +2, 2 rounds"})),
    (None, player("Pip", 4, 0, {"name": "Zapper", "damage": "1d4 plasma"}, companion_of="Juno")),
    (12, player("Doc Imani", 10, 2, {"name": "Trauma kit", "damage": "+1d6+2", "uses": 3, "per": "rest"})),
    (10, {"name": "Cinder Cultist", "stats": {"hits": 6, "grit": 2}}),
    (9, {"name": "Sgt Harrow", "stats": {"hits": 16, "grit": 4}}),
    (None, {"name": "Reactor Vent", "side": "hazard", "acts_at": "end", "attacks": [{"name": "Steam", "damage": "1"}]}),
]


def to_profile(fields):
    return built_in_rulesets()["grit"].profile_model.model_validate({"ruleset": "grit", **fields})


class StepDriver:
    """Plays one step at a time, and waits for what each step should bring."""

    def __init__(self, app):
        self.app = app

    def type(self, text, until):
        """Type the text, wait for a state that meets the condition, and return how many keys that took."""
        before = self.app.state().key_presses
        self.app.type(text)
        return self.app.wait_for(until).key_presses - before

    def log(self, text, logged):
        return self.type(text, lambda state: logged in " ".join(state.last_lines))

    def ask(self, text, question):
        self.type(text, lambda state: question in state.prompt)

    def go_to(self, name, round_):
        while (state := self.app.state()).turn != [round_, name]:
            assert state.turn[0] <= round_
            self.type("n", lambda now, before=state: now.log_entries > before.log_entries)

    def drag(self, source, target, until):
        self.app.wait_for(lambda state: source in state.positions)
        self.app.drag(source, target)
        self.app.wait_for(lambda state: state.receipt)
        self.app.drop()
        self.app.wait_for(until)

    def confirm_dialog(self, key, title, text, logged):
        self.type(key, lambda state: title in state.active_title)
        self.log(f"{text}⏎", logged)
        self.app.wait_for(lambda state: state.is_active)

    def select(self, name):
        x, y = self.app.state().positions[name]
        self.app.xdotool(f"mousemove 150 {y} click 1" if x > 150 else f"mousemove {x} {y} click 1")
        self.app.wait_for(lambda state: name in state.selected)


def play_round_one(app, gm):
    gm.confirm_dialog("n", "Initiative", "", "The fight begins")
    gm.confirm_dialog("K", "clock", "Reactor critical", "Reactor critical: 0 of")
    assert gm.log("/r d20⏎", "Roll d20") <= 8
    gm.confirm_dialog("w", "Ready", "when it moves", "readies an action: when it moves")
    gm.go_to("Brick", 1)
    gm.drag("card Autocannon", "The Furnace Saint", lambda state: state.prompt)
    gm.type("16⏎", lambda state: "Backdraft on Brick" in state.offer_text)
    gm.ask("o", "Brick: roll AF")
    gm.log("1", "uses Backdraft")

    gm.go_to("The Furnace Saint", 1)
    gm.log("W", "interrupts with its readied action")
    gm.ask("/ap@saint⏎", "Kestrel rolls AP round")
    gm.type("8⏎", lambda state: state.gauges["The Furnace Saint"][0] == "Grit 8 of 8, broken")
    gm.type("6 ap 2@saint⏎", lambda state: state.gauges["The Furnace Saint"][1:] == ["DR 3 of 5", "HITS 41 of 48"])
    gm.type("n", lambda state: state.turn == [1, "The Furnace Saint"])
    gm.ask("/solar@kes,brick,juno,doc⏎", "roll EF against TL 4")
    gm.log("1111⏎", "uses Solar Flare")

    gm.go_to("Juno", 1)
    gm.drag("card Hardlight", "Brick", lambda state: state.conditions["Brick"] == ["Hardlight · 2 rounds"])
    assert gm.log("/hard@k⏎", "Kestrel · Hardlight") <= 8
    gm.type("+5 temp@kes⏎", lambda state: state.gauges["Kestrel"][-1].endswith("+5 temp"))
    gm.go_to("Doc Imani", 1)
    gm.ask("/tr@j⏎", "Doc Imani rolls Trauma kit")
    gm.log("4⏎", "uses Trauma kit")
    gm.go_to("Sgt Harrow", 1)
    gm.select("Sgt Harrow")
    app.press("ctrl+k")
    app.wait_for(lambda state: not state.is_active)
    gm.log("change sides⏎", "now on the ally side")
    app.wait_for(lambda state: state.is_active)

    gm.go_to("The Furnace Saint", 1)
    gm.drag("card Censer flail", "Brick", lambda state: state.prompt)
    gm.log("1", "Censer flail")
    app.wait_for(lambda state: state.prompt)
    gm.type("1", lambda state: not state.prompt)
    gm.go_to("Reactor Vent", 1)
    gm.drag("card Steam", "Kestrel", lambda state: state.prompt)
    gm.type("4", lambda state: "+5 temp" not in state.gauges["Kestrel"][-1])


def play_round_two(app, gm):
    gm.go_to("Kestrel", 2)
    gm.log("22@saint⏎", "enters Meltdown")
    gm.go_to("The Furnace Saint", 2)
    app.wait_for(lambda state: "recharges Solar Flare" in state.offer_text)
    gm.log("o", "recharge roll")
    gm.drag("card Slag Wave", "Brick", lambda state: state.prompt)
    gm.type("2", lambda state: "Slowed · 1 turn" in state.conditions["Brick"])
    gm.go_to("Juno", 2)
    gm.type("40@saint⏎", lambda state: state.gauges["The Furnace Saint"][-1] == "HITS 0 of 48")
    gm.select(next(name for name in app.state().order if name.startswith("Cinder")))
    gm.log("F", "flees")
    gm.confirm_dialog("E", "End", "", "The fight ends")


def test_a_boss_fight_is_run_to_its_end(app, table):
    for who, (initiative, fields) in enumerate(INITIATIVES_AND_PROFILES, 1):
        table.do(AddCombatants(profile=to_profile(fields), newcomers=(Newcomer(who=who, initiative=initiative),)))
    table.campaign.close()
    with app.started(table.campaign.path):
        play_round_one(app, StepDriver(app))
        play_round_two(app, StepDriver(app))
        assert app.state().has_ended
