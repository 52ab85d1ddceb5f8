"""One sitting of one subject, and the measurements made in it."""

from dataclasses import dataclass, replace
from datetime import date, timedelta

from ocubench.model import values
from ocubench.model.facts import Facts
from ocubench.model.result import Result
from ocubench.model.run import RunHeader, StoredRun
from ocubench.model.values import Json

# Vision may have changed after four hours.
IDLE_LIMIT = timedelta(hours=4)
_CLOCK_JITTER = timedelta(minutes=2)


def is_recent(timestamp: str) -> bool:
    """A time in the future means that the clock was set back, and then nobody knows how long ago it was."""
    return -_CLOCK_JITTER <= values.elapsed(timestamp) <= IDLE_LIMIT


@dataclass(frozen=True)
class Visit:
    """Midnight does not end a visit; four idle hours do. Simulated runs have visits of their own."""

    id: str
    subject: str
    simulated: bool
    started_at: str
    active_at: str
    day: date | None  # On the site's calendar. None where a file gave no date.
    facts: Facts
    plan: dict[str, Json] | None = None  # The latest. None where the runs were made one by one, or imported.

    def includes(self, moment: str) -> bool:
        """Whether that moment is part of this sitting. What a file states with no time is part of none."""
        if not moment:
            return False
        return max(values.elapsed(moment, self.started_at), values.elapsed(self.active_at, moment)) <= IDLE_LIMIT


@dataclass(frozen=True)
class Measurement:
    """What is reported: one run, or all the parts of a test that has several."""

    id: str
    test: str
    result: Result | None
    runs: tuple[StoredRun, ...]
    main_run: StoredRun  # The one whose conditions describe the whole.

    @classmethod
    def of_run(cls, run: StoredRun) -> "Measurement":
        return cls(run.id, run.header.test, run.result, (run,), run)

    @property
    def header(self) -> RunHeader:
        header = self.main_run.header
        return header if header.test == self.test else replace(header, test=self.test)

    @property
    def reliable(self) -> bool:
        return bool(self.result and self.result.reliable)

    @property
    def excluded(self) -> bool:
        """An unreliable part that was repeated adds nothing to the result, so excluding it changes nothing."""
        excluded = [run for run in self.runs if run.excluded]
        return len(excluded) == len(self.runs) or any(run.reliable for run in excluded)

    @property
    def trial_count(self) -> int:
        return sum(run.trial_count for run in self.runs)

    def as_dict(self) -> dict[str, Json]:
        if self.id == self.main_run.id:
            return self.main_run.as_dict()
        header = self.header
        return {
            **(self.result.as_shown() if self.result else {}),
            **{name: getattr(header, name) for name in ("subject", "eye", "test", "simulated")},
            "id": self.id,
            "runs": [run.as_dict() for run in self.runs],
        }
