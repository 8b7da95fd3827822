"""The full-text index (`index.py`), the words that go into it (`terms.py`), and the queries that feed it."""
