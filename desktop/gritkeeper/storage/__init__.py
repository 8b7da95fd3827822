"""The campaign's SQLite file. Start at `campaign_file.py`. Importing `errors`, `paths` or `rows` loads no SQLModel."""
