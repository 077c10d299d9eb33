"""Mail waits in a folder until every recipient has it, so an outage delays it and loses nothing.

A mail's progress is kept in headers of its own file, which is replaced in one step.
"""

import smtplib
from contextlib import suppress
from dataclasses import dataclass
from email.message import EmailMessage
from email.parser import BytesParser
from email.policy import SMTP
from email.utils import parseaddr
from pathlib import Path

from riskward.config.email import EmailSettings
from riskward.paths import SHARED_FOLDER, make_folder, replacing
from riskward.reports.mail import smtp

# Not every relay passes 8-bit text, and refolding a header can add spaces to it.
POLICY = SMTP.clone(cte_type="7bit", refold_source="none")

DELIVERED, TROUBLE = "X-Riskward-Delivered", "X-Riskward-Trouble"
MAX_HEADER_BYTES = 1 << 16


@dataclass(frozen=True)
class Outbox:
    """A folder of mail that has not reached all of its recipients yet."""

    folder: Path

    def put(self, name: str, mail: EmailMessage) -> None:
        """Store a mail. It takes the place of an earlier one of that name that still waits."""
        make_folder(self.folder, SHARED_FOLDER)
        with replacing(self.folder / f"{name}.eml") as draft:
            draft.write_bytes(mail.as_bytes(policy=POLICY))

    def waiting(self) -> list[Path]:
        """Return the mail that is due, oldest first. That written with no server set only stays."""
        return [path for path in sorted(self.folder.glob("*.eml")) if "To" in _headers(path)]

    def trouble(self) -> str | None:
        """Return why mail is waiting, with the fix."""
        troubles = (_headers(path)[TROUBLE] for path in reversed(self.waiting()))
        return next((str(trouble) for trouble in troubles if trouble), None)

    def deliver(self, settings: EmailSettings) -> str | None:
        """Send each waiting mail to the recipients who lack it, and return any trouble."""
        if waiting := self.waiting():
            try:
                with smtp.connect(settings) as server:
                    for path in waiting:
                        self._send(path, server, settings)
            except smtp.FAULTS as fault:
                for path in self.waiting()[-1:]:
                    self._keep(path, _read(path), smtp.explain(fault, settings))
        return self.trouble()

    def _send(self, path: Path, server: smtplib.SMTP, settings: EmailSettings) -> None:
        mail = _read(path)
        delivered = {str(address) for address in mail.get_all(DELIVERED, [])}
        lacking = {parseaddr(to)[1] for to in settings.to} - delivered
        del mail[DELIVERED], mail[TROUBLE]
        address(mail, settings)
        try:
            # smtplib raises when all are refused, but only returns a partial refusal.
            if lacking and (refused := server.send_message(mail, to_addrs=sorted(lacking))):
                delivered |= lacking - set(refused)
                raise smtplib.SMTPRecipientsRefused(refused)
        except (smtplib.SMTPRecipientsRefused, smtplib.SMTPResponseException) as fault:
            for recipient in sorted(delivered):
                mail[DELIVERED] = recipient
            self._keep(path, mail, smtp.explain(fault, settings))
        else:
            path.unlink()

    def _keep(self, path: Path, mail: EmailMessage, trouble: str) -> None:
        del mail[TROUBLE]
        mail[TROUBLE] = " ".join(trouble.split())
        self.put(path.stem, mail)


def address(mail: EmailMessage, settings: EmailSettings) -> None:
    """Set a mail's sender and recipients to those of today's settings."""
    del mail["From"], mail["To"]
    mail["From"] = settings.sender
    mail["To"] = ", ".join(settings.to)


def _read(path: Path) -> EmailMessage:
    return BytesParser(EmailMessage, policy=POLICY).parsebytes(path.read_bytes())


def _headers(path: Path) -> EmailMessage:
    head = b""
    # It may have been sent just now.
    with suppress(FileNotFoundError), path.open("rb") as file:
        head = file.read(MAX_HEADER_BYTES)
    return BytesParser(EmailMessage, policy=POLICY).parsebytes(head, headersonly=True)
