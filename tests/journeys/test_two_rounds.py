"""Two rounds of each game, by mouse and keys."""

from contextlib import contextmanager


class Fight:
    def __init__(self, app):
        self.app = app

    def keys(self, text):
        """Typed, with ⏎ for Enter. It must end in one step of the fight."""
        done = self.app.shows(bool)["done"]
        for at, run in enumerate(text.split("⏎")):
            if at:
                self.app.xdotool("key Return")
            self.app.type(run)
        return self.app.shows(lambda seen: seen["done"] == done + 1)

    def drag(self, chip, target, asks="", then=""):
        done = self.app.shows(lambda seen: chip in seen["places"])["done"]
        self.app.carry(chip, target)
        self.app.shows(lambda seen: f"→ {target}" in seen["receipt"])
        self.app.xdotool("mouseup 1")
        if not asks:
            return self.app.shows(lambda seen: seen["done"] == done + 1)
        self.app.shows(lambda seen: seen["prompt"] == asks)
        return self.keys(then)


@contextmanager
def two_rounds(app, table):
    """Of two combatants; the last turn is ended here."""
    table.begin()
    first = table.active
    table.campaign.close()
    with app.started(table.campaign.path):
        yield (fight := Fight(app))
        assert fight.keys("n")["turn"] == [3, first]


def attack(name, damage, **more):
    return [{"name": name, "damage": damage, **more}]


def test_grit(app, table):
    table.add("Vex", side="party", hits=9, dr=2, attacks=attack("Rifle", "2d6"))
    table.add("Queen", hits=20, grit=6, dr=3, attacks=attack("Scythe", "5", tl=3))
    with two_rounds(app, table) as fight:
        fight.drag("Rifle 2d6", "Queen", "Vex rolls Rifle: 2d6", "11⏎")
        fight.keys("n")
        seen = fight.drag("Scythe 5", "Vex", "Vex: roll AF against TL 3", "2")
        assert seen["rows"]["Vex"] == ["DR 1 of 2", "HITS 6 of 9"]
        fight.keys("n")
        assert fight.keys("9@q⏎")["rows"]["Queen"] == ["Grit 6 of 6, broken", "DR 1 of 3", "HITS 17 of 20"]
        fight.keys("n")
        assert fight.drag("Scythe 5", "Vex", "Vex: roll AF against TL 3", "4")["rows"]["Vex"][1] == "HITS 1 of 9"


def test_armor_thresholds(app, table):
    table.add_in_game(
        "armor-thresholds",
        "Sefa",
        side="party",
        hp=4,
        evasion=8,
        light=2,
        heavy=5,
        attacks=attack("Bow", "1d6", aspect="2d8"),
    )
    table.add_in_game(
        "armor-thresholds",
        "Troll",
        evasion=6,
        light=4,
        heavy=7,
        vulnerable=["fire"],
        attacks=attack("Log", "5", aspect="9"),
    )
    with two_rounds(app, table) as fight:
        assert fight.drag("Bow 2d8+1d6", "Troll", "Sefa rolls Bow: 2d8+1d6", "12⏎")["rows"]["Troll"][2] == "HP 4 of 5"
        fight.keys("n")
        fight.drag("Log 9+5", "Sefa")
        fight.keys("n")
        assert fight.keys("r14 fire@t⏎")["rows"]["Troll"][2] == "HP 1 of 5"
        fight.keys("n")
        seen = fight.drag("Log 9+5", "Sefa")
        assert (seen["rows"]["Sefa"][2], seen["offered"]) == ("HP 0 of 4", "Record a check")


def test_armor_points(app, table):
    table.add_in_game("armor-points", "Pell", side="party", hp=16, ac=13, ap=8, attacks=attack("Bolt", "1d8", to_hit=5))
    table.add_in_game("armor-points", "Drake", hp=30, ac=15, dr=2, attacks=attack("Breath", "12", save="DEX", dc=13))
    with two_rounds(app, table) as fight:
        assert (
            fight.drag("Bolt 1d8", "Drake", "Pell → Drake: roll against AC 15", "17⏎7⏎")["rows"]["Drake"][-1]
            == "HP 25 of 30"
        )
        fight.keys("n")
        assert fight.drag("Breath 12", "Pell", "Pell: DEX save", "14⏎⏎")["rows"]["Pell"][1:] == [
            "AP 2 of 8",
            "HP 16 of 16",
        ]
        fight.keys("n")
        assert (
            fight.drag("Bolt 1d8", "Drake", "Pell → Drake: roll against AC 15", "9⏎")["rows"]["Drake"][-1]
            == "HP 25 of 30"
        )
        fight.keys("n")
        assert fight.keys("9@p⏎1⏎")["rows"]["Pell"][1:] == ["AP 1 of 8", "HP 8 of 16"]


def test_stress_and_wounds(app, table):
    table.add_in_game(
        "stress-wounds",
        "Ila",
        side="party",
        vitality=3,
        might=3,
        strain=4,
        attacks=attack("Maul", "4", on_success="Slowed"),
    )
    table.add_in_game("stress-wounds", "Brute", vitality=4, dr=1, defense_tn=2, attacks=attack("Club", "10", tn=3))
    with two_rounds(app, table) as fight:
        seen = fight.drag("Maul 4", "Brute", "Ila → Brute: roll against TN 2", "3⏎")
        assert (seen["rows"]["Brute"][2][:9], seen["chips"]["Brute"]) == ("Stress 16", ["Slowed · 1 turn"])
        fight.keys("n")
        seen = fight.drag("Club 10", "Ila", "Ila: defend against TN 3", "40⏎")
        assert (seen["rows"]["Ila"][-1], seen["chips"]["Ila"]) == ("Wounds 1 of 4", ["Prone"])
        assert fight.keys("n")["chips"]["Brute"] == []
        fight.drag("Maul 4", "Brute", "Ila → Brute: roll against TN 2", "1⏎")
        fight.keys("n")
        assert fight.drag("Club 10", "Ila", "Ila: defend against TN 3", "⏎2⏎")["rows"]["Ila"][2][:8] == "Stress 7"


def test_typed_damage(app, table):
    scales = {"name": "Scales", "effect": "resist", "type": "fire", "percent": 50}
    table.add_in_game(
        "typed-damage", "Kira", side="party", hp=40, ablative=[{"value": 5}], attacks=attack("Blade", "2d6", stat=3)
    )
    table.add_in_game("typed-damage", "Wyrm", hp=60, deflection=25, abilities=[scales], attacks=attack("Bite", "12"))
    with two_rounds(app, table) as fight:
        assert (
            fight.drag("Blade 2d6", "Wyrm", "Kira → Wyrm: needs 8 on the d20, before modifiers", "8⏎8⏎")["rows"][
                "Wyrm"
            ][-1]
            == "HP 54 of 60"
        )
        fight.keys("/burning 6@w⏎")
        fight.keys("n")
        assert (
            fight.drag("Bite 12", "Kira", "Wyrm → Kira: needs 11 on the d20, before modifiers", "20⏎")["rows"]["Kira"][
                -1
            ]
            == "HP 33 of 40"
        )
        assert fight.keys("n")["rows"]["Wyrm"][-1] == "HP 51 of 60"
        assert fight.keys("8 fire + 4@w⏎")["rows"]["Wyrm"][-1] == "HP 45 of 60"
        fight.keys("n")
        assert (
            fight.drag("Bite 12", "Kira", "Wyrm → Kira: needs 11 on the d20, before modifiers", "1⏎")["rows"]["Kira"][
                -1
            ]
            == "HP 33 of 40"
        )
