import socket
import ssl
from email import message_from_bytes, policy

import pytest
import trustme
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from riskward.config.email import PASSWORD_VARIABLE, EmailSettings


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
