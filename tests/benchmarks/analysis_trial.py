"""False positives and coverage of `analyze trial`, `groups` and `trend`, over simulated studies."""

import numpy as np

from tests.analysis import test_groups
from tests.analysis.simulated_trial import Design, outcomes
from tests.benchmarks.publish import publish, table
from tests.change import test_trend

PAGE = "methods/statistics.md"
TRIALS = 1000
EFFECT = -0.15
DESIGNS = {
    "30 and 30": Design(),
    "6 and 6": Design((6, 6)),
    "20 and 10, the smaller arm twice as variable": Design((20, 10), (0.1, 0.2)),
    "15 and 15, heavy tails, half with one eye": Design((15, 15), one_eyed=0.5, heavy_tails=True),
}


def main():
    rows = []
    for seed, (name, design) in enumerate(DESIGNS.items()):
        *_, p = outcomes(design, 0, TRIALS, [seed, 0])
        estimates, low, high, _ = outcomes(design, EFFECT, TRIALS, [seed, 1])
        covered = np.mean((low < EFFECT) & (high > EFFECT))
        rows.append([name, f"{np.mean(p < 0.05):.1%}", f"{covered:.1%}", f"{estimates.mean() - EFFECT:+z.3f}"])
    publish(PAGE, "trial", table(["Subjects enrolled", "False positives", "Interval covers", "Bias"], rows))
    equal, unequal = (test_groups.coverage(TRIALS, sizes=sizes) for sizes in ((20, 20), (14, 7)))
    words = (
        f"Its 95% interval held the true difference in {equal:.0%} of simulated studies with 20 people in each group, "
        f"and in {unequal:.0%} with groups of 14 and 7."
    )
    publish(PAGE, "groups", words)
    shares = [f"{test_trend.coverage(visits, times, 4 * TRIALS):.0%}" for times in (1, 1.5) for visits in (3, 8)]
    words = (
        "The 95% interval held the true slope for {} of simulated eyes with 3 visits, and for {} with 8. "
        "For eyes that vary 1.5 times as much as assumed, those shares were {} and {}."
    )
    publish(PAGE, "trend", words.format(*shares))


if __name__ == "__main__":
    main()
