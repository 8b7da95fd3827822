import json

import pytest

from gritkeeper.cli.main import main


@pytest.fixture
def play(tmp_path, capsys):
    """Play a scenario, and return the result of each step. With `status`, return standard error instead."""

    def run(combatants, *steps, status=0, **other_fields):
        path = tmp_path / "fight.json"
        path.write_text(json.dumps({"combatants": combatants, "steps": steps, **other_fields}))
        found = main(["resolve", str(path), "--json"])
        out, err = capsys.readouterr()
        assert found == status, err
        if status:
            return err
        results = json.loads(out)
        for step, result in zip(steps, results, strict=True):
            assert result["refused"] == step.get("expect", {}).get("refused", False), (step, result["receipt"])
        return results

    return run
