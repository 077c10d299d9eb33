"""Reports and mail as the commands make them."""

import errno
import os
import re
from email import message_from_bytes, policy

import numpy as np
import polars as pl
import pytest

from riskward.jobs.runtime.open_site import locked
from riskward.paths import SiteFolder


def mails(site):
    paths = sorted((site.root / "reports" / "outbox").glob("*.eml"))
    return [message_from_bytes(path.read_bytes(), policy=policy.default) for path in paths]


def words(mail):
    texts = [part.get_content() for part in mail.walk() if part.get_content_maintype() == "text"]
    return "\n".join([mail["Subject"], *texts])


def latest(site):
    return (site.root / "reports" / "latest.html").read_text(encoding="utf-8")


def use(site, server, more=""):
    with (site.root / "riskward.toml").open("a", encoding="utf-8") as settings:
        settings.write(
            f'\n[email]\nhost = "127.0.0.1"\nport = {server.port}\nsecurity = "none"\n'
            f'sender = "riskward@example.org"\nto = ["lead@example.org"]\n{more}\n'
        )


def fail_with(monkeypatch, error):
    def fail(*_):
        raise error

    monkeypatch.setattr("riskward.jobs.night.load_inbox", fail)


@pytest.fixture
def clinic(site, checkups):
    site.init(checkups(900, labelled=0.8), "--model", "naive-bayes")
    return site


@pytest.mark.trial
def test_a_first_night_mails_its_cross_validated_figures(clinic):
    clinic("run", "--as-of", "2026-03-04")
    [mail] = mails(clinic)
    assert mail["Subject"].startswith("OK: Use today's list. Test the high tier first")
    assert [part.get_content_type() for part in mail.walk() if not part.is_multipart()] == [
        "text/plain", "text/html", "image/png", "text/html",
    ]  # fmt: skip
    [attached] = mail.iter_attachments()
    alone = re.sub(r'(?s)<nav class="nights".*?</nav>\n', "", latest(clinic))
    assert attached.get_content().splitlines() == alone.splitlines()
    text = mail.get_body(["plain"]).get_content()
    for people in clinic.column(
        "select count(*) from worklist group by action having count(*) >= 10"
    ):
        assert f"On the list: {people}" in text
    assert re.search("model on ≈?720 past results", text)
    assert f"AUC {clinic.value('select auc from models'):.2f}" in latest(clinic)
    assert not any(id in words(mail) for id in clinic.column("select record_id from clean_records"))


@pytest.mark.trial
def test_too_few_results_are_never_ok_even_once_acknowledged(clinic, checkups):
    clinic("run", "--as-of", "2026-01-05")
    clinic.load(checkups(12, seed=3, first_id=3000).drop("infected"))
    assert "0 came since the first list, of 5 Jan" in clinic("run", "--as-of", "2026-01-07")
    assert "four weeks" not in latest(clinic)
    clinic.load(checkups(400, seed=1, first_id=1000))
    clinic("run", "--as-of", "2026-01-20")
    assert "<title>OK: Use" in latest(clinic)
    clinic.load(checkups(12, seed=2, first_id=2000))
    clinic("run", "--as-of", "2026-03-05")
    clinic("alerts", "ack", clinic.value("select alert_id from open_alerts"), "--reason", "known")
    clinic("report")
    assert "<title>WATCH: " in latest(clinic)
    assert "Too few results to judge" in latest(clinic)


def test_a_first_list_of_noise_is_not_to_be_used(site, checkups):
    # Each record has a twin with the other result, so no model can do better than a coin.
    twins = pl.concat([checkups(150)] * 2).with_columns(
        id=pl.int_range(300), infected=np.repeat([0, 1], 150)
    )
    site.init(twins, "--model", "naive-bayes")
    site("run")
    assert mails(site)[0]["Subject"].startswith("ACTION: Do not use today's list")
    assert "Test soon" not in mails(site)[0].get_body(["html"]).get_content()


def test_a_handful_of_records_gives_no_list_and_no_count(site, checkups):
    site.init(checkups(7), "--language", "zh")
    site("run")
    [mail] = mails(site)
    assert "尚无名单" in mail["Subject"]
    assert "阳性: <10" in words(mail)
    assert "不足 10 人" in latest(site)


