"""The calibration certificate. All of it comes from the record, so any computer prints the same one."""

import math
import re
from collections.abc import Sequence
from pathlib import Path

from reportlab.platypus import Flowable, KeepTogether

from ocubench.calibration import budget, monitor
from ocubench.calibration.verification import spelt
from ocubench.files import written_whole
from ocubench.folders import data_folder
from ocubench.optics.calibration import Calibration, Evidence, Term
from ocubench.optics.flicker import FlickerOptics
from ocubench.report import pdf
from ocubench.report.certificate_plots import curves


def write_certificate(calibration: Calibration, path: Path | None = None, withdrawn: str | None = None) -> Path:
    """`withdrawn` is the reason, if the calibration no longer holds."""
    if path is None:
        path = data_folder() / "calibrations" / f"certificate-{re.sub(r'[^0-9A-Za-z-]', '_', calibration.id)}.pdf"
        path.parent.mkdir(parents=True, exist_ok=True)
    evidence = calibration.evidence
    assert evidence
    verified = [[number, result.name, *spelt(result)] for number, result in enumerate(evidence.verified, 1)]
    story = [
        pdf.text("Calibration certificate", "title"),
        *([pdf.text(f"WITHDRAWN. {withdrawn}", "warning")] if withdrawn else []),
        pdf.table(_identity(calibration, evidence), [1, 3], header=False),
        pdf.text("The unit as found", "heading"),
        pdf.table(_as_found(calibration), [1, 3], header=False),
        pdf.text("Verification at levels that were not fitted", "heading"),
        pdf.table([["", "Quantity", "Error", "Tolerance"], *verified], [0.4, 4, 1.6, 1.6]),
        pdf.text("Signed ______________________________      Date ______________"),
        KeepTogether([pdf.text("Curves", "heading"), pdf.picture(curves(calibration, evidence), dpi=150)]),
        *_budget("Uncertainty of log s, from 0.6 to 2.2", evidence.log_s_budget, "{:.4f}"),
        *_budget("Uncertainty of contrast, from 1% up", evidence.contrast_budget_percent, "{:.1f}%"),
        *_budget("Uncertainty of a background's luminance", evidence.luminance_budget_percent, "{:.1f}%"),
        pdf.text(
            "These are the instrument's share, valid while it passes its daily check. The subject's own scatter of "
            "answers is in each result's interval. Log s and contrast are ratios, so the photometer's absolute scale "
            "cancels in them. Dust and a trial lens add scatter, which ocubench check --scatter measures.",
            "note",
        ),
        pdf.text("Readings: lengths in mm, and the rest in cd/m²", "heading"),
        _readings(evidence),
    ]
    footer = f"ocubench calibration {calibration.id} of unit {calibration.unit_id}"
    with written_whole(path, overwrite=True) as file:
        file.write(pdf.document(story, "Calibration certificate", footer, evidence.simulated))
    return path


def _identity(calibration: Calibration, evidence: Evidence) -> list[list[str]]:
    log_s, contrast = budget.expanded(evidence.log_s_budget), budget.expanded(evidence.contrast_budget_percent)
    luminance = budget.expanded(evidence.luminance_budget_percent)
    of_luminance = f"; ±{luminance:.0f}% of a luminance" if luminance else ""
    return [
        ["Unit", f"{calibration.unit_id}, firmware {evidence.firmware_version}"],
        ["Calibration", f"{calibration.id}, by ocubench {evidence.host_version}"],
        ["Made", f"{calibration.made:%Y-%m-%d %H:%M} UTC" + (f", by {evidence.engineer}" if evidence.engineer else "")],
        ["Due", str(calibration.due)],
        ["Photometer", evidence.photometer],
        ["Uncertainty (k = 2)", f"±{log_s:.3f} in log s; ±{contrast:.1f}% of a contrast{of_luminance}"],
    ]


def _as_found(calibration: Calibration) -> list[list[str]]:
    ring, display, left, right = calibration.ring, calibration.display, calibration.left, calibration.right
    bright, dim = left.bright.cd_m2[-1] / right.bright.cd_m2[-1], left.dim.cd_m2[-1] / right.dim.cd_m2[-1]
    weights = ", ".join(f"{weight:.3f}" for weight in display.weights_rgb)
    eyes = "one eye or both" if calibration.binocular else "one eye"
    return [
        ["Ring", f"{ring.cd_m2:.1f} cd/m², from {ring.inner_deg:.2f}° to {ring.outer_deg:.2f}°"],
        ["Left half field", _ranges(left.bright.cd_m2, left.dim.cd_m2)],
        ["Right half field", _ranges(right.bright.cd_m2, right.dim.cd_m2)],
        ["Left ÷ right", f"bright {bright:.3f}, dim {dim:.3f}; corrected in use"],
        ["Own scatter", f"left {left.scatter_cd_m2:.3f}, right {right.scatter_cd_m2:.3f} cd/m²; cancelled in use"],
        ["Compensation", f"up to log s {math.log10(FlickerOptics(calibration).max_compensation):.2f}"],
        ["Display", f"white {display.white_cd_m2[-1]:.1f} cd/m², black {display.black:.2%} of it"],
        *([["Panel", monitor.DITHER_NOTE]] if monitor.dithers(calibration.monitor_lux) else []),
        ["Tone curve", f"gamma {display.gamma:.2f} at the background; red, green, blue {weights}"],
        ["Viewing", f"at {display.distance_mm:.0f} mm, with {eyes}"],
    ]


def _ranges(bright: Sequence[float], dim: Sequence[float]) -> str:
    return f"bright LED {bright[0]:.3g} to {bright[-1]:.0f} cd/m², dim LED {dim[0]:.3g} to {dim[-1]:.3g} cd/m²"


def _budget(title: str, terms: Sequence[Term], spelling: str) -> list[Flowable]:
    if not terms:
        return []
    rows: list[list[object]] = [[term.source, term.basis, spelling.format(term.sd)] for term in terms]
    total = [pdf.text(words, "label") for words in ("Expanded, k = 2", "", spelling.format(budget.expanded(terms)))]
    table = pdf.table([["Source", "Basis", "SD"], *rows, total], [3, 4.4, 1])
    return [KeepTogether([pdf.text(title, "heading"), table])]


def _readings(evidence: Evidence) -> Flowable:
    cells = [[name, f"{round(value, 4):.5g}"] for name, value in evidence.readings.items()]
    height = math.ceil(len(cells) / 3)
    cells += [["", ""]] * (3 * height - len(cells))
    rows = [[text for cell in cells[row::height] for text in cell] for row in range(height)]
    return pdf.table([["Step", "Reading"] * 3, *rows], [2.1, 1] * 3)
