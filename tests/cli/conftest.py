from subprocess import CompletedProcess

import pytest

from gritkeeper.cli.main import main
from gritkeeper.dice.rolling import DEFAULT_RNG


@pytest.fixture
def run_in_process(capsys):
    """Run the `gritkeeper` command without the cost of a new process, and return what `subprocess.run` would."""

    def run(*arguments):
        try:
            status = main(list(map(str, arguments)))
        except SystemExit as error:  # from argparse
            status = error.code
        output = capsys.readouterr()
        return CompletedProcess(arguments, status, output.out, output.err)

    dice_state = DEFAULT_RNG.getstate()  # `forecast` seeds the dice that the whole process shares
    yield run
    DEFAULT_RNG.setstate(dice_state)
