import json
import subprocess
import sys
from typing import get_args

import pytest

from riskward.config.model import MethodName

TOY = """
import sys

from riskward.config.methods import METHODS, MethodSpec

METHODS["toy"] = MethodSpec("__main__:fit")


def fit(sample, settings):
    from riskward.models.learners.naive_bayes import BayesFits
    from riskward.models.methods.base import single

    return single(BayesFits.on_all(sample.columns([0]), var_smoothing=0.1).mean())


from click.testing import CliRunner

from riskward.cli import main


def run(*arguments):
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.output


assert "toy" in run("study", "--help").replace(",", " ").split()
from riskward.config.model import ModelSettings

assert ModelSettings(method="toy").method == "toy"
assert not {"numpy", "sklearn"} & set(sys.modules)

site, file = sys.argv[1:]
run("init", site, "--from", file, "--outcome", "infected", "--model", "toy")
run("--site", site, "run")
options = ["--methods", "toy,prediction-risk+toy", "--split", "holdout", "--jobs", "1"]
print(run("study", file, "--outcome", "infected", *options, "--format", "json"))
"""


@pytest.mark.trial
def test_one_entry_in_the_registry_serves_the_help_a_night_and_a_study(site, checkups):
    command = [sys.executable, "-c", TOY, site.root, site.file(checkups(200))]
    found = json.loads(subprocess.check_output(command, text=True))
    assert [method["name"] for method in found["methods"]] == ["toy", "prediction-risk+toy"]
    assert site.column("select method from models") == ["toy"]


def test_the_settings_file_names_every_method_that_a_night_can_serve(site, checkups):
    site.init(checkups(60))
    lines = (site.root / "riskward.toml").read_text().splitlines()
    comment = lines[lines.index('# method = "blend"') - 1]
    assert all(name in comment for name in get_args(MethodName))
