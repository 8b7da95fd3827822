"""A statblock's career: what it did in each fight, and how its gauges moved. It is worked out from the logs.

Start at `Careers.read` in `career.py`. The window calls a career a record, which in the code is a stored value.
"""
