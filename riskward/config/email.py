"""Where the reports are mailed, and how often."""

from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from riskward.config.section import Section

PASSWORD_VARIABLE = "RISKWARD_SMTP_PASSWORD"

Weekday = Literal["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]


def _one_address(text: str) -> str:
    """Return the address with its domain in ASCII, the only form that every server takes."""
    from email.headerregistry import Address as Mailbox
    from email.policy import SMTP

    header = SMTP.header_factory("To", text) if text.isprintable() and "@" in text[:-1] else None
    if header is None or header.defects or len(header.addresses) != 1:
        raise ValueError(f"{text!r} is not one mail address, such as lead@example.org")
    [address] = header.addresses
    if address.domain.isascii():
        return text
    domain = address.domain.encode("idna")
    # Python's codec would turn straße.de into strasse.de, which is somebody else's.
    if domain.decode("idna") != address.domain.lower():
        raise ValueError(f"write the domain of {text!r} in its ASCII form, which starts with xn--")
    return str(Mailbox(address.display_name, address.username, domain.decode()))


Address = Annotated[str, AfterValidator(_one_address)]


class EmailSettings(Section):
    """The mail server. Its password is read from RISKWARD_SMTP_PASSWORD, never from this file."""

    host: str = Field(min_length=1, examples=["smtp.example.org"])
    port: int | None = Field(default=None, ge=1, le=65535, examples=[587])
    """By default 587 for starttls, 465 for tls and 25 for none."""
    security: Literal["starttls", "tls", "none"] = "starttls"
    """Or "tls", or "none", which never sends the password."""
    sender: Address = Field(examples=["riskward@example.org"])
    to: tuple[Address, ...] = Field(min_length=1, examples=[["lead@example.org"]])
    username: str | None = Field(default=None, examples=["riskward@example.org"])
    """The login name, if it is not the sender's address."""
    ca_file: Path | None = Field(default=None, examples=["/etc/ssl/hospital-ca.pem"])
    """The certificate of your own authority, if the system does not trust the server's."""
    send: Literal["nightly", "weekly", "when-needed"] = "nightly"
    """Or "weekly", or "when-needed". ACTION, FAILED and new alerts are always mailed at once."""
    weekday: Weekday = "monday"
    """The day of the weekly mail."""

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.username and self.security == "none":
            raise ValueError('a login needs security = "starttls" or "tls"')
        if self.ca_file and not self.ca_file.is_absolute():
            raise ValueError("ca_file must be a whole path, starting with /")
        return self
