"""The Forecast screen's page for one attack on one target. Start at `page.py`."""
