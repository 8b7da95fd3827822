"""Two rounds of a fight between two combatants in each game, played with a real pointer and keyboard."""

from contextlib import contextmanager


class FightPlayer:
    """Each method makes exactly one log entry, and returns the window's state after it."""

    def __init__(self, app):
        self._app = app

    def type(self, text):
        entries = self._app.state().log_entries
        self._app.type(text)
        return self._app.wait_for(lambda state: state.log_entries == entries + 1)

    def next_turn(self):
        return self.type("n")

    def drag(self, chip, target, prompt="", answer=""):
        """Drop an attack's chip on the target. If a prompt is expected, wait for that title and type the answer."""
        entries = self._app.wait_for(lambda state: chip in state.positions).log_entries
        self._app.drag(chip, target)
        self._app.wait_for(lambda state: f"→ {target}" in state.receipt)
        self._app.drop()
        if not prompt:
            return self._app.wait_for(lambda state: state.log_entries == entries + 1)
        self._app.wait_for(lambda state: state.prompt == prompt)
        return self.type(answer)


@contextmanager
def two_rounds(app, table):
    """Begin the fight and start the app. After the block, end the last turn and check that round 3 begins."""
    table.begin()
    first = table.active
    table.campaign.close()
    with app.started(table.campaign.path):
        fight = FightPlayer(app)
        yield fight
        assert fight.next_turn().turn == [3, first]


def one_attack(name, damage, **fields):
    return [{"name": name, "damage": damage, **fields}]


def test_grit(app, table):
    table.add("Vex", side="party", hits=9, dr=2, attacks=one_attack("Rifle", "2d6"))
    table.add("Queen", hits=20, grit=6, dr=3, attacks=one_attack("Scythe", "5", tl=3))
    with two_rounds(app, table) as fight:
        fight.drag("Rifle 2d6", "Queen", "Vex rolls Rifle: 2d6", "11⏎")
        fight.next_turn()
        state = fight.drag("Scythe 5", "Vex", "Vex: roll AF against TL 3", "2")
        assert state.gauges["Vex"] == ["DR 1 of 2", "HITS 6 of 9"]
        fight.next_turn()
        assert fight.type("9@q⏎").gauges["Queen"] == ["Grit 6 of 6, broken", "DR 1 of 3", "HITS 17 of 20"]
        fight.next_turn()
        state = fight.drag("Scythe 5", "Vex", "Vex: roll AF against TL 3", "4")
        assert state.gauges["Vex"][1] == "HITS 1 of 9"


def test_armor_thresholds(app, table):
    table.add_in_game(
        "armor-thresholds",
        "Sefa",
        side="party",
        hp=4,
        evasion=8,
        light=2,
        heavy=5,
        attacks=one_attack("Bow", "1d6", aspect="2d8"),
    )
    table.add_in_game(
        "armor-thresholds",
        "Troll",
        evasion=6,
        light=4,
        heavy=7,
        vulnerable=["fire"],
        attacks=one_attack("Log", "5", aspect="9"),
    )
    with two_rounds(app, table) as fight:
        state = fight.drag("Bow 2d8+1d6", "Troll", "Sefa rolls Bow: 2d8+1d6", "12⏎")
        assert state.gauges["Troll"][2] == "HP 4 of 5"
        fight.next_turn()
        fight.drag("Log 9+5", "Sefa")
        fight.next_turn()
        assert fight.type("r14 fire@t⏎").gauges["Troll"][2] == "HP 1 of 5"
        fight.next_turn()
        state = fight.drag("Log 9+5", "Sefa")
        assert (state.gauges["Sefa"][2], state.offer) == ("HP 0 of 4", "Record a check")


def test_armor_points(app, table):
    table.add_in_game(
        "armor-points", "Pell", side="party", hp=16, ac=13, ap=8, attacks=one_attack("Bolt", "1d8", to_hit=5)
    )
    table.add_in_game(
        "armor-points", "Drake", hp=30, ac=15, dr=2, attacks=one_attack("Breath", "12", save="DEX", dc=13)
    )
    with two_rounds(app, table) as fight:
        state = fight.drag("Bolt 1d8", "Drake", "Pell → Drake: roll against AC 15", "17⏎7⏎")
        assert state.gauges["Drake"][-1] == "HP 25 of 30"
        fight.next_turn()
        state = fight.drag("Breath 12", "Pell", "Pell: DEX save", "14⏎⏎")
        assert state.gauges["Pell"][1:] == ["AP 2 of 8", "HP 16 of 16"]
        fight.next_turn()
        state = fight.drag("Bolt 1d8", "Drake", "Pell → Drake: roll against AC 15", "9⏎")
        assert state.gauges["Drake"][-1] == "HP 25 of 30"
        fight.next_turn()
        assert fight.type("9@p⏎1⏎").gauges["Pell"][1:] == ["AP 1 of 8", "HP 8 of 16"]


def test_stress_and_wounds(app, table):
    table.add_in_game(
        "stress-wounds",
        "Ila",
        side="party",
        vitality=3,
        might=3,
        strain=4,
        attacks=one_attack("Maul", "4", on_success="Slowed"),
    )
    table.add_in_game("stress-wounds", "Brute", vitality=4, dr=1, defense_tn=2, attacks=one_attack("Club", "10", tn=3))
    with two_rounds(app, table) as fight:
        state = fight.drag("Maul 4", "Brute", "Ila → Brute: roll against TN 2", "3⏎")
        assert state.gauges["Brute"][2].startswith("Stress 16")
        assert state.conditions["Brute"] == ["Slowed · 1 turn"]
        fight.next_turn()
        state = fight.drag("Club 10", "Ila", "Ila: defend against TN 3", "40⏎")
        assert (state.gauges["Ila"][-1], state.conditions["Ila"]) == ("Wounds 1 of 4", ["Prone"])
        assert fight.next_turn().conditions["Brute"] == []
        fight.drag("Maul 4", "Brute", "Ila → Brute: roll against TN 2", "1⏎")
        fight.next_turn()
        state = fight.drag("Club 10", "Ila", "Ila: defend against TN 3", "⏎2⏎")
        assert state.gauges["Ila"][2].startswith("Stress 7")


def test_typed_damage(app, table):
    scales = {"name": "Scales", "effect": "resist", "type": "fire", "percent": 50}
    table.add_in_game(
        "typed-damage", "Kira", side="party", hp=40, ablative=[{"value": 5}], attacks=one_attack("Blade", "2d6", stat=3)
    )
    table.add_in_game(
        "typed-damage", "Wyrm", hp=60, deflection=25, abilities=[scales], attacks=one_attack("Bite", "12")
    )
    with two_rounds(app, table) as fight:
        state = fight.drag("Blade 2d6", "Wyrm", "Kira → Wyrm: needs 8 on the d20, before modifiers", "8⏎8⏎")
        assert state.gauges["Wyrm"][-1] == "HP 54 of 60"
        fight.type("/burning 6@w⏎")
        fight.next_turn()
        state = fight.drag("Bite 12", "Kira", "Wyrm → Kira: needs 11 on the d20, before modifiers", "20⏎")
        assert state.gauges["Kira"][-1] == "HP 33 of 40"
        assert fight.next_turn().gauges["Wyrm"][-1] == "HP 51 of 60"
        assert fight.type("8 fire + 4@w⏎").gauges["Wyrm"][-1] == "HP 45 of 60"
        fight.next_turn()
        state = fight.drag("Bite 12", "Kira", "Wyrm → Kira: needs 11 on the d20, before modifiers", "1⏎")
        assert state.gauges["Kira"][-1] == "HP 33 of 40"
