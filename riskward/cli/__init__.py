"""The command line: thin calls of `riskward.Site`."""

from importlib import import_module
from typing import Any, cast

import click

from riskward import __version__
from riskward.cli.options import SITE
from riskward.errors import RiskwardError

# Each command, in the order of `--help`, with the module of `riskward.cli` that defines it.
COMMANDS = {
    "demo": "demo",
    "init": "init",
    "ingest": "loads",
    "pull": "databases",
    "push": "databases",
    "run": "night",
    "schedule": "night",
    "status": "night",
    "report": "night",
    "sql": "query",
    "study": "study",
    "validate": "validate",
    "explain": "query",
    "mark": "mark",
    "loads": "loads",
    "models": "models",
    "alerts": "alerts",
    "replay": "replay",
    "score": "score",
    "export": "score",
    "forget": "forget",
    "backup": "backup",
    "restore": "backup",
}


class Commands(click.Group):
    """A group that imports a command only when it is used, and prints errors plainly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        """Return the commands in the order of `--help`."""
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        """Import and return a command, or None if there is no such."""
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"riskward.cli.{COMMANDS[cmd_name]}")
        return cast(click.Command, getattr(module, cmd_name))

    def invoke(self, ctx: click.Context) -> Any:
        """Run a command, and exit with the status of any error that a user can put right."""
        try:
            return super().invoke(ctx)
        except RiskwardError as error:
            click.echo(error, err=True)
            ctx.exit(error.exit_status)
        except PermissionError as error:
            click.echo(f"{error}. Run this as the user who owns the site.", err=True)
            ctx.exit(1)


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@SITE
@click.version_option(__version__, prog_name="riskward")
def main() -> None:
    """Nightly calibrated risk tiers for checkup records. Start with `riskward demo`."""
