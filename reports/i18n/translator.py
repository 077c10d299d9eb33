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

import re
import tomllib
from collections.abc import Mapping, Sequence
from copy import copy
from datetime import date
from functools import cache
from importlib.resources import files
from math import floor, log10
from string import Formatter
from typing import Any

from riskward.reports.privacy.small_counts import SMALLEST_SHOWN, Rounded, gives_away, is_small
from riskward.types.alert import Alert

NOT_SHOWN = "–"
COLUMN_FACTS = re.compile("subject|(outcome|feature|column)s?|others|names")
"""The facts that name columns, which a report calls by their labels."""
CHINESE = "[\u3000-\u9fff\uff00-\uffef]"
STRAY_SPACE = re.compile(f"(?<={CHINESE}) (?={CHINESE})")
"""Chinese sets a Latin name apart with spaces, and a Chinese one without."""


@cache
def catalogue() -> dict[str, Mapping[str, str]]:
    """Return every entry of the message files, under its dotted key."""
    entries: dict[str, Mapping[str, str]] = {}

    def collect(path: tuple[str, ...], table: Mapping[str, Any]) -> None:
        if isinstance(table.get("en"), str):
            entries[".".join(path)] = table
        else:
            for name, inner in table.items():
                collect((*path, name), inner)

    for file in files("riskward.reports.i18n").joinpath("messages").iterdir():
        collect((), tomllib.loads(file.read_text(encoding="utf-8")))
    return entries


def percent(share: float) -> str:
    """Format a share in whole percents, with a decimal where rounding would hide most of it."""
    if 0 < abs(share) < 0.0005:
        return "<0.1%"
    return f"{share:.1%}" if 0 < abs(share) < 0.0995 or 0.995 <= share < 1 else f"{share:.0%}"


def number(value: float) -> str:
    """Format a number to three significant digits, or a whole number in full."""
    if isinstance(value, Rounded):
        return f"<{SMALLEST_SHOWN}" if is_small(value) else f"≈{value:,}"
    if value == int(value) or abs(value) >= 100:
        return f"{value:,.0f}"
    return f"{value:.{2 - floor(log10(abs(value)))}f}".rstrip("0").rstrip(".")


class Translator:
    """The catalogue in one language.

    With `suppress_small_counts`, it also hides private text, so its words may leave the site.
    """

    def __init__(
        self,
        language: str,
        *,
        suppress_small_counts: bool = False,
        labels: Mapping[str, str] | None = None,
        units: Mapping[str, str] | None = None,
    ) -> None:
        self.language = language
        self.suppress_small_counts = suppress_small_counts
        self.labels, self.units = labels or {}, units or {}
        self.prefix = ""

    def __call__(self, key: str, /, **facts: Any) -> str:
        """Return an entry with these facts filled in."""
        entry = catalogue().get(self.prefix + key) or catalogue()[key]
        parts = list(Formatter().parse(entry[self.language]))
        counts = [facts[name] for _, name, spec, _ in parts if name and spec == "people"]
        is_masked = self.suppress_small_counts and gives_away(
            count for count in counts if count is not None
        )
        said = ""
        for text, name, spec, _ in parts:
            value = self._field(facts, name, spec or "", is_masked) if name else ""
            # A column's own name keeps its case, and so does a label such as eGFR.
            is_label = value not in self.labels and value in self.labels.values()
            if (spec == "people" or is_label) and not said + text and value[:2].islower():
                value = value[0].upper() + value[1:]
            before, after = said[-1:], value[:1]
            if text.strip():  # A bare space is all that keeps two values apart.
                text = STRAY_SPACE.sub("", before + text + after)[
                    len(before) : -1 if after else None
                ]
            said += text + value
        return said

    def __contains__(self, key: str) -> bool:
        return key in catalogue()

    def name(self, column: str) -> str:
        """Return what people call a column."""
        return self.labels.get(column, column)

    def unit(self, column: str | None) -> str:
        """Return a column's unit, or nothing."""
        return self.units.get(column or "", "")

    def preferring(self, table: str) -> "Translator":
        """Return a translator that takes an entry from under this table, if it is there too."""
        other = copy(self)
        other.prefix = f"{table}."
        return other

    def unlabelled(self) -> "Translator":
        """Return a translator that names columns as the settings do, for a step that edits them."""
        other = copy(self)
        other.labels = {}
        return other

    def sentences(self, *sentences: str) -> str:
        """Join sentences as the language does, leaving out the empty ones."""
        return self("join.sentences").join(filter(None, sentences))

    def phrase(self, english: str) -> str:
        """Translate one of the warehouse's fixed phrases, such as a reason, if it has an entry."""
        return self(f"phrase.{english}") if f"phrase.{english}" in self else english

    def level(self, level: str) -> str:
        """Return a level as it is, unless it stands for the rare or the missing ones."""
        return self.phrase(level) if level in ("(missing)", "(other)") else level

    def listed(self, names: Sequence[str]) -> str:
        """Join names into a list as the language does."""
        return self("join.list").join(names)

    def date(self, day: date | str, precision: str = "day") -> str:
        """Format a date to the day or to the month."""
        day = date.fromisoformat(day) if isinstance(day, str) else day
        month = self("date.months").split()[day.month - 1]
        return self(f"date.{precision}", year=day.year, month=month, day=day.day)

    def alert(self, alert: Alert) -> tuple[str, str]:
        """Return what an alert says happened, and what it says to do."""
        facts = {"outcome": alert.outcome, "subject": alert.subject, **alert.facts}
        what, do = (self(f"alert.{alert.cause}.{part}", **facts) for part in ("what", "do"))
        return self("branch.alert", branch=alert.branch, what=what) if alert.branch else what, do

    def _field(self, facts: Mapping[str, Any], name: str, spec: str, is_masked: bool) -> str:
        value = facts[name]
        if value is None or (spec == "rate" and is_masked):
            return NOT_SHOWN
        if COLUMN_FACTS.fullmatch(name) and isinstance(value, str | list | tuple):
            value = self.name(value) if isinstance(value, str) else list(map(self.name, value))
        match spec:
            case "people" if is_masked and is_small(value):
                return self("people.few", limit=SMALLEST_SHOWN)
            case "people" if is_masked and value:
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
                return self("people.private") if self.suppress_small_counts else str(value)
            case _ if spec.startswith("@"):
                return self(f"{spec[1:]}.{value}", **facts)
            case _ if "|" in spec:
                return spec.split("|")[value != 1 or is_masked]
        return format(value, spec)


def alert_message(alert: Alert, language: str, *, in_future: bool = False) -> str:
    """Return an alert in full, for the warehouse and the terminal."""
    words = Translator(language).preferring("future") if in_future else Translator(language)
    return words.sentences(*words.alert(alert))
