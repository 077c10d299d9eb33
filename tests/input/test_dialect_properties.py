"""A random table, written in random dialects, is always the same table."""

import csv
import gzip
import io
import random
from datetime import date, timedelta

import pytest
from hypothesis import HealthCheck, assume, given, settings
from hypothesis import strategies as st

from riskward.warehouse.readers.delimited import is_regular, read_head, read_irregular, read_regular
from riskward.warehouse.readers.text import Text

COLUMNS = ["id", "date", "血红蛋白", "platelets", "group", "infected"]
DATES = ["%Y-%m-%d", "%d/%m/%Y", "%m/%d/%Y", "%d.%m.%Y", "%Y年%m月%d日", "%Y%m%d", "%d %b %Y"]
GROUPS = ["城北门诊", "south, upper", 'the "annex"', "a;b|c"]


def random_table(draw):
    def or_none(value):
        return None if draw.random() < 0.15 else value

    rows = [("000", date(2026, 3, 25), 131.5, 1500.25, GROUPS[0], 1)]
    rows += [
        (
            f"{n:03}",
            date(2026, 1, 1) + timedelta(draw.randrange(365)),
            or_none(round(draw.gauss(0, 50), draw.randrange(4))),
            or_none(round(draw.uniform(500, 400_000), draw.randrange(3))),
            or_none(GROUPS[n % 4]),
            or_none(n % 2),
        )
        for n in range(1, draw.randrange(20, 60))
    ]
    return rows


def written(rows, draw):
    comma, thousands, dates = draw.random() < 0.4, draw.random() < 0.4, draw.choice(DATES)
    blank, padding = draw.choice(["", "NA", "?", "未查"]), draw.choice(["", " "])
    results = draw.choice([("0", "1"), ("no", "YES"), ("阴性", "阳性"), ("False", "True")])

    def cell(value):
        if isinstance(value, float):
            text = f"{value:,}" if thousands else str(value)
            return text.translate(str.maketrans(",.", ".,")) if comma else text
        if isinstance(value, date):
            return value.strftime(dates)
        return results[value] if isinstance(value, int) else blank if value is None else value

    order = draw.sample(range(len(COLUMNS)), len(COLUMNS))
    file = io.StringIO()
    writer = csv.writer(
        file,
        delimiter=draw.choice(",;\t|"),
        lineterminator=draw.choice(["\n", "\r\n"]),
        quoting=draw.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    )
    writer.writerows(draw.choice([[], [["体检记录"], []]]))
    writer.writerow(draw.choice([str.upper, str])(COLUMNS[i]) for i in order)
    writer.writerows([cell(row[i]) + padding for i in order] for row in rows)
    data = file.getvalue().encode(draw.choice(["utf-8", "utf-8-sig", "utf-16", "gb18030"]))
    return draw.choice([bytes, gzip.compress])(data)


@pytest.mark.parametrize("seed", range(8))
def test_any_dialect_gives_the_same_records(site, seed):
    draw = random.Random(seed)
    rows = random_table(draw)
    site.load(written(rows, draw))
    site.load(written(rows, draw))
    query = """
        select id, date, 血红蛋白, platelets, "group", label
        from clean_records join results using (record_id) order by id
    """
    assert site.rows(query) == rows
    assert site.column("select rows_loaded from loads order by load_id") == [len(rows), 0]


CELLS = st.text('a1," \r\n', max_size=3) | st.text('a,"', max_size=3).map('"{}"'.format)


@settings(
    max_examples=60,
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)
@given(st.lists(st.lists(CELLS, min_size=1, max_size=2), min_size=1, max_size=3))
def test_the_fast_reader_agrees_with_the_careful_one(tmp_path_factory, rows):
    text = Text(tmp_path_factory.getbasetemp() / "rows.csv", "utf_8")
    text.path.write_bytes(("x,y\n" + "\n".join(map(",".join, rows))).encode())
    head = read_head(text, {"x", "y"})
    assume(is_regular(text, head))
    fast, slow = read_regular(text, head), read_irregular(text, head, text.path.parent).collect()

    def filled(frame):
        rows = [(n, *((cell or "").strip() for cell in cells)) for n, _, *cells in frame.rows()]
        return [row for row in rows if any(row[1:])]

    assert filled(fast.collect()) == filled(slow)


def test_a_short_row_and_a_long_one_do_not_cancel_out(tmp_path):
    text = Text(tmp_path / "rows.csv", "utf_8")
    for cells, is_whole in [((300, 300), True), ((299, 301), False), ((300, 44), False)]:
        text.path.write_text("\n".join(",".join("x" * width) for width in (300, *cells)))
        assert is_regular(text, read_head(text, {"x"})) == is_whole
