"""Marked names, phones and national ids, planted anywhere, reach no analyst and can be erased.

RISKWARD_PRIVACY_SEEDS sets how many sites are tried. All but the first are trials.
"""

import io
import os
import random
import re
import stat
from typing import NamedTuple

import pytest
import xlsxwriter

from .decoding import decoded, places, words_in

SITES = int(os.environ.get("RISKWARD_PRIVACY_SEEDS", 2))
SEEDS = [0, *(pytest.param(seed, marks=pytest.mark.trial) for seed in range(1, SITES))]
HEADERS = (
    *("name", "phone", "national_id", "姓名", "联系方式", "证件", "Nachname", "Téléphone"),
    *("ФИО", "الاسم", "전화", "code", "ref", "group", "value", "score", "x1", "site", "level"),
)
ALPHABETS = (
    "bcdfghjklmnpqrstvwxz",
    "бвгджзклмнпрстфхцчш",
    "赵钱孙李周吴郑冯陈褚卫蒋沈韩杨朱秦尤许",
)
PHONES = ("139########", "555-###-####", "+44 20 #### ####", "0#########")
NATIONAL_IDS = ("99##############0#", "99###############X", "9##-##-####", "9########")
ORDINARY = ("date", "age", "sex", "ward", "hgb", "wbc", "infected")


class Person(NamedTuple):
    id: str
    given_name: str
    surname: str
    phone: str
    national_id: str

    @property
    def name(self):
        return f"{self.given_name} {self.surname}"

    @property
    def marks(self):
        return self[1:]


class Exports:
    """Makes one clinic's files, with its own language, headers and ways of writing numbers."""

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.styles = [self.random.choice(each) for each in (ALPHABETS, PHONES, NATIONAL_IDS)]
        self.name, self.phone, self.national_id, self.later = self.random.sample(HEADERS, 4)
        self.columns = [*ORDINARY, self.name, self.phone, self.national_id]
        self.random.shuffle(self.columns)
        self.columns = ["id", "person", *self.columns]
        self.people, self.records = [], 0

    def newcomers(self, count):
        alphabet, *patterns = self.styles
        for _ in range(count):
            names = ("".join(self.random.choices(alphabet, k=8)).title() for _ in range(2))
            numbers = (re.sub("#", lambda _: self.random.choice("123456789"), p) for p in patterns)
            self.people.append(Person(f"P{70_000 + len(self.people)}", *names, *numbers))
        return self.people[-count:]

    def row(self, person, stray=0.0):
        """A checkup. With the chance `stray`, a mark is typed into an ordinary cell."""
        self.records += 1
        age, hgb = self.random.randint(20, 80), round(self.random.gauss(140, 15), 1)
        is_positive = self.random.random() < 0.15 + 0.4 * (age > 50)
        row = {
            "id": f"C{10_000 + self.records}",
            "person": person.id,
            "date": f"2025-{self.random.randint(1, 11):02}-{self.random.randint(1, 28):02}",
            "age": age,
            "sex": self.random.choice("FM"),
            "ward": self.random.choice(["north", "south", "east"]),
            "hgb": hgb,
            "wbc": round(self.random.lognormvariate(1.8, 0.25), 2),
            "infected": int(is_positive) if self.random.random() < 0.85 else "",
            self.name: person.name,
            self.phone: person.phone,
            self.national_id: person.national_id,
        }
        if self.random.random() < stray:
            mark = self.random.choice([*person.marks, person.name, f"call {person.phone}"])
            row[self.random.choice(ORDINARY)] = mark
        return [str(row[column]) for column in self.columns]

    def rows(self, people, stray=0.05):
        return [self.row(person, stray) for person in people]

    def broken(self, person):
        """A row for each way of breaking one: split, too long, shifted each way, and keyless."""
        split, long, right, left, keyless = self.rows([person] * 5, 0)
        name, by = self.columns.index(self.name), self.random.randint(1, 3)
        split[name], long[name] = split[name].replace(" ", "\n"), long[name].replace(" ", ",")
        right, left = [*right[:2], *[""] * by, *right[2:-by]], [*left[by:], *[""] * by]
        return [split, long, right, left, ["", "", *keyless[2:]]]

    def csv(self, rows, columns=None):
        self.random.shuffle(rows)
        return "".join(",".join(row) + "\n" for row in [columns or self.columns, *rows])

    def workbook(self, rows, sheet):
        with xlsxwriter.Workbook(data := io.BytesIO()) as book:
            cells = book.add_worksheet(sheet)
            for number, row in enumerate([self.columns, *rows]):
                cells.write_row(number, 0, row)
        return data.getvalue()