@pytest.mark.trial
def test_names_stay_text_in_the_page_and_the_headers(site, checkups):
    name = '<b>"ill"</b>\nBcc: x@example.org'
    records = checkups(600).with_columns(pl.col("sex") + '<img src="x">', other=pl.lit(None))
    records = records.rename({"infected": name, "hgb": "<script>血红蛋白"})
    records = records.with_columns(other=pl.Series([1] + [0] * 599))
    site.init(records, "--outcome", name, "--outcome", "other", "--model", "naive-bayes")
    site.set("monitoring", 'subgroups = ["sex"]')
    site("run")
    [mail] = mails(site)
    assert "Bcc" not in mail
    assert not any(tag in latest(site) for tag in ("<script", "<img", '<b>"ill'))
    for escaped in ("&lt;script&gt;血红蛋白", "&lt;b&gt;&#34;ill", "&lt;img src=&#34;x"):
        assert escaped in latest(site)


@pytest.mark.trial
def test_rare_levels_odd_cells_and_refused_files_are_not_quoted(site, checkups):
    first_few = pl.int_range(pl.len()) < 4
    records = checkups(600).with_columns(
        sex=pl.when(first_few).then(pl.lit("intersex")).otherwise("sex"),
        hgb=pl.when(first_few).then(pl.lit("ask Dr Okafor")).otherwise(pl.col("hgb").cast(str)),
    )
    site.init(records, "--model", "naive-bayes")
    site.set("monitoring", 'subgroups = ["sex"]')
    site.drop("Private Name,13800138000\n", name="private-name.csv")
    site("run")
    [mail] = mails(site)
    assert mail["Subject"].startswith("ACTION")
    assert "(other)" in site.column("select level from recent_subgroup_performance")
    assert "not a number</td><td>&lt;10<" in latest(site)
    assert not any(
        text in words(mail).lower() for text in ("intersex", "okafor", "wang", "1380013")
    )


@pytest.mark.trial
def test_a_night_outlasts_an_outage_and_the_next_sends_both_mails(clinic, mail_server):
    use(clinic, mail_server)
    clinic("run", "--as-of", "2026-03-04")
    assert clinic.value("select count(*) from current_risk") == 900
    mail_server.start()
    clinic("run", "--as-of", "2026-03-05")
    assert [subject[-11:-1] for _, subject in mail_server.subjects()] == [
        "2026-03-04",
        "2026-03-05",
    ]
    assert mails(clinic) == []


@pytest.mark.trial
def test_report_send_tries_the_set_up_whatever_the_cadence(clinic, mail_server):
    assert "riskward run" in clinic("report", status=2)
    assert "[email]" in clinic("report", "--send", status=2)
    use(clinic, mail_server, 'send = "when-needed"')
    clinic("run")
    page = latest(clinic)
    assert mails(clinic) == []
    assert f"127.0.0.1:{mail_server.port}" in clinic("report", "--send", status=1)
    mail_server.start()
    clinic("report", "--send")
    assert len(mail_server.received) == 1
    assert latest(clinic) == page


def test_a_failed_night_mails_its_cause_but_not_the_errors_text(clinic, monkeypatch):
    fail_with(monkeypatch, ValueError("could not read Private Name, r00007, 131.5"))
    with pytest.raises(ValueError, match="Private Name"):
        clinic("run")
    [mail] = mails(clinic)
    assert mail["Subject"].startswith("FAILED: ")
    assert "ValueError, in load)" in words(mail)
    assert not any(
        value in words(mail) + latest(clinic) for value in ("Private", "r00007", "131.5")
    )
    clinic("report")
    assert "FAILED" in latest(clinic)


def test_a_full_disk_is_mailed_without_the_outbox(clinic, mail_server, monkeypatch):
    use(clinic, mail_server)
    mail_server.start()

    def full(*_):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    monkeypatch.setattr(os, "fsync", full)
    assert "No space left" in clinic("run", status=1)
    assert "Free some disk space" in mail_server.subjects()[0][1]


@pytest.mark.parametrize("mistake", ["result_dayz = 3", "this is not TOML"])
def test_broken_settings_are_mailed_and_change_nothing(clinic, mail_server, mistake):
    use(clinic, mail_server)
    mail_server.start()
    clinic.set(None, mistake)
    before = clinic.contents()
    clinic("run", status=2)
    assert "Correct the settings" in mail_server.subjects()[0][1]
    assert clinic.contents() == before


def test_a_run_that_meets_another_command_is_no_failed_night(clinic):
    with locked(SiteFolder(clinic.root)):
        clinic("run", status=2)
    assert list((clinic.root / "reports").iterdir()) == []


def test_a_report_that_fails_does_not_deny_the_new_list(clinic, monkeypatch):
    monkeypatch.setattr("riskward.jobs.steps.report.read_report", lambda *_: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        clinic("run")
    assert "list has no report" in (clinic.root / "reports" / "latest.html").read_text()
