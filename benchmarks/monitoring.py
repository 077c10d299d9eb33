"""Is monitoring silent in quiet years, quick in troubled ones, and does the model recover?

    python benchmarks/monitoring.py --seeds 100 --no-refits    # on arrays, where seeds are cheap
    python benchmarks/monitoring.py --seeds 3 --warehouse      # through real sites
    python benchmarks/monitoring.py --a-month 200 --history 1 --nightly

Positives come back in 1 to 7 days and negatives in 5 to 21.
"""

import argparse
from collections.abc import Callable
from copy import deepcopy
from datetime import date

import numpy as np
import polars as pl
from array_site import ArraySite
from centres import START, Centre, Disturbance, month_start, nights
from tqdm import tqdm
from warehouse_site import WarehouseSite

SHIFTED = "b01"
Figures = dict[str, float]
STARTED: dict[int, tuple[Centre, ArraySite]] = {}
Play = Callable[..., ArraySite]


def quiet(play: Play, _: int) -> Figures:
    """Play a year in which nothing changes."""
    site = play(12)
    severities = [alert.severity for _, alert in site.alerts]
    return {
        "action alerts a year": severities.count("action"),
        "watch alerts a year": severities.count("watch"),
        "promotions a year": len(site.changes),
        "share of the worklist moved a month": sum(moved for *_, moved in site.changes) / 12,
    }


def analyser(play: Play, month: int) -> Figures:
    """Let one lab read half a standard deviation higher."""
    site = play(month + 5, Disturbance(month, analyser=0.5))
    shifts = [
        (alert.subject, alert.branch, alert.severity, alert.facts["others"])
        for night, alert in site.alerts
        if alert.subject and month_start(month) < night <= month_start(month + 1)
    ]
    return {
        "named alone, at action, in the first month": shifts
        == [(Centre.influential, None, "action", [])],
        "alerts in all": sum(night > month_start(month) for night, _ in site.alerts),
        **_recovery(site, month),
    }


def branch_analyser(play: Play, month: int) -> Figures:
    """Let one lab read 0.75 SD higher in one branch. It takes `--branches`."""
    site = play(month + 5, Disturbance(month, analyser=0.75, branch=SHIFTED))
    alerts = [(night, alert) for night, alert in site.alerts if night > month_start(month)]
    named = [
        (night, alert.severity)
        for night, alert in alerts
        if (alert.subject, alert.branch) == (Centre.influential, SHIFTED)
    ]
    own = pl.col("branch") == SHIFTED
    return {
        "named with its branch in the first month": any(
            n <= month_start(month + 1) for n, _ in named
        ),
        "named with its branch within two months": any(
            n <= month_start(month + 2) for n, _ in named
        ),
        "at action": any(severity == "action" for _, severity in named),
        "other alerts": len(alerts) - len(named),
        "error of its mean risk in month 1": abs(_risk_ratio(site, month, own) - 1),
        "error of its mean risk in month 5": abs(_risk_ratio(site, month + 4, own) - 1),
        "error of the others' in month 1": abs(_risk_ratio(site, month, ~own) - 1),
        "error of the others' in month 5": abs(_risk_ratio(site, month + 4, ~own) - 1),
    }


def odds(play: Play, month: int, *, hidden: bool = False) -> Figures:
    """Double the odds."""
    site = play(month + 5, Disturbance(month, odds=2, hidden=hidden))
    caught = any(
        alert.kind in ("calibration", "prevalence") and alert.severity == "action"
        for night, alert in site.alerts
        if month_start(month) < night <= month_start(month + 2)
    )
    return {"action within two months": caught, **_recovery(site, month)}


def hidden_odds(play: Play, month: int) -> Figures:
    """Double the odds, with an analyser that raises the risks just as much."""
    return odds(play, month, hidden=True)


