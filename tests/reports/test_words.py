from string import Formatter

import pytest

from riskward.reports.i18n.translator import Translator, alert_message, catalogue, number, percent
from riskward.types.alert import Alert
from riskward.types.alert_kinds import KINDS, NO_USABLE_LIST


@pytest.fixture
def hit_rate(monkeypatch):
    what = "{subject}: {found:people} of {tested:people} {tested:test|tests} ({share:rate})."
    monkeypatch.setitem(catalogue(), "alert.hits.what", {"en": what})
    monkeypatch.setitem(catalogue(), "alert.hits.do", {"en": "Read {detail:private}."})

    def alert(found, tested):
        facts = {"found": found, "tested": tested, "share": found / tested, "detail": "row 7"}
        return Alert("prevalence", "watch", "hits", subject="{pgi}", facts=facts)

    return alert


def test_the_warehouse_gets_an_alert_in_full(hit_rate):
    assert alert_message(hit_rate(3, 48), "en") == "{pgi}: 3 of 48 tests (6.2%). Read row 7."


@pytest.mark.parametrize(
    ("found", "tested", "said"),
    [
        (12, 48, "12 of 48 tests (25%)"),
        (0, 48, "0 of 48 tests (0%)"),
        (3, 48, "fewer than 10 of at least 40 tests (–)"),
        (45, 48, "at least 40 of at least 40 tests (–)"),
        (1, 1, "fewer than 10 of fewer than 10 tests (–)"),
    ],
)
def test_a_report_hides_small_counts_their_complements_and_rates(hit_rate, found, tested, said):
    what, do = Translator("en", suppress_small_counts=True).alert(hit_rate(found, tested))
    assert what == f"{{pgi}}: {said}."
    assert "row 7" not in do


def test_every_entry_quotes_the_same_facts_in_every_language():
    def facts(text):
        fields = Formatter().parse(text)
        quoted = {(name, spec) for _, name, spec, _ in fields if name and "|" not in spec}
        return quoted - {("comma", "")}

    for key, entry in catalogue().items():
        assert set(entry) == {"en", "zh"}, key
        assert facts(entry["en"]) == facts(entry["zh"]), key


@pytest.mark.parametrize("language", ["en", "zh"])
def test_every_alert_says_what_happened_and_what_to_do(language):
    causes = [cause for kind in KINDS.values() for cause in kind.causes.split()]
    needed = [f"alert.{cause}.{part}" for cause in causes for part in ("what", "do")]
    worded = [key for key, entry in catalogue().items() if entry.get(language)]
    assert sorted(needed) == sorted(key for key in worded if key.startswith("alert."))


def test_all_advice_belongs_to_a_kind_or_a_cause():
    keys = [key.split(".") for key in catalogue()]
    topics = {key[1] for key in keys if key[0] == "verdict" and len(key) > 2}
    causes = {cause for kind in KINDS.values() for cause in kind.causes.split()}
    assert topics - set(KINDS) - causes == {"other", *NO_USABLE_LIST.values()}


def test_advice_quotes_no_fact_that_its_alert_may_lack():
    def facts(key):
        text = catalogue().get(key, {"en": ""})["en"]
        return {name for _, name, _, _ in Formatter().parse(text) if name}

    for name, kind in KINDS.items():
        for cause in (each for each in kind.causes.split() if not each.startswith("study_")):
            known = facts(f"alert.{cause}.what") | facts(f"alert.{cause}.do")
            for part in ("caution", "action", "care", "lead", "engineer"):
                topics = NO_USABLE_LIST.get(cause), cause, name, "other"
                keys = (f"verdict.{topic}.{part}" for topic in topics)
                key = next(key for key in keys if key in catalogue())
                assert facts(key) <= known | {"outcome", "subject", "do", "alert_id"}, (cause, key)


def test_chinese_sets_only_latin_names_apart():
    say = Translator("zh")
    assert say("verdict.unit_change.action", subject="尿酸") == "请确认尿酸的单位"
    assert say("verdict.unit_change.action", subject="pgi") == "请确认 pgi 的单位"
    assert say("because.if_typical", feature="性别", value="男", effect="无") == "性别 男：无"


def test_figures_are_rounded_for_reading():
    assert [number(x) for x in (0, 12345.6, 28.14, 0.004567, 99.99)] == [
        "0", "12,346", "28.1", "0.00457", "100",
    ]  # fmt: skip
    assert [percent(x) for x in (0, 0.0001, 0.034, 0.184, 0.998, 1)] == [
        "0%", "<0.1%", "3.4%", "18%", "99.8%", "100%",
    ]  # fmt: skip


def test_dates_read_naturally():
    assert Translator("en").date("2026-03-04") == "4 Mar 2026"
    assert Translator("zh").date("2026-03-04") == "2026年3月4日"


@pytest.mark.parametrize(
    ("language", "columns", "said"),
    [
        ("en", ["urea", "Glucose, fasting"], "urea, Glucose, fasting,"),
        ("zh", ["urea", "Glucose, fasting"], "urea、Glucose, fasting 列"),
        ("zh", "urea, urate", "urea, urate 列"),
    ],
)
def test_names_are_listed_as_the_language_lists_them(language, columns, said):
    facts = {"columns": columns, "count": 2, "importance": 0.3}
    alert = Alert("missingness", "action", "column_absent", facts=facts)
    assert said in alert_message(alert, language)
