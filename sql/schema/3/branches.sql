-- Shifts are sought, named and corrected in each branch.
alter table alerts add column branch varchar;
comment on column alerts.branch is 'The branch that it is about. NULL is the whole site.';

create table branch_corrections (
    outcome varchar not null,
    model_id integer not null,
    branch varchar not null,
    feature varchar not null,
    since date not null,
    factor double not null,
    amount double not null,
    logit_change double not null
);
comment on table branch_corrections is 'One row per model and shifted reading of one branch that it allows for.';
comment on column branch_corrections.branch is 'The branch, as its column spells it.';
comment on column branch_corrections.since is 'The first checkup day with the shifted reading.';
comment on column branch_corrections.factor is 'How many times as high the feature reads. 1 if the shift is an amount.';
comment on column branch_corrections.amount is 'How much higher it reads, in its own unit. 0 if the shift is a factor.';
comment on column branch_corrections.logit_change is 'What the model adds to the logits of the branch for it, as part of the branch''s term.';

-- The shifted readings that monitoring has found, for retraining to weigh against the results.
create table store.branch_shifts (
    outcome varchar not null,
    branch varchar not null,
    feature varchar not null,
    since date not null
);
