"""Upgrades of the file format. They use plain SQL and plain JSON, since the models describe only the latest format."""
