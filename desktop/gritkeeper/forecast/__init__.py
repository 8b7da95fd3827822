"""Predicts how a fight will go. A forecast has no rules of its own: it calls the rulesets, as the window does.

`exact.py` gives the odds of the party against one target, `simulation.py` plays many whole fights, and `tuning/`
repeats that with other stats. Each takes a `ForecastRequest`, runs on `engine/`, and is put into words by `report/`.
A simulation's fights are played by `batch/`. `tactics.py` and `attack_choice.py` decide what each combatant does.
Each of the three is a generator that yields None at every point where the worker process may cancel it.
"""
