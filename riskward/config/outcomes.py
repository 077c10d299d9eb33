"""What counts as a positive and as a negative result."""

import math
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from itertools import product
from typing import NamedTuple, Self

from pydantic import Field, model_validator

from riskward.config.columns import Cell
from riskward.config.section import Section
from riskward.config.vocabulary import (
    BLANK,
    MISSING,
    NEGATIVE,
    NO,
    POSITIVE,
    UNDECIDED,
    YES,
    normalise_name,
)
from riskward.errors import SettingsError

RULE = re.compile(r"(?P<sign>[<>]=?)? ?(?P<number>[-+]?(\d+\.?\d*|\.\d+))")
# Words such as "=not within limits" are a value, and no window.
WITHIN = re.compile(r"(?P<rule>.*\S)\s+within\s*(?P<length>[-+\d][^<>=]*|)", re.IGNORECASE)
LENGTH = re.compile(r"(?P<count>\d+(\.\d+)?) ?(?P<unit>day|week|month|year)s?")
DAYS_IN = {"day": 1, "week": 7, "month": 365 / 12, "year": 365}
MAX_WITHIN_DAYS = 36_500
OPPOSITE = {">=": "<", ">": "<=", "<=": ">", "<": ">="}
# More distinct values than any coded result has: the column is a measurement.
MAX_VALUES = 30
# A word that is rarer than this among the results is a slip or a remark.
STRAY_SHARE = 0.01
NO_ANSWER = re.compile(
    r"pending|await|progress|reject|cancel|insufficient|presum|suspected|repeat|weak|see "
    r"|not (done|tested|performed|known)|^(qns|tnp|nd)$|ausstehend|folgt|grenzwertig|schwach"
    r"|attend|no.?show|inadequate|unsatisfactory|incomplete|refus|declin|lost|erschienen"
    r"|nicht (durchgef|beurteil|auswert|verwert)|unzureichend|abgelehnt|abgebrochen"
    r"|待|未[查做检测出]$|送检|复查|疑|弱"
)
NO_ANSWER_CODE = re.compile(r"(-?9+|-[1-8])(\.0)?")


class Span(NamedTuple):
    """The numbers that a rule takes, both ends included."""

    lowest: float
    highest: float


def span(rule: str) -> Span | None:
    """Return the numbers that a rule takes, or None for a rule that is a word."""
    if not (match := RULE.fullmatch(normalise_name(rule))):
        return None
    number = float(match["number"])
    return {
        None: Span(number, number),
        ">=": Span(number, math.inf),
        ">": Span(math.nextafter(number, math.inf), math.inf),
        "<=": Span(-math.inf, number),
        "<": Span(-math.inf, math.nextafter(number, -math.inf)),
    }[match["sign"]]


def overlap(one: str, other: str) -> bool:
    """Return whether some value meets both rules."""
    if (a := span(one)) and (b := span(other)):
        return a.lowest <= b.highest and b.lowest <= a.highest
    return normalise_name(one) == normalise_name(other)


def _among(value: str, rules: Iterable[str]) -> bool:
    return any(overlap(value, rule) for rule in rules)


class Window(NamedTuple):
    """An outcome in the future, with its rules as spans of numbers or as words in lower case."""

    days: int
    positive: Sequence[Span | str]
    negative: Sequence[Span | str]


class Outcome(Section):
    """Anything that is neither positive nor negative is no result."""

    positive: tuple[Cell, ...] = Field(min_length=1)
    """Values, or ranges such as ">=7"."""
    negative: tuple[Cell, ...] = Field(min_length=1)
    eligible: str | None = None
    """A SQL condition such as "age >= 18". Other records are not scored."""
    within_days: int | None = Field(default=None, ge=1, le=MAX_WITHIN_DAYS, examples=[730])
    """Ask whether a later value, within this many days, is positive. Today's is then a feature."""

    def window(self, *, of_numbers: bool) -> Window | None:
        """Return the window, if there is one, over a column of numbers or of categories."""

        def stored(rules: Iterable[str]) -> Sequence[Span | str]:
            if not of_numbers:
                return [rule.strip().lower() for rule in rules]
            most = 1e300  # Not every engine can write an infinity.
            return [Span(max(s.lowest, -most), min(s.highest, most)) for s in map(span, rules) if s]

        days = self.within_days
        return Window(days, stored(self.positive), stored(self.negative)) if days else None

    @property
    def is_measured(self) -> bool:
        """Return whether a result is a measurement that is held against a cut."""
        return any((s := span(rule)) and s.lowest < s.highest for rule in self.positive)

    @model_validator(mode="after")
    def _check(self) -> Self:
        for positive, negative in product(self.positive, self.negative):
            if overlap(positive, negative):
                raise ValueError(f'positive "{positive}" and negative "{negative}" overlap')
        return self


