"""The manual's examples run and print what it shows, and it keeps up with the product."""

import os
import re
import shlex
import socket
import subprocess
import sys
import tomllib
from contextlib import ExitStack
from pathlib import Path
from queue import Queue
from threading import Thread

import pytest

from riskward.cli import main
from riskward.config.settings import Settings, check_settings, section_in
from riskward.types.alert_kinds import KINDS

ROOT = Path(__file__).parents[1]
TUTORIAL = ROOT / "docs" / "tutorial.md"
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]
REFERENCE = [page for page in PAGES if page.name not in ("tutorial.md", "code.md")]
BLOCK = re.compile(r"^```(\w+)\n(.*?)^```", re.MULTILINE | re.DOTALL)


def read(page):
    return page.read_text(encoding="utf-8")


def examples(page):
    """Return the blocks that can be run. An `sh` block needs something that a test lacks."""
    blocks = BLOCK.findall(read(page))
    return [block for block in blocks if block[0] in ("console", "python", "sql", "toml")]


def commands_in(console):
    """Return each command of a console block, with the output that is shown under it."""
    return [part.split("\n", 1) for part in re.split(r"^\$ ", console, flags=re.MULTILINE)[1:]]


def is_shown(printed, shown):
    """Return whether a page shows this output. Dates and spacing may differ; `...` is any text."""

    def plain(text):
        return " ".join(re.sub(r"\d{4}-\d\d-\d\d", "DATE", text).split())

    pattern = ".*".join(re.escape(part.strip()) for part in plain(shown).split("..."))
    return re.fullmatch(pattern, plain(printed)) is not None


def assert_shown(printed, shown):
    assert is_shown(printed, shown), f"The page shows:\n{shown}\nThe output is:\n{printed}"


def test_shown_output_may_differ_only_in_dates_spacing_and_what_is_left_out():
    printed = "Night of 2030-05-06: 2 files loaded.\nReport: /srv/latest.html\n"
    assert is_shown(printed, "Night of 2027-01-02:\n2 files loaded. Report: .../latest.html")
    assert not is_shown(printed, "Night of 2027-01-02: 3 files loaded. ...")
    assert not is_shown(printed, "Night of 2027-01-02: 2 files loaded.")


@pytest.mark.parametrize("page", list(filter(examples, REFERENCE)), ids=lambda page: page.name)
def test_the_examples_run_in_the_demo_site(page, demo, command, monkeypatch, capsys):
    monkeypatch.chdir(demo.root)
    names = {}
    for language, text in examples(page):
        if language == "sql":
            for query in filter(str.strip, text.split(";\n")):
                assert demo.rows(query), f"No rows from:\n{query}"
        elif language == "python":
            exec(text, names)
            shown = "\n".join(re.findall(r"^# Prints: (.*)", text, re.MULTILINE))
            assert_shown(capsys.readouterr().out, shown)
        elif language == "toml":
            outcomes = {"h_pylori": {"positive": ["1"], "negative": ["0"]}}
            check_settings({"outcomes": outcomes} | tomllib.loads(text), page.name)
        else:
            for line, shown in commands_in(text):
                words, _, file = line.removeprefix("riskward ").partition(" > ")
                printed = command(*shlex.split(words, comments=True))
                assert printed.strip(), f"No output from: {line}"
                if file:
                    Path(file).write_text(printed, encoding="utf-8")
                elif shown:
                    assert_shown(printed, shown)


def start_mail_server(folder, stack):
    """Start the tutorial's server, and return a function that waits for its next line."""
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "encoding": "utf-8"}
    server = subprocess.Popen([sys.executable, "-X", "utf8", "mail_server.py"], cwd=folder, **pipes)
    stack.enter_context(server)
    stack.callback(server.kill)
    lines = Queue()
    Thread(target=lambda: [lines.put(line) for line in server.stdout], daemon=True).start()
    assert lines.get(timeout=60).startswith("Waiting for mail.")
    return lambda: lines.get(timeout=60)


@pytest.mark.trial
def test_the_tutorial_works_from_top_to_bottom(command, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PATH", str(Path(sys.executable).parent), prepend=os.pathsep)
    monkeypatch.delenv("RISKWARD_SMTP_PASSWORD", raising=False)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        free_port = str(probe.getsockname()[1])
    settings = tmp_path / "clinic" / "riskward.toml"
    install, *steps = BLOCK.findall(read(TUTORIAL).replace("8025", free_port))
    assert "pip install" in install[1]

    with ExitStack() as stack:
        for language, text in steps:
            if language == "python":
                (tmp_path / text.split()[1]).write_text(text, encoding="utf-8")
            elif language == "sh":
                assert text.endswith("python mail_server.py\n")
                next_mail = start_mail_server(tmp_path, stack)
            elif language == "text":
                assert_shown(next_mail(), text)
            elif language == "toml":
                settings.write_text(read(settings) + text, encoding="utf-8")
            elif language == "diff":
                old, new = (line[1:] for line in text.splitlines())
                assert old in read(settings)
                settings.write_text(read(settings).replace(old, new), encoding="utf-8")
            else:
                for line, shown in commands_in(text):
                    assert_shown(type_in(line, command), shown)
    assert (tmp_path / "clinic" / "worklists" / "infected.csv").exists()
    assert b"Content-Disposition: attachment" in (tmp_path / "received.eml").read_bytes()


def type_in(line, command):
    """Run a line of the tutorial, and return what it printed."""
    program, *words = shlex.split(line)
    if program == "cd":
        os.chdir(*words)
        return ""
    if program == "riskward":
        return command(*words)
    return subprocess.check_output([program, *words], text=True)


def command_names(group=main, prefix="riskward"):
    for name in group.list_commands(None):
        command = group.get_command(None, name)
        yield f"{prefix} {name}"
        if hasattr(command, "list_commands"):
            yield from command_names(command, f"{prefix} {name}")


def setting_names(section=Settings):
    for name, field in section.model_fields.items():
        yield name
        if inner := section_in(field.annotation):
            yield from setting_names(inner)


def test_the_manual_names_every_command_setting_and_view(demo_built):
    manual = "\n".join(map(read, REFERENCE))
    views = demo_built[0].column(
        "select table_name from information_schema.tables where table_schema = 'main'"
    )
    views = [view.removeprefix("recent_").replace("h_pylori", "<outcome>") for view in views]
    missing = [name for name in command_names() if f"`{name}" not in read(ROOT / "docs/site.md")]
    missing += [view for view in views if f"`{view}`" not in manual]
    # A setting counts only where it is written as one, since many are ordinary words too.
    missing += [
        name
        for name in setting_names()
        if not re.search(rf"`{name}`|\[{name}[\].]|(^|[`{{,] ?){name} = ", manual, re.MULTILINE)
    ]
    assert missing == []


def test_one_table_has_every_kind_of_alert():
    table = read(ROOT / "docs" / "alerts.md").partition("\n| `kind` |")[2].partition("\n\n")[0]
    assert set(re.findall(r"^\| `(\w+)` \|", table, re.MULTILINE)) == set(KINDS)


def anchors(page):
    headings = re.findall(r"^#+ (.*)", BLOCK.sub("", read(page)), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_somewhere():
    broken = []
    for page in [*PAGES, ROOT / "CHANGELOG.md"]:
        for file, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", read(page)):
            target = page.parent / file if file else page
            if not target.exists() or (anchor and anchor not in anchors(target)):
                broken.append(f"{page.name} links to {file}#{anchor}")
    assert broken == []


def test_the_readme_lists_every_page():
    assert [page.name for page in PAGES[1:] if f"](docs/{page.name})" not in read(PAGES[0])] == []
