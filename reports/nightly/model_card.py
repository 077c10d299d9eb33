"""The model in words, under the headings that TRIPOD+AI asks a model's description to cover."""

from riskward.config.vocabulary import NEGATIVE, POSITIVE
from riskward.reports.i18n.translator import Translator, percent
from riskward.types.report import ModelCard, OutcomeReport


def describe(outcome: OutcomeReport, model: ModelCard, say: Translator) -> dict[str, str]:
    """Return the model card's paragraphs by heading."""
    lower, upper = model.clipped_to
    positive, negative = _some(outcome.positive, say), _some(outcome.negative, say)

    def text(topic: str, **facts: object) -> list[str]:
        return [say(f"card.{topic}.text", **facts)]

    source = "imported" if model.is_imported else "text"
    data = [say(f"card.data.{source}", records=model.records, positives=model.positives)]
    if model.months:
        data.append(say("card.data.dates", first=model.months[0], last=model.months[1]))
    if outcome.eligible:
        data.append(say("card.data.eligible", condition=outcome.eligible))
    cuts = {"medium": model.medium_cut, "high": model.high_cut}
    losses = {"log_loss": model.log_loss, "brier": model.brier}
    rule = {
        "outcome": outcome.name,
        "positive": positive,
        "negative": negative,
        "days": outcome.within_days,
    }
    paragraphs = {
        "use": text("use"),
        "data": data,
        "outcome": [say("future.card" if outcome.within_days else "card.outcome.text", **rule)],
        "features": _features(model, say),
        "preparation": text("preparation", lower=lower, upper=upper),
        "method": _method(model, say),
        "cuts": text("cuts", **cuts, policy=_named(model.tier_policy, say)),
        "validation": text("validation", **model.auc._asdict(), **losses),
        **{topic: text(topic) for topic in ("updates", "limits", "access")},
    }
    return {say(f"card.{topic}.name"): say.sentences(*said) for topic, said in paragraphs.items()}


def _some(rules: tuple[str, ...], say: Translator) -> str:
    if rules in (POSITIVE, NEGATIVE):
        return say("card.outcome.alike", rule=rules[0])
    return " / ".join(rules)


def _features(model: ModelCard, say: Translator) -> list[str]:
    used = list(model.importances)
    sentences = [say("card.features.text", count=len(used), names=used or "–")]
    for reason in sorted(set(model.left_out.values())):
        names = [name for name, why in model.left_out.items() if why == reason]
        sentences.append(say("card.features.left_out", reason=say.phrase(reason), names=names))
    return sentences


def _method(model: ModelCard, say: Translator) -> list[str]:
    members = [f"{_named(name, say)} {percent(w)}" for name, w in model.members.items() if w]
    method = _named(model.method, say)
    return [
        say("card.method.text", model=model.model_id, method=method, trained=model.trained_on),
        say("card.method.adjusted") if model.change in ("intercept", "slope") else "",
        say("card.method.members", members=say.listed(members)) if len(members) > 1 else "",
    ]


def _named(name: str, say: Translator) -> str:
    """Translate the name of a method, a member or a policy. A published acronym stays."""
    return say(f"card.named.{name}") if f"card.named.{name}" in say else name
