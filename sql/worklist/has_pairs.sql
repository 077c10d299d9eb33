-- Whether any model has a pair. If none has, their reasons would only take time to plan.
select exists (from model_terms where kind = 'pair')
