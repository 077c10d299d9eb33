"""The docs' examples run, and the docs keep up with the commands, settings and views."""

import re
import shlex
import tomllib
from pathlib import Path

import pytest

from riskward.cli import COMMANDS
from riskward.config.settings import Settings, check_settings

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
MANUAL = "\n".join(page.read_text(encoding="utf-8") for page in PAGES)


def examples(page):
    pattern = r"^```(console|python|sql|toml)\n(.*?)^```"
    return re.findall(pattern, page.read_text(encoding="utf-8"), re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize("page", list(filter(examples, PAGES)), ids=lambda page: page.name)
def test_the_examples_run_in_the_demo_site(page, demo, command, monkeypatch):
    monkeypatch.chdir(demo.root)
    names = {}
    for language, text in examples(page):
        if language == "sql":
            demo.rows(text)
        elif language == "python":
            exec(text, names)
        elif language == "toml":
            outcomes = {"h_pylori": {"positive": ["1"], "negative": ["0"]}}
            check_settings({"outcomes": outcomes} | tomllib.loads(text), page.name)
        else:
            for line in re.findall(r"^\$ riskward (.*)", text.replace("\\\n", " "), re.MULTILINE):
                words, _, file = line.partition(" > ")
                printed = command(*shlex.split(words, comments=True))
                if file:
                    Path(file).write_text(printed, encoding="utf-8")


def test_the_manual_names_every_command_setting_and_view(demo_built):
    views = demo_built[0].column(
        "select table_name from information_schema.tables where table_schema = 'main'"
    )
    names = [*(f"riskward {name}" for name in COMMANDS), *Settings.model_fields]
    names += [view.removeprefix("recent_").removesuffix("h_pylori") for view in views]
    assert [name for name in names if name not in MANUAL] == []


def test_links_between_pages_lead_somewhere():
    for page in PAGES:
        for target in re.findall(r"\]\((?!http)([^)#]+)", page.read_text(encoding="utf-8")):
            assert (page.parent / target).exists(), f"{page.name} links to {target}"
