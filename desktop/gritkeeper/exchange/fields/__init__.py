"""Reads labelled fields, such as `AC: 15`, whether they are a table's cells, a record's keys or parts of a line."""