def read_by_the_group(folder):
    """The name and the text of all that an analyst can list or open."""
    for path in sorted(folder.iterdir()):
        mode = path.stat().st_mode
        yield folder.name, path.name
        if path.is_dir() and mode & stat.S_IXGRP:
            yield from read_by_the_group(path)
        elif path.is_dir() and mode & stat.S_IRGRP:
            yield path.name, " ".join(each.name for each in path.iterdir())
        elif path.is_file() and mode & stat.S_IRGRP and not path.is_symlink():
            yield path.name, decoded(path.read_bytes(), path.suffix, views=True)


def exposed(site, people):
    """Each mark that an analyst can read, be it as a number that has lost its last digits."""
    marks = {mark for person in people for mark in person.marks}
    marks = {mark.lstrip("0")[:14] if mark.isdigit() else mark.lower() for mark in marks}
    found = {}
    for name, text in read_by_the_group(site.root):
        for mark in words_in(text.lower() + re.sub(r"(\d)\.(\d+e\+)", r"\1\2", text), marks):
            found.setdefault(mark, set()).add(name)
    return found


@pytest.mark.trial
@pytest.mark.parametrize("seed", SEEDS)
def test_no_mark_is_published_and_forget_takes_one_persons_and_no_others(site, seed):
    exports = Exports(seed)
    rows, broken, new, csv = exports.rows, exports.broken, exports.newcomers, exports.csv
    [them, other, *_] = first = new(200)
    relative = new(1)[0]._replace(surname=them.surname, phone=them.phone)
    first_file = csv([*rows([*first, relative]), *broken(them), *broken(other)])
    options = ("--id", "id", "--person", "person", "--date", "date", "--model", "logistic")
    site.init(site.file(first_file, f"{them.name}.csv"), "--outcome", "infected=1", *options)
    assert exposed(site, exports.people) == {}
    site("run", "--as-of", "2025-11-30")

    site.drop(csv([*rows(new(90), 0.2), *broken(them), *broken(other)]), f"{other.name}.csv")
    site.drop(exports.workbook(rows([them, *new(10)]), them.name), f"{them.national_id}.xlsx")
    # A column that the site has not met, and two that have changed places.
    extra = [[*exports.row(each), exports.random.choice(each.marks)] for each in [them, *new(40)]]
    site.drop(csv(extra, [*exports.columns, exports.later]), "extra.csv")
    swap = {"ward": exports.name, exports.name: "ward", "wbc": exports.phone, exports.phone: "wbc"}
    swapped = [swap.get(column, column) for column in exports.columns]
    site.drop(csv(rows([them, *new(40)]), swapped), "swapped.csv")
    # These are set aside: no header, another system's header, and a quote that is never closed.
    unmet = new(1)[0]._replace(surname=them.surname, phone=them.phone)
    headless = rows([them, other, *new(5)])
    site.drop(csv(headless[1:], headless[0]), f"{them.id}.csv")
    foreign = [f"F{position}" for position in range(len(exports.columns))]
    site.drop(csv(rows([them, unmet, *new(5)]), foreign), f"{them.surname}, {them.given_name}.csv")
    site.drop(csv(rows([them, *new(5)])) + f'C1,"{other.name}\n', "cut.csv")
    site("run", "--as-of", "2025-12-01")
    site("loads", "void", site.value("select max(load_id) from loads where status = 'loaded'"))
    site("run", "--as-of", "2025-12-02")
    assert site.value("select count(*) from current_risk") > 200
    assert site.value("select count(*) from loads where status = 'set_aside'") >= 3
    assert exposed(site, exports.people) == {}

    theirs = (them.id, them.given_name, them.national_id)
    others = {mark for person in exports.people for mark in person} - {*theirs}
    before = places(site, *theirs, *others)
    assert all(before[mark] >= {"cells", "archive", "set-aside"} for mark in theirs)
    checkups = f"from clean_records where person_id <> '{them.id}' order by record_id"
    records = site.rows(checkups)
    assert "Not erased" not in site("forget", them.id, "--yes")
    after = places(site, *theirs, *others)
    assert {mark: after[mark] for mark in theirs if mark in after} == {}
    lost = {mark: before[mark] - after.get(mark, set()) for mark in others & before.keys()}
    # Their relatives have these too, though in no archived file.
    lost[them.surname], lost[them.phone] = (
        lost[m] - {"archive"} for m in (them.surname, them.phone)
    )
    assert [mark for mark in lost if lost[mark] & {"cells", "archive", "set-aside"}] == []
    assert site.rows(checkups) == records
