import os
import pwd

import polars as pl
import pytest

LETTERS = list("0123456789"), list("abcdefghij")


@pytest.mark.trial
def test_each_decision_is_logged_and_no_patient_is_named(site, checkups, monkeypatch):
    names = pl.format("Ann Smith{}", pl.int_range(400).cast(str).str.replace_many(*LETTERS))
    site.init(checkups().with_columns(name=names), "--model", "logistic")
    site.set("", 'worklist_days = 60\nchange_reason = "a shorter list"')
    site("run")
    monkeypatch.setenv("SUDO_USER", "maria")
    site("models", "rollback", 1, "--reason", "Ann Smithh complained")
    site("models", "release")
    site("models", "promote", 9, "--reason", "refused", status=2)
    site("models", "promote", 1, "--reason", "checked")
    site.load(checkups(60, first_id=500).with_columns(pl.col("hgb") / 10))
    site("alerts", "ack", site.value("select max(alert_id) from alerts"), "--reason", "asked")
    site("loads", "accept", 2, "--reason", "really so")
    site.edit("worklist_days = 60", "worklist_days = 50")
    site("loads", "void", 2, "--reason", "not so")
    site("forget", "r00007", "--yes", "--reason", "a letter from Ms Smithh")
    site("forget", "r00008", "--yes", "--reason", "request 2026/14")

    first, *rest = site.rows("select action, subject, reason from audit_log where not automatic")
    assert first == ("settings", "worklist_days", "a shorter list")
    assert [(action, reason) for action, _, reason in rest] == [
        ("rollback", "(forgotten) complained"),
        ("release", None),
        ("promotion", "checked"),
        ("acknowledgement", "asked"),
        ("accept", "really so"),
        ("settings", None),
        ("void", "not so"),
        ("erasure", "(withheld, since it may name them)"),
        ("erasure", "request 2026/14"),
    ]
    automatic = "select action, subject from audit_log where automatic and reason is not null"
    assert site.rows(automatic) == [("promotion", "model 1")]
    last = "select system_user, sudo_user, now() - logged_at < interval 1 hour from audit_log"
    assert site.rows(last)[-1] == (pwd.getpwuid(os.getuid()).pw_name, "maria", True)