class Spec(NamedTuple):
    """An `--outcome`: `COL`, `COL=VALUE`, `COL=A|B` or `COL>=NUMBER`, then `within N days`."""

    column: str
    rule: str
    within_days: int | None = None

    @classmethod
    def parse(cls, text: str, headers: Collection[str] = ()) -> Self:
        """Split the option after the longest header that fits, since one may hold `=` or `>`."""
        text = text.replace("≥", ">=").replace("≤", "<=") if text not in headers else text
        folded = {normalise_name(header) for header in headers}
        within = None
        if normalise_name(text) not in folded and (found := WITHIN.fullmatch(text.strip())):
            text, within = found["rule"], _days(found["length"])
            # Without the headers, it may yet be a column such as "died within 24 hours".
            if headers and not within:
                raise SettingsError(
                    "--outcome needs a window from a day to 100 years long, in days, weeks, months "
                    f"or years, as in '{text} within 730 days'."
                )
        ends = [*(found.start() for found in re.finditer("[<>=]", text)), len(text)]
        end = next((end for end in reversed(ends) if normalise_name(text[:end]) in folded), ends[0])
        return cls(text[:end].strip(), text[end:].strip(), within)

    def outcome(self, values: Mapping[str, int]) -> Outcome:
        """Return the rule in full, given how often the column holds each value."""
        return self._classes(values).model_copy(update={"within_days": self.within_days})

    def _classes(self, values: Mapping[str, int]) -> Outcome:
        if self.rule.startswith(("<", ">")):
            if not (match := RULE.fullmatch(self.rule)):
                raise SettingsError(f"--outcome needs a number, as in '{self.column}>=7'.")
            answers = sorted(filter(is_an_answer, values))
            if answers and not any(
                re.match(r"\D{,8}\d[\d.,]*(?![\d.,:])", each) for each in answers
            ):
                raise SettingsError(self._advice(answers))
            sign, cut = match["sign"], match["number"]
            return Outcome(positive=(sign + cut,), negative=(OPPOSITE[sign] + cut,))
        spellings = {normalise_name(value): value.strip() for value in sorted(values)}
        seen = [value for key, value in spellings.items() if key not in ("", *MISSING, *UNDECIDED)]
        named = [value.strip() for value in self.rule.lstrip("=").split("|") if value.strip()]
        rest = [value for value in seen if not _among(value, named or POSITIVE)]
        for positive, negative in [(POSITIVE, NEGATIVE), (NEGATIVE, POSITIVE)][: 1 + bool(named)]:
            if all(_among(value, positive) for value in named) and _is_yes_no(seen, rest, negative):
                if not named:
                    self._refuse_a_third_answer(values)
                return Outcome(positive=positive, negative=negative)
        negatives = _negatives(named, rest)
        if not named or len(rest) == len(seen) or not 0 < len(negatives) <= MAX_VALUES:
            raise SettingsError(self._advice(seen))
        return Outcome(positive=tuple(named), negative=tuple(negatives))

    def _refuse_a_third_answer(self, values: Mapping[str, int]) -> None:
        """Refuse an answer besides yes and no: it may be a worse stage, which is a result too."""
        is_coded = _among("1", values) and _among("0", values)
        third = sorted(
            value.strip()
            for value, times in values.items()
            if is_an_answer(value) and not _among(value.rstrip("*!"), YES + NO + ("+", "-"))
            if times >= max(3, STRAY_SHARE * sum(values.values()))
            or (is_coded and value.isdigit() and len(value) == 1)
        )
        if not third:
            return
        yes = next((value.strip() for value in sorted(values) if _among(value, POSITIVE)), "1")
        wide, narrow = f"={'|'.join([yes, *third])}", f"={third[-1]}"
        if is_coded and all(map(span, third)):
            wide, narrow = ">=1", f">={third[-1]}"
        raise SettingsError(
            f'"{self.column}" holds {", ".join(third[:8])} besides yes and no, so --outcome needs '
            f"a rule.\nGive '{self.column}{wide}' if each of these is a case, or "
            f"'{self.column}{narrow}' if only {third[-1]} is. If {third[-1]} means that there is "
            f"no result, give '{self.column}={yes}'."
        )

    def _advice(self, seen: list[str]) -> str:
        holds = ", ".join(seen[:8]) + (", ..." if len(seen) > 8 else "") or "no results"
        return (
            f"--outcome '{self.column}{self.rule}' does not split the column into positives and "
            f"negatives: it holds {holds}.\nName the positive values ('{self.column}=A|B') or a "
            f"cut ('{self.column}>=7'), and give a file that has both kinds of result."
        )


def _days(length: str) -> int | None:
    """Return the days in a length such as `2 years`, or None if no window can be that long."""
    found = LENGTH.fullmatch(length.lower())
    days = round(float(found["count"]) * DAYS_IN[found["unit"]]) if found else 0
    return days if 1 <= days <= MAX_WITHIN_DAYS else None


def is_an_answer(value: str) -> bool:
    """Return whether a cell gives a test's answer, and does not just say that there is none."""
    word = normalise_name(value)
    is_void = value in BLANK or word in ("", "-", *MISSING, *UNDECIDED)
    return not (is_void or NO_ANSWER.search(word) or NO_ANSWER_CODE.fullmatch(word))


def _negatives(named: list[str], rest: list[str]) -> list[str]:
    """Return a plain denial of the positive if there is one, or else every other answer."""
    denied = "|".join(re.escape(normalise_name(value)) for value in named)
    denials = [
        v
        for v in rest
        if re.fullmatch(rf"(not?|non|un|未|非)[- ]?({denied})|neg.*", normalise_name(v))
    ]
    answers = [value for value in rest if not NO_ANSWER.search(normalise_name(value))]
    is_a_scale = sum(span(value) is not None for value in answers) > 4
    return denials or [
        value for value in answers if is_a_scale or not NO_ANSWER_CODE.fullmatch(value)
    ]


def _is_yes_no(seen: list[str], rest: list[str], negative: Collection[str]) -> bool:
    """Return whether the column has the usual words, apart from a few remarks or codes."""
    numbers = [value for value in seen if span(value)]
    has_negatives = any(_among(value, negative) for value in rest)
    return not rest or (has_negatives and len(numbers) <= MAX_VALUES // 3)
