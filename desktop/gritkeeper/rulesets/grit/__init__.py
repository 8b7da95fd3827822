"""Grit: damage fills a creature's Grit meter, meets damage reduction (DR) that erodes, and then comes off HITS.
A player has no meter, and rolls a defence instead.

To add a stat:
1. In `models.py`, give `Stats` a field with a default and a `FormField`. The statblock's form then asks for it.
   A spreadsheet's column with its label fills it too, unless exchange/parsing/columns.py already knows that heading.
2. Read it with `target.effective("name")` where its rule runs: `damage.py` for a hit, and `upkeep.py` for the start
   of a turn or for healing. `Grit.own_resolve` leads to both. The words of their receipts are in `steps.py`.
3. Show it in `display.py`: `extra_stats` is for the inspector and the encounter sheet, and `statblock_sections` for a
   printed statblock. If it changes how much of a hit gets through, update `next_hit_hint` too.
4. If a fight uses it up, give `Pools` a field too, and handle that field in the methods of `ruleset.py`.
5. Stats and pools are stored, so follow "Changing the format" in desktop/README.md.
6. Add it to `manual.md` and `bestiary.json` in resources/rulesets/grit, and to `STATS` in tests/strategies.py.
"""