def partial_testing(play: Play, _: int) -> Figures:
    """Test only the high tier and the audit sample."""
    site = play(13, partial=True)
    scores = site.scores().filter(pl.col("day") < month_start(12))
    truth = scores.filter(tier="high")["label"].sum() / scores["label"].sum()
    monthly, pooled = site.sensitivity(month_start(13))
    return {
        "error of the monthly sensitivity": monthly - truth,
        "error of the year's sensitivity": pooled - truth,
        "its absolute error": abs(pooled - truth),
        "mean risk within 10% in the last month": abs(_risk_ratio(site, 11) - 1) <= 0.1,
        "action alerts a year": sum(alert.severity == "action" for _, alert in site.alerts),
    }


def _recovery(site: ArraySite, month: int) -> Figures:
    errors = [abs(_risk_ratio(site, month + later) - 1) for later in (0, 3, 4)]
    return {
        "error of the mean risk in month 1": errors[0],
        "within 10% in month 4": errors[1] <= 0.1,
        "within 10% in month 5": errors[2] <= 0.1,
    }


def _risk_ratio(site: ArraySite, month: int, *among: pl.Expr) -> float:
    scores = site.scores().filter(pl.col("day").dt.month_start() == month_start(month), *among)
    return scores["risk"].mean() / scores["true_risk"].mean()


OF_ANY_CENTRE = (quiet, analyser, odds, hidden_odds, partial_testing)
SCENARIOS = {each.__name__: each for each in (*OF_ANY_CENTRE, branch_analyser)}


def run(scenario: str, seed: int, options: argparse.Namespace) -> Figures:
    def play(
        months: int, disturbance: Disturbance | None = None, *, partial: bool = False
    ) -> ArraySite:
        centre, site = _start(seed, options)
        future = centre.months(range(months), options.a_month, disturbance)
        site.partial = partial
        before: date = START
        for night in nights(months, nightly=options.nightly):
            new = future.filter(pl.col("day").is_between(before, night, closed="left"))
            site.night(night, new)
            before = night
        return site

    # Each centre has its own seasons, so the month of the change need not range over the year.
    return SCENARIOS[scenario](play, seed % 2)


def _start(seed: int, options: argparse.Namespace) -> tuple[Centre, ArraySite | WarehouseSite]:
    """Return a centre and its site after the first night, which a seed's scenarios share."""
    if seed in STARTED:
        return deepcopy(STARTED[seed])
    centre = Centre(seed, options.seasons, options.branches)
    branch = "branch" if options.branches else None
    history = centre.months(range(-options.history, 0), options.a_month)
    if options.warehouse:
        return centre, WarehouseSite(history, options.method, branch)
    STARTED.clear()
    STARTED[seed] = centre, ArraySite(history, options.method, branch, refits=not options.no_refits)
    return deepcopy(STARTED[seed])


def parse_options() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument(
        "--scenarios",
        nargs="+",
        choices=SCENARIOS,
        default=[each.__name__ for each in OF_ANY_CENTRE],
    )
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--first-seed", type=int, default=100)
    parser.add_argument("--a-month", type=int, default=2000, help="checkups")
    parser.add_argument("--branches", type=int, default=0, help="that share them, and are named")
    parser.add_argument("--history", type=int, default=24, help="months before the first night")
    parser.add_argument("--seasons", type=float, default=0.3, help="largest amplitude, in SDs")
    parser.add_argument("--method", default="blend")
    parser.add_argument("--nightly", action="store_true", help="run every night, not monthly")
    level = parser.add_mutually_exclusive_group()
    level.add_argument("--no-refits", action="store_true", help="fit no challengers: far quicker")
    level.add_argument("--warehouse", action="store_true", help="use real sites")
    return parser.parse_args()


def show(scenario: str, runs: list[Figures]) -> None:
    print(f"{scenario}, mean of {len(runs)} seeds (standard error)")
    for name in runs[0]:
        values = np.array([figures[name] for figures in runs], dtype=float)
        error = values.std() / np.sqrt(max(len(runs) - 1, 1))
        print(f"  {name:<45}{values.mean():7.3f} ({error:.3f})")


def main() -> None:
    options = parse_options()
    seeds = range(options.first_seed, options.first_seed + options.seeds)
    runs = [{name: run(name, seed, options) for name in options.scenarios} for seed in tqdm(seeds)]
    for scenario in options.scenarios:
        show(scenario, [figures[scenario] for figures in runs])


if __name__ == "__main__":
    main()
