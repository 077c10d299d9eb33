"""The `[sources.NAME]` and `[targets.NAME]` tables: other databases to read and to write."""

import re
from typing import Annotated, Self
from urllib.parse import unquote

from pydantic import AfterValidator, Field, model_validator

from riskward.config.section import Section

DIALECTS = {
    "postgresql": "postgresql",
    "postgres": "postgresql",
    "mysql": "mysql",
    "mariadb": "mysql",
    "sqlite": "sqlite",
}
"""Each scheme of a URL, with the kind of SQL that its database speaks."""
# One slash is enough, since a URL that has been taken for a path has lost the other.
URL = re.compile(r"([A-Za-z]\w+)(\+\w+)?:/")
PASSWORD_IN_URL = re.compile(r"://[^:/]*:.*@|(password|passwd|pwd)\d?\s*=", re.I | re.DOTALL)


def _check_url(url: str) -> str:
    """Refuse a URL that cannot be used. No message may quote it."""
    scheme = URL.match(url)
    if not scheme or scheme[1] not in DIALECTS or not url.startswith("/", scheme.end()):
        raise ValueError(
            "write it like postgresql://user@host/database, mysql://user@host/database or "
            "sqlite:///file.db. Other databases are not supported"
        )
    if scheme[1] != "sqlite" and PASSWORD_IN_URL.search(unquote(url.replace("%40", ""))):
        raise ValueError(
            "it holds a password. Take that out, and put it in the environment variable "
            "RISKWARD_SOURCE_PASSWORD, or for a target, RISKWARD_TARGET_PASSWORD"
        )
    return url


def _check_table(name: str) -> str:
    if not re.fullmatch(r"[\w$ -]+(\.[\w$ -]+)?", name):
        raise ValueError("write it as NAME or SCHEMA.NAME, without quotes")
    return name


Url = Annotated[str, AfterValidator(_check_url)]
TableName = Annotated[str, AfterValidator(_check_table)]
Variable = Annotated[str, Field(pattern=r"^[A-Z_][A-Z0-9_]*$")]


class SourceSettings(Section):
    """A database from which each night pulls what is new. It is only ever read."""

    url: Url = Field(examples=["postgresql://riskward@db.example.org/lab"])
    table: TableName | None = Field(default=None, examples=["checkups"])
    query: str | None = None
    """One SELECT, in place of table."""
    cursor: str | None = Field(default=None, examples=["updated_at"])
    """A number or time that rises whenever a row is added or changed. Without it, all is read."""
    look_back: int = Field(default=10_000, ge=1)
    """How many of the latest known rows are read again, to find those that committed late."""
    erase_blanks: bool = False
    """Whether a NULL erases an earlier value."""
    password_env: Variable = "RISKWARD_SOURCE_PASSWORD"
    """The environment variable that holds the password."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if bool(self.table) == bool(self.query):
            raise ValueError("give either table or query (for `init`, --table or --query)")
        return self


class TargetSettings(Section):
    """A table in another database that riskward creates, and keeps equal to current_risk."""

    url: Url = Field(examples=["postgresql://riskward@db.example.org/clinic"])
    table: TableName = Field(examples=["risk_tiers"])
    password_env: Variable = "RISKWARD_TARGET_PASSWORD"
    """The environment variable that holds the password."""
