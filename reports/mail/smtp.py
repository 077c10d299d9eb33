"""A verified connection to the mail server, and its faults in words that name the fix."""

import os
import smtplib
import ssl
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from email.utils import parseaddr

from riskward.config.email import PASSWORD_VARIABLE, EmailSettings

PORTS = {"starttls": 587, "tls": 465, "none": 25}
TIMEOUT_SECONDS = 30
# A server may scan a mail before it answers, and delivers it even if we have given up by then.
# RFC 5321 asks for this wait.
SENDING_TIMEOUT_SECONDS = 600

# smtplib's errors are OSErrors, but a host or password that it cannot encode is a UnicodeError.
FAULTS = (OSError, UnicodeError)


@contextmanager
def connect(settings: EmailSettings) -> Iterator[smtplib.SMTP]:
    """Connect to the mail server, verify its certificate and log in."""
    address = settings.host, _port(settings)
    encrypted = settings.security != "none"
    context = _verifying(settings) if encrypted else None
    with closing(
        smtplib.SMTP_SSL(*address, timeout=TIMEOUT_SECONDS, context=context)
        if settings.security == "tls"
        else smtplib.SMTP(*address, timeout=TIMEOUT_SECONDS)
    ) as server:
        if settings.security == "starttls":
            server.starttls(context=context)
        if encrypted and (password := os.environ.get(PASSWORD_VARIABLE)):
            server.login(settings.username or parseaddr(settings.sender)[1], password)
        server.ehlo_or_helo_if_needed()
        _set_timeout(server, SENDING_TIMEOUT_SECONDS)
        yield server
        _set_timeout(server, TIMEOUT_SECONDS)
        # The mail is accepted by now, so a rude goodbye is no failure.
        with suppress(OSError):
            server.quit()


def _verifying(settings: EmailSettings) -> ssl.SSLContext:
    """Return a context that checks certificates. Without one, smtplib accepts any."""
    context = ssl.create_default_context(cafile=settings.ca_file)
    if settings.ca_file:
        # From 3.13 on, Python wants extensions that an authority made with openssl often lacks.
        # The chain, the dates and the host's name are still checked.
        context.verify_flags &= ~ssl.VERIFY_X509_STRICT
    return context


def _set_timeout(server: smtplib.SMTP, seconds: float) -> None:
    if server.sock:
        server.sock.settimeout(seconds)


def explain(fault: Exception, settings: EmailSettings) -> str:
    """Return the cause of a fault in sending, and its fix."""
    server = f"{settings.host}:{_port(settings)}"
    match fault:
        case ssl.SSLCertVerificationError() if settings.ca_file:
            return (
                f"The certificate of {server} is not trusted ({fault.verify_message}). "
                f"It must be valid today, name that host, and come from {settings.ca_file}."
            )
        case ssl.SSLCertVerificationError():
            return (
                f"The certificate of {server} is not trusted ({fault.verify_message}). "
                "Check host in [email], or set ca_file to your authority's certificate."
            )
        case FileNotFoundError() | PermissionError() if settings.ca_file:
            return f"{settings.ca_file} cannot be read. Check ca_file in [email]."
        case smtplib.SMTPRecipientsRefused():
            refused = (f"{to} ({_reply(*why)})" for to, why in fault.recipients.items())
            return f"{server} refused {', '.join(refused)}. Correct or remove it in [email] to."
        case smtplib.SMTPResponseException(smtp_code=530 | 534 | 535):
            return (
                f"{server} wants a valid login over an encrypted connection ({fault.smtp_code}). "
                f"Check {PASSWORD_VARIABLE}, and username and security in [email]."
            )
        case smtplib.SMTPResponseException():
            return f"{server} refused the mail ({_reply(fault.smtp_code, fault.smtp_error)})."
        case UnicodeError():
            # Its own text would quote the password.
            return f"Use only ASCII in {PASSWORD_VARIABLE}, and in host and username in [email]."
    return f"No mail could be sent through {server} ({fault}). Check host, port and security."


def _port(settings: EmailSettings) -> int:
    return settings.port or PORTS[settings.security]


def _reply(code: int, text: bytes | str) -> str:
    return f"{code} {text.decode(errors='replace') if isinstance(text, bytes) else text}"
