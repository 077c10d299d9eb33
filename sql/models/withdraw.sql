-- No model of these outcomes is fit to score, so none of their scores is current any more.
update models set in_service = false, held = false where list_contains($outcomes::varchar[], outcome);

insert into store.superseded
select score_id, version_id from store.latest_scores where list_contains($outcomes::varchar[], outcome);
