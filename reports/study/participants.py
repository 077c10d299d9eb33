"""Who took part in a study, and which reporting items its page supplies."""

from riskward.reports.i18n.translator import Translator
from riskward.reports.study.diagrams import Diagram, Flow, Stage
from riskward.reports.study.tables import Table
from riskward.types.study import Study

TRIPOD_ITEMS = range(1, 28)


def steps_of(study: Study) -> list[tuple[dict[str, int], dict[str, int]]]:
    """Return what each stage left out and what it kept. The counts add up from stage to stage."""
    cohort, design, results = study.cohort, study.design, len(study.cohort.labels)
    dropped = {"duplicates": cohort.duplicates, "unloaded": cohort.set_aside - cohort.held}
    dropped["merged"] = cohort.rows - sum(dropped.values()) - cohort.records
    excluded = {"unknown": cohort.without_result, "not_sampled": cohort.not_sampled}
    excluded["ineligible"] = cohort.records - results - sum(excluded.values())
    excluded["no_centre" if design.split == "centre" else "undated"] = results - study.records
    rest = study.records - design.tested - design.late
    if design.split in ("cv", "centre"):
        sides = {design.split: design.tested} | ({"only_trained": rest} if rest else {})
    else:
        sides = {"trained": rest, "tested": design.tested}
    steps = [
        ({}, {"rows": cohort.rows}),
        (dropped, {"records": cohort.records}),
        (excluded, {"included": study.records}),
        ({"late": design.late}, sides),
    ]
    if dropped["merged"] < 0 or not any(dropped.values()):
        steps[:2] = [({}, {"records": cohort.records})]
    return [({why: count for why, count in out.items() if count}, kept) for out, kept in steps]


def flow(study: Study, say: Translator) -> Diagram:
    """Draw the way from the files' rows to the records that were tested on."""

    def counted(counts: dict[str, int]) -> list[str]:
        return [
            say("study.flow.box", what=_step(key, study, say), count=n) for key, n in counts.items()
        ]

    stages = [Stage(counted(kept), counted(out)) for out, kept in steps_of(study)]
    takeaway = say("study.flow.takeaway", records=study.records, of=study.cohort.records)
    return Diagram(takeaway, Flow(stages))


def flow_table(study: Study, say: Translator) -> Table:
    """Return the same counts as a table."""
    rows = [
        (_step(key, study, say), *((str(count), "") if key in kept else ("", str(count))))
        for out, kept in steps_of(study)
        for key, count in (out | kept).items()
    ]
    return Table("flow", [say(f"study.column.{name}") for name in ("stage", "kept", "out")], rows)


def _step(key: str, study: Study, say: Translator) -> str:
    negatives, folds = study.records - study.positives, study.design.folds
    facts = {"people": study.people, "positives": study.positives, "negatives": negatives}
    return say(f"study.flow.{key}", folds=folds, **facts)


def tripod(study: Study, say: Translator) -> Table:
    """Return each TRIPOD+AI item, with what this study supplies and what its author must."""
    dates = study.cohort.dates
    supplied = {
        5: dates is not None and bool(dates.count()),
        14: bool(study.publication and study.publication.subgroups),
        16: study.design.split in ("holdout", "temporal"),
        22: study.final is not None,
    }

    def part(item: int, name: str) -> str:
        return say(key) if (key := f"study.tripod.{item}.{name}") in say else ""

    rows = [
        (f"{item}. {part(item, 'topic')}", part(item, "page"), part(item, "author"))
        if supplied.get(item, True)
        else (f"{item}. {part(item, 'topic')}", "", part(item, "alone"))
        for item in TRIPOD_ITEMS
    ]
    return Table(
        "tripod", [say(f"study.column.{name}") for name in ("item", "page", "author")], rows
    )
