import json

import pytest

from riskward import __version__


def test_an_old_score_leads_to_what_made_it_and_can_be_computed_again(running):
    [(hgb,)] = running.rows("select hgb from clean_records where id = 'r00399'")
    running("ingest", running.file("id,hgb\nr00399,99\n", "correction.csv"))
    running.set("model", "clip_upper = 0.9")
    running("run")

    theirs = "where record_id = 'r00399'"
    audit = running.rows(
        "select score_id, model_id, code_version, settings, model_settings from score_audit"
        f" {theirs} order by score_id"
    )
    assert [
        (model, code, *(json.loads(each)["model"]["clip_upper"] for each in settings))
        for _, model, code, *settings in audit
    ] == [(1, __version__, 0.995, 0.995), (1, __version__, 0.9, 0.995), (2, __version__, 0.9, 0.9)]

    first, second = (f"where score_id = {row[0]}" for row in audit[:2])
    sources = "select file, file_row from score_sources {} order by load_id"
    [origin] = running.rows(sources.format(first))
    assert running.rows(sources.format(second)) == [origin, ("file 2", 2)]
    values = f"select value::double from score_terms {theirs} and feature = 'hgb' order by score_id"
    assert running.column(values) == [hgb, 99, 99]

    stored = dict(running.rows("select score_id, logit from scores"))
    again = dict(running.rows("select score_id, sum(contribution) from score_terms group by all"))
    assert again == pytest.approx(stored, abs=1e-9)
