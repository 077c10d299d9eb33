"""Everything that is said to a person, in their language.

The catalogue is every `messages/*.toml`. An entry holds `en` and `zh` side by side, each a
`str.format` template whose fields take Python's own formats and these:

    {n:people}          a count of people, which a report hides when it is small
    {share:rate}        a percentage made from such counts, and hidden with them
    {share:percent}     any other percentage
    {x:number}          three significant digits, or a whole number in full
    {since:date}        a date, or its ISO text
    {period:month}      the month of a date
    {names:list}        a list of names
    {n:file|files}      the form that agrees with the number
    {name:@tier}        the entry `tier.<name>`, which may quote the same facts
    {detail:private}    text that may quote a cell, which a report leaves out
"""

import tomllib
from collections.abc import Mapping, Sequence
from datetime import date
from functools import cache
from importlib.resources import files
from math import floor, log10
from string import Formatter
from typing import Any

from riskward.reports.privacy.small_counts import SMALLEST_SHOWN, Rounded, gives_away, is_small
from riskward.types.alert import Alert

NOT_SHOWN = "–"


@cache
def _files() -> list[str]:
    folder = files("riskward.reports.i18n").joinpath("messages")
    return [file.read_text(encoding="utf-8") for file in folder.iterdir()]


_parsed = cache(tomllib.loads)


@cache
def catalogue(section: str = "") -> dict[str, Mapping[str, str]]:
    """Each entry under its dotted key. For one section, only the files that have it are parsed."""
    entries: dict[str, Mapping[str, str]] = {}

    def collect(path: tuple[str, ...], table: Mapping[str, Any]) -> None:
        if isinstance(table.get("en"), str):
            entries[".".join(path)] = table
        else:
            for name, inner in table.items():
                collect((*path, name), inner)

    for text in _files():
        if f"\n[{section}" in f"\n{text}":
            collect(
                (),
                {name: table for name, table in _parsed(text).items() if name.startswith(section)},
            )
    return entries


def _section_of(key: str) -> dict[str, Mapping[str, str]]:
    return catalogue(key.partition(".")[0])


def percent(share: float) -> str:
    """Whole percents, with a decimal where rounding would hide most of the figure."""
    if 0 < abs(share) < 0.0005:
        return "<0.1%"
    return f"{share:.1%}" if 0 < abs(share) < 0.0995 or 0.995 <= share < 1 else f"{share:.0%}"


def number(value: float) -> str:
    if isinstance(value, Rounded):
        return f"<{SMALLEST_SHOWN}" if is_small(value) else f"≈{value:,}"
    if value == int(value) or abs(value) >= 100:
        return f"{value:,.0f}"
    return f"{value:.{2 - floor(log10(abs(value)))}f}".rstrip("0").rstrip(".")


class Translator:
    """The catalogue in one language. Discreet words are fit to leave the site folder."""

    def __init__(self, language: str, *, discreet: bool = False) -> None:
        self.language = language
        self.discreet = discreet

    def __call__(self, key: str, /, **facts: Any) -> str:
        parts = list(Formatter().parse(_section_of(key)[key][self.language]))
        counts = [facts[name] for _, name, spec, _ in parts if name and spec == "people"]
        blurred = self.discreet and gives_away(count for count in counts if count is not None)
        return "".join(
            text + (self._field(facts, name, spec or "", blurred) if name else "")
            for text, name, spec, _ in parts
        )

    def __contains__(self, key: str) -> bool:
        return key in _section_of(key)

    def sentences(self, *sentences: str) -> str:
        return self("join.sentences").join(filter(None, sentences))

    def phrase(self, english: str) -> str:
        """One of the warehouse's fixed phrases, such as a reason, translated if it can be."""
        return self(f"phrase.{english}") if f"phrase.{english}" in self else english

    def listed(self, names: Sequence[str]) -> str:
        return self("join.list").join(names)

    def date(self, day: date | str, precision: str = "day") -> str:
        day = date.fromisoformat(day) if isinstance(day, str) else day
        month = self("date.months").split()[day.month - 1]
        return self(f"date.{precision}", year=day.year, month=month, day=day.day)

    def alert(self, alert: Alert) -> tuple[str, str]:
        """What happened, and what to do."""
        facts = {"outcome": alert.outcome, "subject": alert.subject, **alert.facts}
        return self(f"alert.{alert.cause}.what", **facts), self(f"alert.{alert.cause}.do", **facts)

    def _field(self, facts: Mapping[str, Any], name: str, spec: str, blurred: bool) -> str:
        value = facts[name]
        if value is None or (spec == "rate" and blurred):
            return NOT_SHOWN
        match spec:
            case "people" if blurred and is_small(value):
                return self("people.few", limit=SMALLEST_SHOWN)
            case "people" if blurred and value:
                return self("people.at_least", count=value - value % SMALLEST_SHOWN)
            case "people" | "number":
                return number(value)
            case "rate" | "percent":
                return percent(value)
            case "date":
                return self.date(value)
            case "month":
                return self.date(value, "month")
            case "list":  # A stored alert may have it as one text.
                return self.listed([value] if isinstance(value, str) else value)
            case "private":
                return self("people.private") if self.discreet else str(value)
            case _ if spec.startswith("@"):
                return self(f"{spec[1:]}.{value}", **facts)
            case _ if "|" in spec:
                return spec.split("|")[value != 1 or blurred]
        return format(value, spec)


def alert_message(alert: Alert, language: str) -> str:
    """The alert in full, for the warehouse and the terminal."""
    words = Translator(language)
    return words.sentences(*words.alert(alert))
