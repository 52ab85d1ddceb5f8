"""The patient's report: one visit, on as many pages as it needs."""

import re
from pathlib import Path

from reportlab.platypus import Flowable, KeepTogether, Spacer, Table

from ocubench import __version__
from ocubench.definitions import registered
from ocubench.errors import UsageError
from ocubench.files import written_whole
from ocubench.report import pdf
from ocubench.report.patient.drawing import TONES, draw
from ocubench.report.patient.eye_line import EyeLine, ResultRow, Since
from ocubench.report.patient.summary import Summary

_CHART_HEIGHT = 130
_NO_PADDING = [(f"{side}PADDING", (0, 0), (-1, -1), 0) for side in ("LEFT", "RIGHT")]


def patient_pdf(summary: Summary) -> bytes:
    age = "not given" if summary.age_years is None else summary.age_years
    facts = {summary.eyes[eye]: words for eye, words in summary.eye_facts.items() if words}
    about = [("Subject", "Age", "Visit", *facts), (summary.subject, age, summary.day, *facts.values())]
    story: list[Flowable] = [
        pdf.text(_title(summary), "title"),
        pdf.table(about, (1.3, 0.75, 0.9, *[1.7] * len(facts))),
        *(_section(row, summary.eyes) for row in summary.rows),
        *(pdf.text(words, "note") for words in summary.excluded),
        Spacer(0, 4),
        *_charts([*summary.charts, *summary.history]),
    ]
    explanations = [test.explanation for test in registered() if test.name in {row.name for row in summary.rows}]
    provenance = [f"{line}." for line in (*summary.instruments, f"Runs {', '.join(summary.run_ids)}")]
    story += [pdf.text(" ".join(words), "note") for words in ([*explanations, *summary.notes], provenance)]
    for heading, *paragraphs in summary.plain_words.values():
        story.append(KeepTogether([pdf.text(heading, "heading"), *(pdf.text(each, "plain") for each in paragraphs)]))
    footer = f"ocubench {__version__}. A research instrument, not a cleared medical device."
    whose = f"Subject {summary.subject}, {summary.day}"
    return pdf.document(story, f"Report of {summary.day}", footer, summary.simulated, running_head=whose)


def write_report(summary: Summary, path: Path | None = None, overwrite: bool = False) -> Path:
    """Without a path, into the current folder. Only its owner can read a new file."""
    path, content = path or Path(file_name(summary)), patient_pdf(summary)
    if path.suffix.lower() != ".pdf":
        raise UsageError(f"The report is a PDF, and {path} does not end in .pdf. Give a name such as report.pdf.")
    with written_whole(path, overwrite) as file:
        file.write(content)
    return path


def file_name(summary: Summary) -> str:
    """Safe on any system, whatever the subject's ID holds."""
    subject = re.sub(r"[^\w.-]+", "_", summary.subject)[:40]
    number = f"-{summary.visit_of_day}" * (summary.visit_of_day > 1)
    return f"report-{subject}-{summary.day}{number}{'-simulated' * summary.simulated}.pdf"


def _title(summary: Summary) -> str:
    *others, last = dict.fromkeys(row.test for row in summary.rows)
    return (f"{', '.join(others)} and {last}" if others else last).capitalize()


def _charts(charts: list[dict]) -> list[Table]:
    """Two in a row."""
    width = pdf.WIDTH / 2
    style = [*_NO_PADDING, ("VALIGN", (0, 0), (-1, -1), "TOP"), ("RIGHTPADDING", (0, 0), (-1, -1), 8)]
    cells = [[pdf.text(chart["title"], "label"), draw(chart, width - 8, _CHART_HEIGHT)] for chart in charts]
    return [Table([cells[at : at + 2]], width, style=style, hAlign="LEFT") for at in range(0, len(cells), 2)]


def _section(row: ResultRow, eyes: dict[str, str]) -> Flowable:
    """A line for each eye, with its remarks below it."""
    baselines = any(line.baseline for line in row.cells.values())
    lasts = any(line.last_visit for line in row.cells.values())
    texts = ["Against the norm", *["Since the baseline"] * baselines, *["Since the last visit"] * lasts]
    columns = {"": 11.5, "This visit": 22} | dict.fromkeys(texts, 66.5 / len(texts))  # In hundredths of the page.
    rows: list[list] = [[pdf.text(name, "note") for name in columns]]
    style: list[tuple] = [("LINEBELOW", (0, 0), (-1, 0), *pdf.RULE_LINE), ("RIGHTPADDING", (0, 0), (-1, -1), 0)]
    for eye, name in eyes.items():
        if (line := row.cells.get(eye)) is None and (eye == "both" or set(row.cells) == {"both"}):
            continue
        cells, below = _line(line)
        rows.append([pdf.text(name, "label", TONES[eye]), *cells, *[""] * len(columns)][: len(columns)])
        if line is None or not line.standing:
            style.append(("SPAN", (2, len(rows) - 1), (-1, len(rows) - 1)))
        if below:
            rows.append(["", below, *[""] * (len(columns) - 2)])
            at = len(rows) - 1
            style += [("SPAN", (1, at), (-1, at)), ("NOSPLIT", (0, at - 1), (-1, at))]
        style.append(("LINEBELOW", (0, len(rows) - 1), (-1, len(rows) - 1), *pdf.RULE_LINE))
    heading = pdf.text(", ".join(filter(None, (row.test, row.setting))), "heading")
    table = pdf.table(rows, list(columns.values()), style=style)
    return KeepTogether([heading, table, *([pdf.text(row.between_eyes, "label")] if row.between_eyes else [])])


def _line(line: EyeLine | None) -> tuple[list, list[Flowable]]:
    """The cells, and what stands below them."""
    if line is None:
        return [pdf.text("Not measured", "note")], []
    finding, method = line.finding, pdf.text(f"{line.finding.method}.", "note")
    if line.standing is None:
        why = [pdf.text(" ".join(line.remarks), "cell"), method]
        return [pdf.text(finding.headline, "label", pdf.ALARM), why], []
    today = [pdf.text(finding.headline, "figure"), pdf.text(finding.interval, "note")]
    norm = pdf.text(line.standing.sentence, "cell", pdf.ALARM if line.standing.place == "worse" else None)
    last = _since(line.last_visit) or (pdf.text("That was the baseline", "note") if line.baseline else "")
    remarks = [pdf.text(" ".join(line.remarks), "cell")] if line.remarks else []
    return [today, norm, _since(line.baseline) or pdf.text("No earlier result", "note"), last], [*remarks, method]


def _since(since: Since | None) -> list[Flowable]:
    if since is None:
        return []
    flagged = since.course == "worse" or (since.shape_changed and not since.course)
    when = f"{since.day}{f' ({since.condition})' if since.condition else ''}"
    return [
        pdf.text(f"{since.size} ({since.interval})", "cell"),
        pdf.text(since.verdict, "label" if since.course or flagged else "cell", pdf.ALARM if flagged else None),
        pdf.text(f"was {since.was} on {when}", "note"),
    ]
