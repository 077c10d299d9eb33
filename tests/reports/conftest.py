import socket
import ssl
from dataclasses import replace
from datetime import date, timedelta
from email import message_from_bytes, policy

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from riskward.config.email import PASSWORD_VARIABLE, EmailSettings
from riskward.types.figures import (
    Balance,
    Band,
    Calibration,
    CapacityStep,
    Estimate,
    FeatureDrift,
    FeatureMonth,
    Quality,
    Subgroup,
    TierMonth,
    TierMove,
)
from riskward.types.report import ModelCard, NightReport, OutcomeReport, ReportedAlert


class MailServer:
    """A real SMTP server on loopback, with a certificate from an authority of its own."""

    def __init__(self, folder):
        self.received, self.logins, self.unknown, self.running = [], [], set(), None
        self.authority, self.ca_file = trustme.CA(), folder / "ca.pem"
        self.authority.cert_pem.write_to_path(self.ca_file)
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]

    def settings(self, **changes):
        usual = {"security": "none", "sender": "riskward@example.org", "to": ["lead@example.org"]}
        return EmailSettings(host="127.0.0.1", port=self.port, **usual | changes)

    def start(self, security="none", certified="127.0.0.1"):
        context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        self.authority.issue_cert(certified).configure_cert(context)
        options = {
            "none": {"auth_require_tls": False},
            "tls": {"ssl_context": context},
            "starttls": {"tls_context": context, "require_starttls": True, "auth_required": True},
        }[security]
        self.running = Controller(self, "127.0.0.1", self.port, authenticator=self.login, **options)
        self.running.start()

    def login(self, server, session, envelope, mechanism, given):
        self.logins.append(given.login.decode())
        return AuthResult(success=given.password == b"open sesame", handled=False)

    async def handle_RCPT(self, server, session, envelope, address, options):
        if address in self.unknown:
            return "550 No such user"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        mail = message_from_bytes(envelope.content, policy=policy.default)
        self.received += [(address, mail) for address in envelope.rcpt_tos]
        return "250 OK"

    def subjects(self):
        return [(address, mail["Subject"]) for address, mail in self.received]


@pytest.fixture
def mail_server(tmp_path, monkeypatch):
    monkeypatch.delenv(PASSWORD_VARIABLE, raising=False)
    server = MailServer(tmp_path)
    yield server
    if server.running:
        server.running.stop()


def about(value, margin):
    return Estimate(value, value - margin, value + margin)


def band(results, positives, *tiers):
    rate = positives / results
    return Band(results, results, positives, rate, about(rate, rate / 5), tiers)


@pytest.fixture
def report():
    """Builds the figures of a quiet night, with changes to its one outcome."""
    months = [date(2026, month, 1) for month in range(1, 9)]
    shifts = tuple(FeatureMonth(m, 500, 0.1, about(m.month % 3 / 20, 0.08)) for m in months)
    outcome = OutcomeReport(
        name="infected",
        positive=("1",),
        negative=("0",),
        eligible=None,
        actions={"high": "Test soon", "medium": "Clinician decides", "low": "Routine follow-up"},
        model=ModelCard(
            model_id=1,
            method="blend",
            trained_on=date(2026, 1, 5),
            change="first",
            records=2000,
            positives=280,
            prevalence=0.14,
            months=None,
            auc=about(0.76, 0.03),
            log_loss=0.35,
            brier=0.1,
            medium_cut=0.08,
            high_cut=0.22,
            members={},
            importances={"pgi": 0.7, "hgb": 0.3},
            left_out={"site": "constant"},
            clipped_to=(0.005, 0.995),
            tier_policy="default",
        ),
        to_test={"high": 64, "medium": 151, "low": 185},
        unscored={},
        new_records=130,
        new_results=120,
        totals={"positive": 562, "negative": 3439, "pending": 400, "untested": 0},
        quality=Quality(
            "results",
            Calibration(months[0], 2000, 280, about(1, 0.1), about(1, 0.1), about(0.75, 0.03)),
            mean_risk=0.14,
            observed_rate=0.14,
            curve=tuple(band(400, positives) for positives in (12, 24, 44, 70, 130)),
            tiers=(band(900, 36, "low"), band(740, 104, "medium"), band(360, 140, "high")),
            capacity=tuple(
                CapacityStep(
                    risk, n, found, n / 2000, about(found / 280, 0.04), about(net, 0.01), rest
                )
                for risk, n, found, net, rest in [
                    (0.22, 360, 140, 0.04, -0.1),
                    (0.08, 1100, 244, 0.085, 0.065),
                ]
            ),
        ),
        calibration=tuple(
            Calibration(m, 250, 35, about(0.9 + m.month % 3 / 10, 0.3), None, about(0.75, 0.08))
            for m in months
        ),
        balance=tuple(
            Balance(m, 70, 430, 50 * (m.month > 6), 0, about(0.14, 0.03)) for m in months
        ),
        tier_months=tuple(TierMonth(m, 100, 200, 250) for m in months),
        moves=(TierMove("medium", "high", 31),),
        features=tuple(FeatureDrift(name, "number", 0.5, False, shifts) for name in ("pgi", "hgb")),
        subgroups=tuple(
            Subgroup("sex", level, 1000, 900, 140, 0.2, about(1, 0.15), about(0.5, 0.08))
            for level in "fm"
        ),
    )

    def build(*alerts, night=date(2026, 9, 1), **changes):
        raised = tuple(ReportedAlert(alert, date(2026, 9, 1)) for alert in alerts)
        outcomes = (replace(outcome, **changes),)
        return NightReport("clinic", night, night - timedelta(1), 1, raised, (), outcomes)

    return build
