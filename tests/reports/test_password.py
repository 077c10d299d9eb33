"""The mail server's password is used, and written nowhere."""

import base64

import pytest

from riskward.config.email import PASSWORD_VARIABLE


@pytest.mark.parametrize("password", ["open sesame", "wrong sesame", "sesame 芝麻"])
def test_no_file_log_or_message_holds_it(site, checkups, mail_server, monkeypatch, password):
    monkeypatch.setenv(PASSWORD_VARIABLE, password)
    mail_server.start("starttls")
    site.load(checkups(10))
    lines = [f'host = "127.0.0.1"\nport = {mail_server.port}\nca_file = "{mail_server.ca_file}"']
    lines += ['sender = "riskward@example.org"\nto = ["lead@example.org"]']
    site.edit("# [email]", "\n".join(["[email]", *lines]))
    printed = site("run") + site("status", "--format", "json")
    assert bool(mail_server.received) == (password == "open sesame")
    assert (PASSWORD_VARIABLE in printed) == (password != "open sesame")
    written = [printed.encode(), repr(site.rows("from runs, store.settings")).encode()]
    written += [path.read_bytes() for path in site.root.rglob("*") if path.is_file()]
    for secret in (b"sesame", base64.b64encode(password.encode())):
        assert not any(secret in each for each in written)
