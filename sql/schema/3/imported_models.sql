-- A site may start from another centre's model.
comment on column models.change is 'first, imported from another centre, refit, a new intercept or slope for the model before, or keep for a challenger that did no better.';
