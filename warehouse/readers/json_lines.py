"""JSON Lines: one flat object a line."""

import json
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from typing import Any

from riskward.config.text import BYTE_ORDER_MARK
from riskward.config.vocabulary import normalise_name
from riskward.errors import InputError
from riskward.warehouse.readers.table import ReadOptions, StoredRow, TextTable, spool
from riskward.warehouse.readers.text import Text


def read_json_lines(text: Text, options: ReadOptions) -> TextTable:
    """Read the file twice: once for its keys, and once for its values."""
    header_of = _headers(dict.fromkeys(map(tuple, _objects(text))))
    headers = list(dict.fromkeys(header_of.values()))

    def rows() -> Iterator[StoredRow]:
        for number, record in enumerate(_objects(text), 1):
            cells = {header_of[key]: _as_text(value) for key, value in record.items()}
            yield [number, None, *map(cells.get, headers)]

    return TextTable(headers, spool(rows(), len(headers), options.scratch), text.encoding)


def _objects(text: Text) -> Iterator[dict[str, Any]]:
    # Numbers stay as they were typed.
    decode = json.JSONDecoder(parse_int=str, parse_float=str).decode
    for number, line in enumerate(text.lines(), 1):
        try:
            record = decode(line.removeprefix(BYTE_ORDER_MARK).strip() or "{}")
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict):
            raise InputError(f"line {number} is not one JSON object. Correct it.")
        yield record


def _headers(key_sets: Collection[Sequence[str]]) -> dict[str, str]:
    """Return each key's column. `Hb` and `HB` are one column, unless a line has both."""
    counts = (Counter(map(normalise_name, keys)) for keys in key_sets)
    twins = {name for count in counts for name, times in count.items() if times > 1}
    first: dict[str, str] = {}
    return {
        key: key if normalise_name(key) in twins else first.setdefault(normalise_name(key), key)
        for keys in key_sets
        for key in keys
    }


def _as_text(value: object) -> str | None:
    return value if isinstance(value, str | None) else json.dumps(value, ensure_ascii=False)
