"""log s, as it is stored and worded."""

from ocubench.definitions.straylight import meaning
from ocubench.errors import UsageError
from ocubench.model.result import Z_95, Interval, Measure, Norm, Result
from ocubench.model.values import Json
from ocubench.straylight import ESD_LIMIT
from ocubench.tables import Row


class StraylightResult(Result):
    measure = Measure("log_s", "interval", "log s", higher_is_better=False)
    plausible = (0.3, 3.5)  # The clearest young eyes have about 0.6. A 0 stands for an empty cell.
    other_columns = ("q",)  # The C-Quant's quality factor. It is kept, and not judged.

    log_s: float | None = None
    interval: Interval | None = None
    sd: float | None = None
    esd: float | None = None
    q: float | None = None
    hint: str | None = None
    fit_bounds: tuple[float, float] | None = None

    @classmethod
    def fields_from(cls, row: Row) -> dict[str, Json] | None:
        """The ESD gives the interval and the verdict."""
        fields, esd = super().fields_from(row), row.optional_number("esd")
        if fields is None:
            return None
        fields |= {"q": q} if (q := row.optional_number("q")) is not None else {}
        if esd is None:
            return fields
        if not 0 < esd <= 2:
            raise UsageError(f"{row.heading('esd')} {esd:g} is not possible. Give it in log units, or leave it empty.")
        interval = fields["interval"] or [fields["log_s"] - Z_95 * esd, fields["log_s"] + Z_95 * esd]
        reason = f"Its ESD of {esd:g} is over the limit of {ESD_LIMIT}." if esd > ESD_LIMIT else None
        return fields | {"esd": esd, "sd": esd, "interval": interval, "reliable": reason is None, "reason": reason}

    def published_norm(self, implanted: bool) -> Norm:
        return meaning.published_norm(implanted)

    def remarks(self, age_years: float | None, lens: str | None) -> list[str]:
        return meaning.remarks(self.estimate, age_years, lens)

    def details(self) -> list[str]:
        return [] if self.esd is None else [f"ESD {self.esd:.3f}"]
