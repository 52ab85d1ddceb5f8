"""Runs each reproduction as a user would, figures included, and publishes its numbers. Arguments choose papers."""

import json
import os
import re
import subprocess
import sys
import tempfile

from ocubench.analysis.reproduction import PAPERS, PROCEDURES
from tests.benchmarks.publish import machine, publish, table

# What a procedure gains where the paper gives no number: analysis, row, column.
GAINS = {
    "coppens-2006": {
        "repeated-measure SD of all pairs": ("repeatability", 0, "repeated_measure_sd"),
        "pairs issued as reliable": ("repeatability", -1, "pairs"),
        "their repeated-measure SD": ("repeatability", -1, "repeated_measure_sd"),
    },
    "hou-2016": {"repeated-measure SD of AULCSF": ("agreement", 3, "value"), "ICC": ("agreement", -1, "value")},
}


def reproduced(paper, procedure):
    with tempfile.TemporaryDirectory() as folder:
        command = ["ocubench", "reproduce", paper, "--procedure", procedure, "--json", "--output", folder]
        cpu_s = sum(os.times()[2:4])
        done = subprocess.run([sys.executable, "-m", *command], stdout=subprocess.PIPE, check=True)
        return json.loads(done.stdout), f"{sum(os.times()[2:4]) - cpu_s:.0f} s"


def number(value):
    return f"{value:,.0f}" if abs(value) >= 100 or value == round(value) else f"{value:z.3f}"


def in_the_manual(paper, name, kind):
    """Hou's paper has too many figures for a page: keep the predictions, after a short and a full run."""
    return paper != "hou-2016" or (kind == "predicted" and not re.search(r", (5|20) rows", name))


def main():
    for paper in sys.argv[1:] or PAPERS:
        outcomes, seconds = zip(*(reproduced(paper, procedure) for procedure in PROCEDURES), strict=True)
        rows = [
            [
                one["name"],
                *map(number, (one["published"], one["simulated"])),
                one["kind"],
                number(other["simulated"]),
            ]
            for one, other in zip(*(outcome["figures"] for outcome in outcomes), strict=True)
            if in_the_manual(paper, one["name"], one["kind"])
        ]
        for label, (name, row, column) in GAINS[paper].items():
            tables = [{each["name"]: each["table"] for each in outcome["analyses"]}[name] for outcome in outcomes]
            one, other = (number(each[row][column]) for each in tables)
            rows.append([label, "", one, "not in the paper", other])
        figures = table(["Figure", "Paper", "Simulated", "Kind", "Adaptive"], rows)
        times = f"With plots, `published` takes {seconds[0]} and `adaptive` {seconds[1]} of CPU on {machine()}."
        publish("methods/reproduction.md", paper, f"{figures}\n\n{times}")


if __name__ == "__main__":
    main()
