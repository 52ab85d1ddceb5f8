"""AULCSF, and the curve that it sums up. Frequencies are in cycles/degree, and sensitivities are log10."""

import math
from typing import Annotated, ClassVar

from pydantic import Field, model_validator

from ocubench.csf.areas import AULCSF_BAND, BANDS
from ocubench.definitions.formatter import figure_text
from ocubench.model.result import Interval, Measure, Part, Result
from ocubench.model.values import Json

# Results of version 1 do not say which frequencies were shown. The bench has none finer than this.
_BENCH_FREQUENCIES = (1.19, 30.95)
_FLOORED = {name + end for name in ("curve", "log_sensitivity", "peak_log_sensitivity") for end in ("", "_interval")}
_PARAMETER_COLUMNS = {
    "peak_gain": "parameter_peak_gain",
    "peak_frequency": "parameter_peak_frequency_cpd",
    "bandwidth": "parameter_bandwidth_octaves",
    "truncation": "parameter_truncation",
}
Frequency = Annotated[str, Field(pattern=r"^\d+(\.\d+)?$")]
NOT_SEEN = 0.005  # A log S below this prints as 0.00: even full contrast is not seen.


class ContrastResult(Result):
    measure = Measure("aulcsf", "aulcsf_interval", "AULCSF", higher_is_better=True)
    plausible = (0.0, 4.0)
    extra_columns: ClassVar = {"acuity_is_lower_bound": bool, **dict.fromkeys(_PARAMETER_COLUMNS.values(), float)}

    task: str | None = None
    aulcsf: float | None = None
    aulcsf_interval: Interval | None = None
    aulcsf_low_band: float | None = None
    aulcsf_low_band_interval: Interval | None = None
    aulcsf_middle_band: float | None = None
    aulcsf_middle_band_interval: Interval | None = None
    aulcsf_high_band: float | None = None
    aulcsf_high_band_interval: Interval | None = None
    hwci: float | None = None
    acuity: float | None = None
    acuity_interval: Interval | None = None
    acuity_is_lower_bound: bool | None = None  # The cut-off lies beyond what was shown.
    peak_frequency: float | None = None
    peak_frequency_interval: Interval | None = None
    peak_log_sensitivity: float | None = None
    peak_log_sensitivity_interval: Interval | None = None
    parameters: dict[str, float] | None = None  # peak_gain, peak_frequency, bandwidth and truncation.
    parameters_interval: dict[str, Interval] | None = None
    log_sensitivity: dict[Frequency, float | None] | None = None  # By frequency, such as "1.5".
    log_sensitivity_interval: dict[str, Interval | None] | None = None
    tested_frequencies: tuple[float, float] | None = None  # The lowest and the highest that were shown.
    frequencies: list[float] | None = None
    curve: list[float] | None = None  # At `frequencies`.
    curve_interval: list[Interval] | None = None

    @model_validator(mode="before")
    @classmethod
    def _without_extrapolation(cls, issued: dict[str, Json]) -> dict[str, Json]:
        """Earlier releases issued a log S below 0, and a cut-off beyond the finest detail that was shown."""
        fields = issued | {name: _floored(issued[name]) for name in issued.keys() & _FLOORED}
        if (acuity := issued.get("acuity")) is None or "acuity_is_lower_bound" in issued:
            return fields
        finest = (issued.get("tested_frequencies") or _BENCH_FREQUENCIES)[1]
        if acuity <= finest:
            return fields | {"acuity_is_lower_bound": False}
        bound = min(finest, *(issued.get("acuity_interval") or [finest]))
        return fields | {"acuity": bound, "acuity_interval": None, "acuity_is_lower_bound": True}

    def extra_cells(self) -> dict[str, Json]:
        """With log S at every frequency that the result has, such as those of a user's own experiment."""
        parameters, sensitivities = self.parameters or {}, self.log_sensitivity or {}
        return {
            "acuity_is_lower_bound": self.acuity_is_lower_bound,
            **{column: parameters.get(name) for name, column in _PARAMETER_COLUMNS.items()},
            **{sensitivity_column(cpd): value for cpd, value in sensitivities.items()},
        }

    def parts(self) -> dict[str, Part]:
        whole = math.log(AULCSF_BAND[1] / AULCSF_BAND[0])
        return {
            f"{name} band": Part(self.figure(f"aulcsf_{name}_band"), math.log(high / low) / whole)
            for name, (low, high) in BANDS.items()
            if getattr(self, f"aulcsf_{name}_band_interval")
        }

    def remarks(self, age_years: float | None, lens: str | None) -> list[str]:
        if self.acuity is None or self.peak_log_sensitivity is None:
            return []
        coarsest, finest = self.tested_frequencies or _BENCH_FREQUENCIES
        best = 100 * 10**-self.peak_log_sensitivity
        limit = f"{'at least' if self.acuity_is_lower_bound else 'up to'} {self._acuity_text()}"
        remarks = [f"Sees {best:.{1 if best >= 1 else 2}f}% contrast at best, and {limit} cycles/degree."]
        if finest < 0.85 * AULCSF_BAND[1] and self.acuity_is_lower_bound:
            remarks.append(f"Above {finest:.3g} cycles/degree the curve, and so part of AULCSF, is extrapolated.")
        if 0.85 * coarsest > AULCSF_BAND[0]:
            remarks.append(f"Below {coarsest:.3g} cycles/degree the curve, and so part of AULCSF, is extrapolated.")
        return remarks

    def details(self) -> list[str]:
        found = sorted(
            (float(name), value) for name, value in (self.log_sensitivity or {}).items() if value is not None
        )
        columns = [(f"{cpd:.3g}", "not seen" if value < NOT_SEEN else f"{value:.2f}") for cpd, value in found]
        lines = [
            label + "".join(column[row].rjust(2 + max(map(len, column))) for column in columns)
            for row, label in enumerate(("cycles/degree  ", "log sensitivity"))
        ]
        if self.acuity and not self.acuity_is_lower_bound:
            lines.append(f"Cut-off {figure_text(self.figure('acuity'), int(self.acuity < 10))} cycles/degree")
        if shape := self.parameters:
            lines.append(
                f"Parameters: peak gain {shape['peak_gain']:.0f} at {shape['peak_frequency']:.2f} cycles/degree, "
                f"bandwidth {shape['bandwidth']:.1f} octaves, truncation {shape['truncation']:.2f} log"
            )
        return lines

    def _acuity_text(self) -> str:
        """A lower bound is rounded down."""
        assert self.acuity is not None
        digits = int(self.acuity < 10)
        value = math.floor(self.acuity * 10**digits) / 10**digits if self.acuity_is_lower_bound else self.acuity
        return f"{value:.{digits}f}"


def sensitivity_column(cpd: str) -> str:
    return f"log_sensitivity_{cpd.replace('.', '_')}_cpd"


def _floored(value: Json) -> Json:
    """A number, or a list or object of numbers or of intervals."""
    if isinstance(value, dict):
        return dict(zip(value, _floored(list(value.values())), strict=True))
    if not isinstance(value, list | tuple):
        return value if value is None or value > 0 else 0.0
    # Most items need no change, and are passed over without a call: a large store has millions.
    if value and isinstance(value[0], list | tuple):
        return [ends if ends and ends[0] >= 0 else _floored(ends) for ends in value]
    return value if None not in value and min(value, default=0) >= 0 else list(map(_floored, value))
