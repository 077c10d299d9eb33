"""A new kind of term needs a class, a file of SQL and a place in `KINDS`, and nothing else."""

from dataclasses import dataclass, replace

import polars as pl
import pytest

from riskward import sql
from riskward.jobs.steps import fitting
from riskward.types.scorecard import Scorecard, Term, TermRow
from riskward.types.terms import KINDS


@dataclass(frozen=True)
class CornerTerm(Term):
    """A constant for the records with a number from `start` on and one level of a category."""

    kind = "corner"

    number: str
    category: str
    start: float
    level: str
    constant: float
    missing: float
    importance: float
    missing_importance: float = 0.0

    @property
    def features(self):
        return {self.number: "number", self.category: "category"}

    @property
    def known_levels(self):
        return {self.category: ["F", "M"]}

    def contribution(self, values):
        is_large, is_level = values[self.number] >= self.start, values[self.category] == self.level
        return is_large.cast(pl.Float64) * is_level * self.constant

    def scaled(self, factor):
        return replace(self, constant=factor * self.constant, missing=factor * self.missing)

    def rows(self):
        yield TermRow("corner", self.constant, start=self.start, level=self.level)
        yield TermRow("missing", self.missing)

    @classmethod
    def from_rows(cls, features, pieces, missing):
        [row] = pieces
        return cls(*features, row.start, row.level, row.constant, missing.constant, row.importance)


CORNER_SQL = """
{% from "terms/macros.sql" import as_text, cells, exact %}

{% macro explain(scores, stored_columns) %}
with terms as (
    select
        model_id, feature as name,
        list(level order by start) filter (piece = 'feature') as features,
        any_value({'start': start, 'level': level, 'adds': constant})
            filter (piece = 'corner') as c,
        any_value(constant) filter (piece = 'missing') as if_missing
    from model_terms
    where kind = 'corner'
    group by all
)
select
    a.outcome, a.record_id, model_id, a.score_id, name as feature,
    {{ as_text("a.value") }} || ' and ' || b.value as text, 'neither' as typical,
    coalesce((a.value >= c.start)::int * (b.value = c.level)::int * c.adds, if_missing) contribution
from ({{ cells(scores, stored_columns, "number") }}) as a
join ({{ cells(scores, stored_columns, "category") }}) as b using (model_id, score_id)
join terms using (model_id)
where a.feature = features[1] and b.feature = features[2]
{% endmacro %}

{% macro export(term, values, bounds) %}
cast({{ values[term.number] }} >= {{ exact(term.start) }} as integer)
* cast({{ values[term.category] }} = {{ term.level | literal }} as integer)
* {{ exact(term.constant) }}
{% endmacro %}
"""


@pytest.fixture
def with_corner(monkeypatch, tmp_path):
    """Register the kind, and have training give it the place of the terms of age and sex."""
    (tmp_path / "terms").mkdir()
    (tmp_path / "terms" / "corner.sql").write_text(CORNER_SQL)
    monkeypatch.setattr(sql._environment().loader, "searchpath", [str(sql.FOLDER), str(tmp_path)])
    monkeypatch.setitem(KINDS, "corner", CornerTerm)
    train = fitting.train

    def train_with_corner(*arguments):
        fit = train(*arguments)
        [hgb] = [term for term in fit.scorecard.terms if term.name == "hgb"]
        corner = CornerTerm("age", "sex", 50.0, "M", constant=2.0, missing=0.25, importance=0.6)
        return replace(fit, scorecard=Scorecard(-1.0, (corner, replace(hgb, importance=0.4))))

    monkeypatch.setattr(fitting, "train", train_with_corner)


@pytest.mark.trial
def test_a_term_over_two_features_is_stored_scored_explained_and_exported(
    site, checkups, with_corner
):
    new = "id,age,sex,hgb\nin,60,M,140\nout,60,F,140\nageless,,M,140\n"
    site.load([checkups(), new], "--model", "logistic")
    site("run")

    logits = dict(site.rows("select record_id, logit from current_risk"))
    assert logits["in"] - logits["out"] == pytest.approx(2)
    assert logits["ageless"] - logits["out"] == pytest.approx(0.25)

    explained = site.rows("select record_id, sum(contribution) from explanations group by all")
    assert dict(explained) == pytest.approx(logits, abs=1e-9)
    reason = "age × sex 60 and M, typical neither: raises risk"
    assert reason in site("explain", "in")
    assert site.value("select reasons from worklist where record_id = 'in'").startswith(reason)

    exported = site.rows(f"select record_id, ln(risk / (1 - risk)) from ({site('export')})")
    assert dict(exported) == pytest.approx(logits, abs=1e-9)
