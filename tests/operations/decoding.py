"""Everything that a site's files say, whatever their format."""

import gzip
import io
import json
import os
import tempfile
import zipfile
from email import message_from_bytes
from functools import lru_cache
from html import unescape
from pathlib import Path

import duckdb
import polars as pl

RELATIONS = """
    select schema_name, table_name from duckdb_tables()
    union all select schema_name, view_name from duckdb_views() where not internal and $views
"""


# A site holds one database under several names, and most files outlast a test's steps.
@lru_cache(64)
def decoded(data, suffix="", views=False):
    """A database is read table by table, since it compresses its text, and then byte by byte."""
    if data.startswith(b"PK\x03\x04"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        return "".join(name + decoded(archive.read(name)) for name in archive.namelist())
    if data.startswith(b"\x1f\x8b"):
        return decoded(gzip.decompress(data))
    is_database = data[8:12] == b"DUCK"
    encodings = ["utf-8"] if is_database else ["utf-8", "utf-16", "gb18030"]
    text = "".join(data.replace(bytes(64), b"").decode(each, "ignore") for each in encodings)
    if data.startswith(b"PAR1"):
        return text + pl.read_parquet(data).write_csv()
    if is_database:
        with tempfile.TemporaryDirectory() as folder:
            (copy := Path(folder) / "copy.duckdb").write_bytes(data)
            with duckdb.connect(copy) as database:
                for schema, table in database.execute(RELATIONS, {"views": views}).fetchall():
                    rows = database.execute(f'select columns(*)::varchar from {schema}."{table}"')
                    text += repr(rows.fetchall())
    if suffix == ".json":
        return text + repr(json.loads(data))
    if suffix == ".eml":
        parts = (part.get_payload(decode=True) for part in message_from_bytes(data).walk())
        return text + unescape("".join(map(decoded, filter(None, parts))))
    return unescape(text) if suffix == ".html" else text


def words_in(text, words):
    """Those of the words that the text holds, in one pass over it."""
    texts = pl.Series([text.encode(errors="replace").decode()])
    return set(texts.str.extract_many(list(words), overlapping=True)[0])


def places(site, *words):
    """Each of the words, with the parts of the site that hold it."""
    found = {}
    for path in site.root.rglob("*"):
        name = path.relative_to(site.root).as_posix()
        text = name + os.fsencode(name).decode("gb18030", "ignore")
        text += decoded(path.read_bytes(), path.suffix) if path.is_file() else ""
        for word in words_in(text, words):
            found.setdefault(word, set()).add(name.removeprefix(".riskward/").split("/")[0])
    return found
