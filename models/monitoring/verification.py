"""How many records each result stands for, once the tiers decide who is tested.

The worklist asks for a test of the high tier and of an audit sample of the rest. If the others
are tested about as often, the tiers are not deciding, and every result counts. If not, those
others were picked by someone who knew more than the model, so only the audit sample is fair.
"""

import polars as pl

FULL_UPTAKE = 0.8
"""A tier tested at this share of the rate of those who were asked is tested in full."""
AUDIT_UPTAKE = 0.6
"""The same for an audit sample that can stand for its tier."""
AUDIT_EVIDENCE = 6.0
"""The Poisson log likelihood ratio that shows an audit sample to be tested more than the rest."""


def verification_weights(strata: pl.DataFrame) -> pl.DataFrame:
    """Add `weight`, `partial` and `fair` to rows of period, tier, audit, records and results.

    The weight is the inverse chance of being tested, scaled so that those who were asked count
    once. A period is not `fair` if some tier has no audit sample to stand for it.
    """
    records, results, audit = pl.col("records"), pl.col("results"), pl.col("audit")
    asked = audit | (pl.col("tier") == "high")

    def total(count: pl.Expr, among: pl.Expr | None = None, *by: str) -> pl.Expr:
        return (count if among is None else count * among).sum().over("period", *by)

    uptake = (total(results, asked) / total(records, asked)).fill_nan(0)
    others = total(records, ~asked, "tier")
    uptake_of_others = total(results, ~asked, "tier") / others
    midway = (uptake + uptake_of_others) / 2
    error = (midway * (1 - midway) * (1 / total(records, asked) + 1 / others)).sqrt()
    partial = (others > 0) & (uptake > 0) & (FULL_UPTAKE * uptake - uptake_of_others > 2 * error)
    audited = total(results, audit, "tier")
    size = total(records, None, "tier")
    weight = (
        pl.when(~pl.col("partial"))
        .then((uptake * size / total(results, None, "tier")).fill_nan(1).clip(1, 2))
        .when(audit & (results > 0))
        .then(uptake * size / audited)
        .otherwise(0.0)
    )
    # An audit sample that is mostly ignored is tested on hunches too.
    due = AUDIT_UPTAKE * uptake * total(records, audit, "tier")
    unfair = pl.col("partial") & ((audited == 0) | (audited < due - 2 * due.sqrt()))
    # So is one that is tested no more often than the rest.
    unasked = pl.col("partial") & ~audit
    drawn, came = (total(count, pl.col("partial") & audit) for count in (records, results))
    rate = (came + total(results, unasked)) / (drawn + total(records, unasked))
    by_chance = drawn * rate
    evidence = (came * (came / by_chance).log() - came + by_chance).fill_nan(0)
    unfair |= pl.col("partial") & ((came <= by_chance) | (evidence < AUDIT_EVIDENCE))
    return strata.with_columns(partial=partial).with_columns(
        weight=weight, fair=~unfair.any().over("period")
    )
