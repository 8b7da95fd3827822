"""The campaign by game night (`nights.py`), and its encounters by chapter (`encounter_list.py`)."""
