"""Who was tested, how the rest differ, and whom the report's figures therefore describe."""

from riskward.reports.i18n.translator import Translator
from riskward.types.report import OutcomeReport

MAX_NAMED = 4


def describe_testing(outcome: OutcomeReport, say: Translator) -> str:
    """Return a few sentences on the untested, or nothing if there are none to speak of."""
    if not (testing := outcome.testing):
        return ""
    share = say("testing.share", share=testing.tested / (testing.tested + testing.untested))
    named = [
        say(f"testing.way.{way}", feature=feature)
        for feature, way in list((testing.differences or {}).items())[:MAX_NAMED]
    ]
    if testing.is_audited:
        return say.sentences(share, say("testing.audited"))
    if not named:
        return say.sentences(share, "" if testing.differences is None else say("testing.alike"))
    quality = outcome.quality
    return say.sentences(
        share,
        say("testing.differ", ways=named),
        say("testing.estimated"),
        say("testing.prevalence", everyone=quality.observed_rate) if quality else "",
    )
