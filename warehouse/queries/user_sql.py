"""Which of a user's SQL is a query. It is the connection that keeps any of it from writing."""

import re

import duckdb

from riskward.errors import QueryError

# A statement's type does not tell: PIVOT has that of CREATE TABLE AS PIVOT, and a PRAGMA may set.
QUERY = re.compile(
    r"\(|(select|from|with|values|table|(un)?pivot\w*|desc(ribe)?|show|summarize|explain|call"
    r"|pragma\s+(table_info|storage_info|show\w*|database_(list|size)|version))\b",
    re.IGNORECASE,
)


def check_is_one_query(connection: duckdb.DuckDBPyConnection, text: str) -> None:
    """Refuse several statements, or one that is meant to change something."""
    is_one = len(connection.extract_statements(text)) == 1
    starts = [byte for byte, kind in duckdb.tokenize(text) if kind != duckdb.token_type.comment]
    if not is_one or not QUERY.match(text.encode()[starts[0] :].decode()):
        raise QueryError(
            "Give one query, such as SELECT, PIVOT or DESCRIBE. The warehouse is read-only."
        )
