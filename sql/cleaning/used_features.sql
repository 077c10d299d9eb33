-- The columns that any model, past or present, has a term for.
select distinct feature from model_terms where feature is not null
