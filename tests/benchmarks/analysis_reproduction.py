"""Runs each reproduction as a user would, figures included, and publishes its numbers. Arguments choose papers."""

import json
import os
import subprocess
import sys
import tempfile

from ocubench.analysis.reproduction import PAPERS, PROCEDURES
from tests.benchmarks.publish import machine, publish, table

# The figures that the manual shows, and its words for each. The command prints them all.
SHOWN = {
    "share of runs to redo at ESD 0.1": "Share of runs with ESD over 0.1",
    "share of pairs to exclude for a cumulative SD of 0.1": "Share of pairs to exclude for an SD of 0.1",
    "share of eyes with a substandard run": "Share of eyes with a substandard run",
    "r of pairs within ESD 0.1": "Correlation of pairs within ESD 0.1",
    "r of the other pairs": "Correlation of the other pairs",
    "MDCc of ESD group 1": "MDCc of group 1",
    "MDCc of ESD group 8": "MDCc of group 8",
    "SD of H2 − H1": "SD of the retest difference",
    "F of luminance on the curve": "F statistic of luminance on the curve",
    "HWCI in H1, 10 rows": "HWCI, 10 rows",
    "HWCI in H1, 50 rows": "HWCI, 50 rows",
    "test-retest r, 10 rows": "Retest correlation, 10 rows",
    "test-retest r, 50 rows": "Retest correlation, 50 rows",
    "sensitivity for H1 − L, 10 rows": "Share of dim-light losses detected, 10 rows",
    "sensitivity for H1 − L, 50 rows": "Share of dim-light losses detected, 50 rows",
    "observers for 0.1 log, 50 rows": "Observers needed to show 0.1 log units",
}
# What a procedure gains where the paper gives no number: analysis, row, column.
GAINS = {
    "coppens-2006": {
        "Repeated-measure SD of all pairs": ("repeatability", 0, "repeated_measure_sd"),
        "Pairs issued as reliable": ("repeatability", -1, "pairs"),
        "Their repeated-measure SD": ("repeatability", -1, "repeated_measure_sd"),
    },
    "hou-2016": {
        "Repeated-measure SD of AULCSF": ("agreement", 3, "value"),
        "Intraclass correlation": ("agreement", -1, "value"),
    },
}


def reproduced(paper, procedure):
    with tempfile.TemporaryDirectory() as folder:
        command = ["ocubench", "reproduce", paper, "--procedure", procedure, "--json", "--output", folder]
        cpu_s = sum(os.times()[2:4])
        done = subprocess.run([sys.executable, "-m", *command], stdout=subprocess.PIPE, check=True)
        return json.loads(done.stdout), f"{sum(os.times()[2:4]) - cpu_s:.0f} s"


def number(value):
    return f"{value:,.0f}" if abs(value) >= 100 or value == round(value) else f"{value:z.3f}"


def main():
    for paper in sys.argv[1:] or PAPERS:
        outcomes, seconds = zip(*(reproduced(paper, procedure) for procedure in PROCEDURES), strict=True)
        rows = [
            [SHOWN[one["name"]], *map(number, (one["published"], one["simulated"], other["simulated"]))]
            for one, other in zip(*(outcome["figures"] for outcome in outcomes), strict=True)
            if one["name"] in SHOWN
        ]
        for label, (name, row, column) in GAINS[paper].items():
            tables = [{each["name"]: each["table"] for each in outcome["analyses"]}[name] for outcome in outcomes]
            one, other = (number(each[row][column]) for each in tables)
            rows.append([label, "", one, other])
        figures = table(["Figure", "Paper", "`published`", "`adaptive`"], rows)
        times = f"With plots, `published` takes {seconds[0]} and `adaptive` {seconds[1]} of CPU on {machine()}."
        publish("methods/reproduction.md", paper, f"{figures}\n\n{times}")


if __name__ == "__main__":
    main()
