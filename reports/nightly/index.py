"""The way through the nights: an index of the dated pages, made from the pages themselves."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date
from html import unescape
from pathlib import Path

from riskward.reports.i18n.translator import Translator
from riskward.reports.rendering import render

INDEX = "index.html"
OPENING = re.compile(
    r'class="badge (ok|watch|action|failed)".*?<h1(?: data-use="(use|caution|stop)")?>(.*?)</h1>',
    re.DOTALL,
)
REASON = re.compile(r'<p class="lede">(.*?)</p>')
OPENING_BYTES = 24_000
"""A page's status and headline follow its style sheet."""


@dataclass(frozen=True)
class Entry:
    """One dated page."""

    file: str
    night: date
    status: str
    use: str
    headline: str
    reasons: tuple[str, ...] = ()


def read_entries(pages: Iterable[tuple[date, Path]]) -> Iterator[Entry]:
    """Yield the pages' entries, newest first. A file that is no readable report has none."""
    for night, path in sorted(pages, reverse=True):
        with suppress(OSError), path.open("rb") as page:
            if found := OPENING.search(text := page.read(OPENING_BYTES).decode(errors="replace")):
                reasons = tuple(map(unescape, REASON.findall(text)))
                # A page of 0.2.0 names no verdict. Its headline tells whether it forbade the list.
                use = found[2] or ("stop" if re.match("Do not|请勿", found[3]) else "caution")
                yield Entry(path.name, night, found[1], use, unescape(found[3]), reasons)


def index_page(entries: list[Entry], site: str, say: Translator) -> str:
    """Return the index of these pages."""
    return render("index.html.j2", say, entries=entries, site=site)
