"""Did this eye change? Reports and the console ask too, so this package needs neither pandas nor Matplotlib."""

from ocubench.change.comparable import NotComparable
from ocubench.change.comparison import Change, DayToDay
from ocubench.change.history import SubjectHistory, did_change, trend_of
from ocubench.change.trend import Trend

__all__ = ["Change", "DayToDay", "NotComparable", "SubjectHistory", "Trend", "did_change", "trend_of"]
