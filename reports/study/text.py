"""A study in words and short tables, for the terminal and the top of its page."""

from collections.abc import Sequence
from dataclasses import asdict

from riskward.reports.i18n.translator import Translator, percent
from riskward.reports.study.methods import decimals, with_interval
from riskward.types.study import Study

NAMED_FACTORS = 5


def translator_for(study: Study, language: str) -> Translator:
    """Return a translator that calls the study's columns by their labels."""
    return Translator(language, labels=study.cohort.labels_of, units=study.cohort.units)


def introduction(study: Study, say: Translator) -> list[str]:
    """Say what was predicted, in whom, and how it was tested."""
    return [
        outcome_of(study, say),
        say.sentences(records_of(study, say), account_of(study, say)),
        say.sentences(design_of(study, say), say("study.intervals")),
    ]


def outcome_of(study: Study, say: Translator) -> str:
    """Say what counts as positive."""
    cohort = study.cohort
    bare = len(cohort.spec.strip()) <= len(cohort.outcome)
    return say(f"study.outcome.{'bare' if bare else 'rule'}", spec=cohort.spec)


def records_of(study: Study, say: Translator) -> str:
    """Say who took part."""
    return say.sentences(
        say(
            "study.records.all",
            records=study.records,
            positives=study.positives,
            share=study.positives / study.records,
            features=len(study.factors),
        ),
        say("study.records.people", count=study.people) if study.people < study.records else "",
    )


def account_of(study: Study, say: Translator) -> str:
    """Say how the files were read, and who did not take part."""
    cohort = study.cohort
    counts = {
        "unknown": cohort.without_result,
        "no_centre" if study.design.split == "centre" else "undated": len(cohort.labels)
        - study.records,
        "set_aside": cohort.set_aside,
        "duplicates": cohort.duplicates,
        "issues": cohort.issues,
    }
    return say.sentences(
        *(say(f"study.key.{role}", name=name) for role, name in cohort.keys.items()),
        "" if "person" in cohort.keys else say("study.key.no_person"),
        *(say(f"study.records.{kind}", count=count) for kind, count in counts.items() if count),
        say("study.no_history") if study.people < study.records else "",
    )


def period_of(study: Study, say: Translator) -> str:
    """Say when the checkups were, if they are dated."""
    dates = study.cohort.dates
    if dates is None or not dates.count():
        return ""
    return say("study.period", first=dates.min(), last=dates.max())


def lead_of(study: Study, say: Translator) -> str:
    """Say whether the best method can be told from the next, if there is a next."""
    leader, *others = study.ranked
    if not leader.auc_lead:
        return ""
    return say(
        f"study.lead.{'clear' if leader.auc_lead.lower > 0 else 'unclear'}",
        name=leader.name,
        other=others[0].name,
        lead=with_interval(leader.auc_lead, say, signed=True),
    )


def choices_of(study: Study, say: Translator) -> list[str]:
    """Say which features and settings each method chose, when it was fitted on all the records."""
    said = []
    for name, model in ((method.name, method.model) for method in study.methods if method.model):
        kind, subset = "ordered" if model.is_ordered else "subset", list(model.subset)
        settings = [f"{key}={value}" for key, value in model.settings.items()]
        is_partial = model.records < study.records
        said.append(
            say.sentences(
                say(f"study.final.{kind}", name=name, count=len(subset), names=subset)
                if subset
                else "",
                say("study.final.settings", name=name, settings=settings) if settings else "",
                say("study.final.part", name=name, count=model.records) if is_partial else "",
            )
        )
    return list(filter(None, said))


def design_of(study: Study, say: Translator) -> str:
    """Say how the records were divided."""
    design = study.design
    trained = study.records - design.tested - design.late
    return say.sentences(
        say(f"study.split.{design.split}", **asdict(design), trained=trained),
        say("study.split.late", late=design.late) if design.late else "",
        say("study.split.small", count=trained) if design.split == "centre" and trained else "",
        say("study.prevalence", share=design.prevalence) if design.prevalence else "",
    )


def tables_of(study: Study, say: Translator) -> list[list[Sequence[str]]]:
    """Return tables that each fit a terminal: how good the risks are, and then the decisions."""

    def heads(*metrics: str) -> list[str]:
        return [say(f"study.metric.{metric}") for metric in metrics]

    decisions = ("sensitivity", "specificity", "ppv")
    compared = [say("study.gains.x", first=study.methods[0].name)] if study.methods[1:] else []
    risks: list[Sequence[str]] = [[say("study.method"), *heads("auc", "log_loss"), *compared]]
    flags: list[Sequence[str]] = [[say("study.method"), *heads("threshold", *decisions)]]
    overall = ("accuracy", "balanced_accuracy")
    rights: list[Sequence[str]] = [[say("study.method"), *heads(*overall)]]
    for method in study.ranked:
        gain = [with_interval(method.auc_gain, say, 3, signed=True) for _ in compared]
        risks.append(
            [
                method.name,
                *(with_interval(method.metrics[m], say) for m in ("auc", "log_loss")),
                *gain,
            ]
        )
        rates = (with_interval(method.metrics[metric], say, 2) for metric in decisions)
        flags.append([method.name, decimals(method.threshold), *rates])
        rights.append([method.name, *(with_interval(method.metrics[m], say) for m in overall)])
    return [risks, flags, rights]


def remarks_on(study: Study, say: Translator) -> list[str]:
    """Return remarks on the winner, the risk factors and what was left out, then the warnings."""
    top = [factor for factor in study.factors[:NAMED_FACTORS] if factor.importance]
    factors = say.listed(
        [f"{say.name(factor.name)} {percent(factor.importance)}" for factor in top]
    )
    return [
        *filter(None, [lead_of(study, say)]),
        *([say("study.importance.list", name=study.leader.name, factors=factors)] if top else []),
        *choices_of(study, say),
        *(
            say("study.left_out.list", reason=reason, names=names)
            for reason, names in left_out_of(study, say)
        ),
        *(say("study.skipped", name=name, reason=reason) for name, reason in study.skipped.items()),
        *(say("study.warning", text=say.sentences(*say.alert(each))) for each in study.warnings),
    ]


def left_out_of(study: Study, say: Translator) -> list[tuple[str, str]]:
    """Return each reason, with the columns that were left out for it."""
    return [
        (
            say.phrase(reason),
            say.listed([name for name, own in study.left_out.items() if own == reason]),
        )
        for reason in dict.fromkeys(study.left_out.values())
    ]
