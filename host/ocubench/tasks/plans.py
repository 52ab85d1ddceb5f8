"""What an adaptive run aims at, and when it stops."""

from typing import NamedTuple

import numpy as np

from ocubench.run_settings import Precision


class Stop(NamedTuple):
    """A run ends once the posterior SD of AULCSF is down to `area_sd`, within these lengths.

    Lucky runs would end too soon on the SD alone. Careless and shallow people take longer to reach it.
    """

    area_sd: float
    fewest_trials: float
    most_trials: float
    usual_trials: float  # the mean length for ordinary people


class Plan(NamedTuple):
    curve_weight: float  # of the curve's mean variance, against 1 for that of AULCSF
    later_curve_weight: float  # the same, once AULCSF is known to the standard precision
    easy_weight: float  # of what an easy stimulus tells, against 1 for what one near threshold tells
    standard: Stop
    high: Stop

    def stop_at(self, precision: Precision) -> Stop:
        return self.high if precision == "high" else self.standard


# For one stimulus a trial, by the number of alternatives. With few, less can be spared for the ends of the curve.
_PLANS = {
    10: Plan(0.2, 1.2, 3.5, Stop(0.085, 32, 110, 39), Stop(0.055, 78, 130, 83)),
    4: Plan(0.15, 0.4, 3.5, Stop(0.088, 43, 160, 53), Stop(0.055, 92, 180, 105)),
    2: Plan(0.06, 0.06, 3.5, Stop(0.088, 85, 220, 97), Stop(0.06, 165, 260, 175)),
}


def plan_for(alternatives: int) -> Plan:
    """Interpolated over the guess rate."""
    guess_rates = [1 / each for each in _PLANS]
    rows = np.array([np.hstack(plan) for plan in _PLANS.values()])
    values = [float(np.interp(1 / alternatives, guess_rates, column)) for column in rows.T]
    return Plan(values[0], values[1], values[2], Stop(*values[3:7]), Stop(*values[7:]))
