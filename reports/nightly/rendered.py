"""A night's report as a page, and as a mail that carries the page."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from email.header import Header
from email.message import EmailMessage
from email.utils import localtime, make_msgid
from functools import cached_property

from riskward.config.email import EmailSettings
from riskward.reports.charts.shapes import Chart
from riskward.reports.i18n.translator import Translator
from riskward.reports.mail.outbox import POLICY, address
from riskward.reports.nightly.failure import failure_verdict
from riskward.reports.nightly.index import Entry
from riskward.reports.nightly.outcome_section import OutcomeSection, lay_out
from riskward.reports.nightly.verdict import Verdict, verdict_on_all
from riskward.reports.privacy.disclosure import screen
from riskward.reports.rendering import picture, render
from riskward.types.report import NightReport

# Gmail cuts a mail off at 102 KB. The attached page has every outcome and every finding.
MAX_MAILED = 6
# Without a domain, make_msgid asks DNS for this machine's name, which is slow and tells it.
DOMAIN = "riskward.invalid"


@dataclass(frozen=True)
class RenderedReport:
    """A night's verdict and sections in one language, ready to be written as a page or a mail."""

    say: Translator
    site: str
    night: date
    verdict: Verdict
    sheets: Sequence[OutcomeSection] = ()
    report: NightReport | None = None
    """None when the night failed."""

    @classmethod
    def of(cls, report: NightReport, language: str) -> "RenderedReport":
        """Lay out a night's report, after the privacy screen."""
        say = _translator(report, language)
        report = screen(report)
        sheets = [lay_out(report, outcome, say) for outcome in report.outcomes]
        verdict = verdict_on_all({sheet.outcome.name: sheet.verdict for sheet in sheets}, say)
        return cls(say, report.site, report.night, verdict, sheets, report)

    @classmethod
    def of_failure(
        cls,
        error: BaseException | None,
        site: str,
        night: date,
        language: str,
        step: str = "night",
        last: Entry | None = None,
    ) -> "RenderedReport":
        """Lay out the FAILED report, for an error that stopped this step of the night."""
        say = Translator(language, suppress_small_counts=True)
        age = max((night - last.night).days, 0) if last else 0
        return cls(say, site, night, failure_verdict(error, step, say, last, age))

    @property
    def name(self) -> str:
        """Return the name of the page and the mail, without an ending."""
        return f"{self.night}" if self.report else f"{self.night}-failed"

    @property
    def subject(self) -> str:
        """Return the mail's subject."""
        return self.verdict.subject(self.say, self.site, self.night)

    @cached_property
    def page(self) -> str:
        """Return the whole report as one HTML page that links to no other, for the mail."""
        return render("night.html.j2", self.say, rendered=self, links=False)

    def linked_page(self, before: Entry | None) -> str:
        """Return the page for the reports' folder, with links to the index and the night before."""
        return render("night.html.j2", self.say, rendered=self, links=True, before=before)

    def mail(self, settings: EmailSettings | None = None) -> EmailMessage:
        """Return the mail, with the page attached. Without settings, it has no addresses."""
        mail = EmailMessage(POLICY)
        # Header folds a long subject without changing it, which assigning it does not always.
        mail.set_raw("Subject", Header(self.subject, header_name="Subject").encode())
        mail["Date"] = localtime()
        mail["Message-ID"] = make_msgid(domain=DOMAIN)
        mail["Auto-Submitted"] = "auto-generated"
        mail["X-Riskward-Status"] = self.verdict.status
        if settings:
            address(mail, settings)

        charts: list[Chart] = []

        def attach(chart: Chart) -> str:
            charts.append(chart)
            return f"cid:chart-{len(charts)}@{DOMAIN}"

        context = {"rendered": self, "most": MAX_MAILED, "attach": attach}
        mail.set_content(render("mail.txt.j2", self.say, **context))
        mail.add_alternative(render("mail.html.j2", self.say, **context), subtype="html")
        *_, html = mail.iter_parts()
        for place, chart in enumerate(charts, 1):
            cid, name = f"<chart-{place}@{DOMAIN}>", f"chart-{place}.png"
            html.add_related(
                picture(chart), "image", "png", cid=cid, filename=name, disposition="inline"
            )
        if self.report:
            mail.add_attachment(self.page, subtype="html", filename=f"riskward-{self.name}.html")
        return mail


def _translator(report: NightReport, language: str) -> Translator:
    """Return a translator that knows each column's label and unit, and names history after them."""
    labels, units = dict(report.labels), dict(report.units)
    say = Translator(language, labels=report.labels)
    for name, each in report.history.items():
        labels[name] = say(f"summary.{each.summary}", column=each.source)
        if each.source in units:
            units[name] = units[each.source]
    return Translator(language, suppress_small_counts=True, labels=labels, units=units)
