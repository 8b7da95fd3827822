"""Searches everything in a campaign. Start at `Search.find` in `search.py`.

`documents.py` says what is searched, `indexer.py` keeps the index in step with the campaign, `results.py` and
`snippets.py` describe a match, and `places.py` says where it leads.
"""
