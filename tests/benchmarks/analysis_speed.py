"""Times each wait of a researcher on a large study, through the command line."""

import os
import tempfile
from pathlib import Path
from shlex import split

from ocubench.analysis.registry import analyses_of
from ocubench.store import Store
from tests.benchmarks.large_store import build_study
from tests.benchmarks.publish import machine, publish, table
from tests.benchmarks.timing import command_cost

SUBJECTS = 3000
# Every visit is analysed. Two of them stand for a test and its retest, which many analyses need.
VISITS = "--condition preop --condition 'month 6' --condition 'month 12' --retest 'month 1' 'month 3'"


def commands(subject):
    """By the row of the table. A row of several commands gives the slowest, and the most memory."""
    contrast = analyses_of("csf")
    straylight = [name for name in analyses_of("straylight") if name not in contrast]
    eye = f"--subject {subject} --eye left --test csf"
    return {
        "`study status`": ["study status study.toml"],
        "`analyze`": ["analyze"],
        f"Any of {len(straylight)} straylight analyses": [f"analyze straylight {x} {VISITS}" for x in straylight],
        f"Any of {len(contrast)} contrast analyses": [f"analyze csf {name} {VISITS}" for name in contrast],
        "`analyze trial`": ["analyze trial --test csf --baseline preop --visit 'month 3' --arms arms.csv"],
        "`analyze groups`": ["analyze groups --test csf --groups arms.csv"],
        "`analyze plan`": ["analyze plan"],
        "`analyze dataset`": ["analyze dataset --arms arms.csv"],
        "`analyze change` or `trend`": [f"analyze {name} {eye}" for name in ("change", "trend")],
        "`norms fit` or `retest`": [
            "norms fit implants --test csf --lens implant",
            "norms retest visits --test csf --retest 'month 1' 'month 3'",
        ],
        "`report`": [f"report --subject {subject}"],
    }


def cost_in(folder, line):
    return command_cost(*split(line), cwd=folder, env=os.environ | {"OCUBENCH_HOME": str(folder)})


def row(label, lines, folder):
    costs = []
    for line in lines:
        costs.append(cost := cost_in(folder, line))
        print(f"{cost.wall_s:5.1f} s, CPU {cost.cpu_s:4.1f} s, {cost.peak_mb:3.0f} MB: {line}", flush=True)
    return [label, f"{max(cost.wall_s for cost in costs):.1f} s", f"{max(cost.peak_mb for cost in costs):.0f} MB"]


def add_second_instrument(folder):
    """Its log has a result for each eye's first visit."""
    with Store(Path(folder, "results.sqlite")) as store:
        runs = store.runs(test="straylight", condition="preop", with_trials=False)
    lines = (f"{run.header.subject},{run.header.eye},{run.day},{run.result.log_s:.2f}\n" for run in runs)
    Path(folder, "log.csv").write_text("subject,eye,date,log_s\n" + "".join(lines))
    cost_in(folder, "import log.csv --instrument C-Quant --same-people")


def main():
    with tempfile.TemporaryDirectory() as folder:
        build_study(folder, SUBJECTS)
        with Store(Path(folder, "results.sqlite")) as store:
            runs, [last] = store.count_runs(), store.runs(condition="month 12", limit=1)
        rows = [row(label, lines, folder) for label, lines in commands(last.header.subject).items()]
        add_second_instrument(folder)
        rows.append(row("`analyze methods`", ["analyze methods --test straylight"], folder))
    about = f"The store has {SUBJECTS:,} subjects and {runs:,} runs. Measured on {machine()}."
    publish("methods/speed.md", "analysis-speed", f"{table(['Command', 'Time', 'Peak memory'], rows)}\n\n{about}")


if __name__ == "__main__":
    main()
