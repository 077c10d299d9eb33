"""A summary of what the site holds."""

from collections.abc import Mapping, Sequence

from riskward.types.overview import ColumnOverview, OutcomeOverview, Overview
from riskward.warehouse.db.file_names import with_file_names
from riskward.warehouse.models.training_data import ResultCounts
from riskward.warehouse.queries.published import loads
from riskward.warehouse.working import Warehouse


def overview(
    warehouse: Warehouse, counted: Sequence[ResultCounts], leaks: Mapping[str, str]
) -> Overview:
    """Summarise the site and the outcomes that were counted.

    `leaks` has the reason for each column that gives an outcome away.
    """
    database, layout = warehouse.database, warehouse.layout
    [(records, people, first, last, filled, constant, encodings)] = database.rows(
        "survey/overview", fields=layout.stored
    )
    missing = {f.name: 1 - n / max(records, 1) for f, n in zip(layout.stored, filled, strict=True)}
    unusable = {
        field.name: "empty so far" if is_constant is None else "constant so far"
        for field, is_constant in zip(layout.stored, constant, strict=True)
        if is_constant is not False
    }
    columns = [
        ColumnOverview(
            field.name,
            field.kind,
            missing.get(field.name),
            field.left_out or leaks.get(field.name) or unusable.get(field.name),
            field.unit,
            field.rules.missing,
            field.levels,
            field.found.question,
            field.rules.per_person,
            field.rules.age_from,
        )
        for field in layout.fields
        if field.role in ("feature", "other")
    ]
    outcomes = []
    for name, eligible, positives, results, *_ in counted:
        rule, own = layout.rule_of(name), layout[name].rules
        if days := rule.within_days:
            [counts] = database.rows("windows/counts", outcome=name)
            found = OutcomeOverview(name, rule.positive, rule.negative, *counts[:3])
            outcomes.append(
                found._replace(within_days=days, still_open=counts[3], already_cases=counts[4])
            )
            continue
        counts = positives, results - positives, eligible - results
        no_results = (*own.missing, *own.levels)
        outcomes.append(OutcomeOverview(name, rule.positive, rule.negative, *counts, no_results))
    keys = warehouse.settings.records.columns | (
        {"branch": layout.branch.name} if layout.branch else {}
    )
    files = with_file_names(loads(database), warehouse.folder)
    aliases = [(alias, name) for name in keys.values() for alias in layout[name].rules.aliases]
    return Overview(
        records, people, first, last, keys, columns, outcomes, files, encodings, aliases
    )
