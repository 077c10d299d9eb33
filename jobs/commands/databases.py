"""`pull` and `push`, which do now what a night would, and the sources that `init` is given."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING

from riskward.config import headers
from riskward.config.databases import URL
from riskward.config.settings import check_settings, did_you_mean
from riskward.config.vocabulary import normalise_name
from riskward.errors import RefusedError, RiskwardError, SettingsError
from riskward.jobs.runtime.open_site import OpenSite
from riskward.jobs.steps.load import watch_input
from riskward.jobs.steps.publish import publish
from riskward.jobs.steps.pull import pull_sources
from riskward.jobs.steps.push import push_targets
from riskward.types.load import ColumnOptions, LoadSummary
from riskward.warehouse.db.file_names import with_file_names
from riskward.warehouse.queries import published
from riskward.warehouse.readers.landing import Source

if TYPE_CHECKING:
    from riskward.warehouse.remote.source import DatabaseSource


def pull(site: OpenSite, again: Sequence[str], today: date) -> list[LoadSummary]:
    """Pull from every source, publish the records, and return the new loads."""
    if not (sources := site.settings.sources):
        raise SettingsError("This site has no source. Add a [sources.NAME] to riskward.toml.")
    if unknown := [name for name in again if name not in sources]:
        [name, *_] = unknown
        raise SettingsError(f'There is no source "{name}". {did_you_mean(name, sources)}')
    loads, failures = pull_sources(site, today, again)
    with site.warehouse.transaction():
        watch_input(site, today)
    publish(site, today)
    _raise(failures)
    return with_file_names(published.loads(site.warehouse.database, loads), site.folder.private)


def push(site: OpenSite, today: date, *, take_over: bool) -> None:
    """Bring every target up to date with the published warehouse."""
    if not site.settings.targets:
        raise SettingsError("This site has no target. Add a [targets.NAME] to riskward.toml.")
    _raise(push_targets(site, today, take_over=take_over))


def _raise(failures: Mapping[str, RefusedError]) -> None:
    """Raise the failures in full, with the words that an alert may not hold."""
    if failures:
        raise RiskwardError("\n".join(map(str, failures.values())))


def first_sources(
    given: Sequence[Source], options: ColumnOptions, query: str | None, cursor: str | None
) -> tuple[list["DatabaseSource"], list[Source], ColumnOptions]:
    """Return the sources for a URL among what `init` is given, all to load, and the options."""
    urls = [each for each in given if isinstance(each, str) and URL.match(each)]
    if not urls and (query or cursor):
        raise SettingsError("--query and --cursor go with a database's URL after --from.")
    if not urls:
        return [], list(given), options
    if len(urls) > 1:
        raise SettingsError("Give one URL. Add further sources to riskward.toml afterwards.")
    from riskward.warehouse.remote.source import DatabaseSource

    [url] = urls
    if url.startswith("sqlite") and ":///" in url:
        # In the settings, a path is counted from the site's folder.
        url = f"sqlite:///{Path(url.partition(':///')[2]).expanduser().absolute()}"
    wanted = {"records": {"query": query}} if query or not options.sheet else {}
    for table in filter(None, map(str.strip, (options.sheet or "").split(","))):
        name = table.rpartition(".")[2]
        wanted[f"{table} {len(wanted)}" if name in wanted else name] = {"table": table}
    tables = {
        name: {"url": url, "cursor": None if place else cursor, **rows}
        for place, (name, rows) in enumerate(wanted.items())
    }
    outcomes = {"any": {"positive": ["1"], "negative": ["0"]}}
    checked = check_settings({"outcomes": outcomes, "sources": tables}, "The options").sources
    is_wanted = bool(cursor and _is_wanted(cursor, options))
    sources = [DatabaseSource(name, each, Path.cwd(), is_wanted) for name, each in checked.items()]
    files = [each for each in given if each is not urls[0]]
    return sources, [*sources, *files], replace(options, sheet=None)


def _is_wanted(cursor: str, options: ColumnOptions) -> bool:
    """Tell whether the cursor is a column of the records too, such as their id or their date."""
    keys = (options.id, options.person, options.date, options.result_date)
    named = {normalise_name(name) for name in (*keys, *options.keep, *options.ignore) if name}
    return (
        normalise_name(cursor) in named
        or (headers.is_record_header(cursor) and not options.id)
        or (headers.is_checkup_date_header(cursor) and not options.date)
    )
