"""Fuzzes a reader, after `pip install atheris`: PYTHONPATH=desktop python -m tests.fuzz TARGET [libFuzzer flags]

TARGET is a key of `targets.TARGETS`. Try `rows -max_total_time=60`. Name a folder to keep the corpus in it, or the
file that a crash left to run that again.
"""

import random
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import atheris

with atheris.instrument_imports(include=["gritkeeper"]):
    from tests.fuzz.targets import TARGETS


def main(name="", *flags):
    if name not in TARGETS:
        sys.exit(f"Name a target: {', '.join(TARGETS)}.")
    target = TARGETS[name]

    def mutate(data, max_size, seed):
        mutated = target.mutate(data, random.Random(seed))
        return mutated if len(mutated) <= max_size else data[:max_size]

    with TemporaryDirectory() as seeds, TemporaryDirectory() as scratch:
        for number, seed in enumerate(target.seeds(Path(scratch))):
            Path(seeds, str(number)).write_bytes(seed)
        corpus = [] if any(Path(flag).is_file() for flag in flags) else [seeds]
        arguments = [sys.argv[0], "-timeout=5", "-max_len=60000", *flags, *corpus]
        atheris.Setup(arguments, target.make_check(Path(scratch)), custom_mutator=mutate)
        atheris.Fuzz()


if __name__ == "__main__":
    main(*sys.argv[1:])
