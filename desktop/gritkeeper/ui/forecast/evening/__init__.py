"""The Forecast screen's page for several encounters in a row."""
