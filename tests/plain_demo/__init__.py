"""A demo campaign whose fights and statblocks never change, so that tests may rely on their names and numbers."""

from pathlib import Path

from gritkeeper.scenario.demo import demo_campaign

FOLDER = Path(__file__).parent


def plain_demo():
    return demo_campaign(FOLDER)
