"""An open campaign, through which every change goes. It has no Qt. Start at `Encounter.execute`.

Each row imports only those below it:

    files/         creating, opening and checking files; taking, thinning and restoring backups
    players/       what the players are shown, and what is hidden from them
    campaign.py    `Campaign`, which owns the open encounter and the party; beside it, `Snapshot` of a past fight
    careers/       what each statblock has done in all its fights, and how its gauges have moved
    journal/       game nights, and the chapters and the order of the encounters
    own_games/     adding, changing and removing the games that the campaign defines, and what a change does
    encounter.py   `Encounter`, which changes a fight and saves each step
    corrections/   replaying a log after a past entry has been changed
    write_back/    what a fight writes back to the party and the bestiary
    scene.py       `Scene`, and beside it `Party` and `BaseEncounter`, which only reads a fight
    base_campaign.py, history.py, bestiary/, games/, log/   what all scenes share
"""
