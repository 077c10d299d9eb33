import asyncio
import ssl
from email.message import EmailMessage

import pytest
import trustme
from cryptography import x509
from cryptography.hazmat.primitives import hashes, serialization
from pydantic import ValidationError

from riskward.config.email import PASSWORD_VARIABLE
from riskward.reports.mail import smtp
from riskward.reports.mail.outbox import Outbox, address

# aiosmtpd warns of its own use of a field that it has deprecated.
pytestmark = pytest.mark.filterwarnings("ignore:Session.login_data")

LEAD = "lead@example.org"


@pytest.fixture
def outbox(tmp_path):
    return Outbox(tmp_path / "outbox")


def post(outbox, subject, settings=None):
    mail = EmailMessage()
    mail["Subject"] = subject
    mail.set_content("名单可用")
    if settings:
        address(mail, settings)
    outbox.put(subject, mail)
    return settings and outbox.deliver(settings)


@pytest.mark.parametrize("security", ["none", "tls"])
def test_delivered_mail_leaves_the_outbox(outbox, mail_server, security):
    mail_server.start(security)
    settings = mail_server.settings(security=security, ca_file=mail_server.ca_file)
    assert post(outbox, "one", settings) is None
    assert mail_server.subjects() == [(LEAD, "one")]
    assert mail_server.received[0][1].get_content().strip() == "名单可用"
    assert list(outbox.folder.iterdir()) == []


def test_starttls_logs_in_with_the_password_from_the_environment(outbox, mail_server, monkeypatch):
    mail_server.start("starttls")
    settings = mail_server.settings(security="starttls", ca_file=mail_server.ca_file)
    assert PASSWORD_VARIABLE in post(outbox, "one", settings)
    for wrong in ("open barley", "芝麻开门"):
        monkeypatch.setenv(PASSWORD_VARIABLE, wrong)
        assert PASSWORD_VARIABLE in outbox.deliver(settings)
        assert wrong not in outbox.trouble()
    monkeypatch.setenv(PASSWORD_VARIABLE, "open sesame")
    assert outbox.deliver(settings) is None
    assert mail_server.logins[-1] == "riskward@example.org"
    assert mail_server.subjects() == [(LEAD, "one")]


@pytest.mark.parametrize("security", ["starttls", "tls"])
@pytest.mark.parametrize("fault", ["unknown authority", "another host"])
def test_an_untrusted_certificate_is_refused(outbox, mail_server, monkeypatch, security, fault):
    monkeypatch.setenv(PASSWORD_VARIABLE, "open sesame")
    mail_server.start(security, "mail.example.org" if fault == "another host" else "127.0.0.1")
    ca_file = mail_server.ca_file if fault == "another host" else None
    trouble = post(outbox, "one", mail_server.settings(security=security, ca_file=ca_file))
    assert "not trusted" in trouble
    assert (mail_server.received, mail_server.logins, len(outbox.waiting())) == ([], [], 1)


def test_nothing_secret_crosses_a_plain_connection(outbox, mail_server, monkeypatch):
    monkeypatch.setenv(PASSWORD_VARIABLE, "open sesame")
    mail_server.start("none")
    assert "STARTTLS" in post(outbox, "one", mail_server.settings(security="starttls"))
    assert mail_server.received == []
    assert outbox.deliver(mail_server.settings(security="none")) is None
    assert mail_server.logins == []


def test_an_outage_delays_mail_and_loses_none(outbox, mail_server):
    settings = mail_server.settings()
    post(outbox, "2026-03-01", settings)
    assert f"127.0.0.1:{mail_server.port}" in post(outbox, "2026-03-02", settings)
    mail_server.start()
    assert outbox.deliver(settings) is None
    assert mail_server.subjects() == [(LEAD, "2026-03-01"), (LEAD, "2026-03-02")]
    assert not any("riskward" in name.lower() for _, mail in mail_server.received for name in mail)


def test_only_the_refused_recipient_is_tried_again(outbox, mail_server):
    mail_server.start()
    mail_server.unknown = {"nures@example.org"}
    mistyped = mail_server.settings(to=[f"Medical lead <{LEAD}>", "nures@example.org"])
    assert "nures@example.org (550 No such user)" in post(outbox, "one", mistyped)
    assert "nures@example.org" in outbox.deliver(mistyped)
    assert outbox.deliver(mail_server.settings(to=[LEAD, "nurse@example.org"])) is None
    assert mail_server.subjects() == [(LEAD, "one"), ("nurse@example.org", "one")]


def test_a_server_that_answers_late_gets_one_copy(outbox, mail_server, monkeypatch):
    monkeypatch.setattr(smtp, "TIMEOUT_SECONDS", 1)
    accept = mail_server.handle_DATA

    async def accept_and_linger(*arguments):
        answer = await accept(*arguments)
        await asyncio.sleep(1.5)
        return answer

    mail_server.handle_DATA = accept_and_linger
    mail_server.start()
    post(outbox, "one", mail_server.settings())
    assert outbox.deliver(mail_server.settings()) is None
    assert mail_server.subjects() == [(LEAD, "one")]


def test_an_ordinary_private_authority_is_trusted_on_python_3_13(outbox, mail_server, monkeypatch):
    """That Python verifies strictly, and `openssl req -x509` leaves out the key usage."""
    usual, authority = ssl.create_default_context, mail_server.authority

    def strict(*arguments, **options):
        context = usual(*arguments, **options)
        context.verify_flags |= ssl.VERIFY_X509_STRICT
        return context

    monkeypatch.setattr(ssl, "create_default_context", strict)
    full = x509.load_pem_x509_certificate(authority.cert_pem.bytes())
    key = serialization.load_pem_private_key(authority.private_key_pem.bytes(), None)
    valid = (full.not_valid_before_utc, full.not_valid_after_utc)
    plain = x509.CertificateBuilder(full.subject, full.subject, key.public_key(), 1, *valid)
    plain = plain.add_extension(x509.BasicConstraints(True, None), critical=True)
    plain = plain.sign(key, hashes.SHA256()).public_bytes(serialization.Encoding.PEM)
    mail_server.start("tls")
    settings = mail_server.settings(security="tls", ca_file=mail_server.ca_file)

    trustme.CA().cert_pem.write_to_path(mail_server.ca_file)
    assert f"come from {mail_server.ca_file}" in post(outbox, "one", settings)
    mail_server.ca_file.write_bytes(plain)
    assert outbox.deliver(settings) is None


def test_a_domain_that_is_not_ascii_holds_up_nobody(outbox, mail_server):
    mail_server.start()
    assert post(outbox, "one", mail_server.settings(to=[LEAD, "护士 <nurse@医院.example>"])) is None
    assert mail_server.subjects() == [(LEAD, "one"), ("nurse@xn--ekrs67m.example", "one")]
    with pytest.raises(ValidationError, match="xn--"):
        mail_server.settings(to=["nurse@straße.example"])


def test_setting_up_a_server_does_not_flood_it_with_old_nights(outbox, mail_server):
    mail_server.start()
    post(outbox, "old")
    post(outbox, "new", mail_server.settings())
    assert mail_server.subjects() == [(LEAD, "new")]
    assert [path.name for path in outbox.folder.iterdir()] == ["old.eml"]


@pytest.mark.parametrize("to", ["lead", "lead@", "a@x.org, b@x.org", "a@x.org\nBcc: b@x.org", ""])
def test_a_recipient_is_exactly_one_address(mail_server, to):
    with pytest.raises(ValidationError, match="not one mail address"):
        mail_server.settings(to=[to])
