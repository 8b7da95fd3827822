"""The SQLite file. Start at `campaign_file.py`. Importing `errors`, `paths` or `values` loads no SQLModel."""
