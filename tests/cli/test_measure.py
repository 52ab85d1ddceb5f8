import json
import os
import shlex
import signal
import sqlite3
import subprocess
import sys
import time
from types import SimpleNamespace

import pytest

from ocubench.cli.terminal_operator import TerminalOperator, parse_line
from ocubench.instrument import link
from ocubench.measurement import Command, Status
from ocubench.store import Store
from ocubench.straylight.norms import LIMITS
from ocubench.tasks import drawn_task
from ocubench.virtual.people.letters import LetterObserver, healthy_curve
from tests.csf.simulate import finished

pytestmark = pytest.mark.usefixtures("checked_today")
WHO = ("--subject", "007", "--eye", "left")
BENCH = ("--port", "virtual://?log_s=1.3&seed=1&reaction_ms=200", "--seed", "1")


def started(*arguments, **options):
    command = [sys.executable, "-m", "ocubench", *map(str, arguments)]
    return subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True, **options)


def await_trials(path, count, process):
    while process.poll() is None:
        if path.exists() and path.stat().st_size:
            with Store(path, readonly=True) as store:
                if any(run.trial_count >= count for run in store.runs()):
                    return
        time.sleep(0.01)
    raise AssertionError(process.stderr.read())


def test_demo_leaves_the_store_alone(cli, home, tmp_path):
    found = cli("demo", "--seed", "1", "--json").json
    assert found["straylight"]["log_s"] == pytest.approx(found["straylight"]["truth"], abs=0.15)
    assert found["csf"]["aulcsf"] == pytest.approx(found["csf"]["truth"], abs=0.15)
    assert {path.name for path in (tmp_path / "ocubench-demo").iterdir()} == {"straylight.png", "csf.png", "report.pdf"}
    assert not home.exists()


def test_a_result_is_stored_listed_and_plotted(cli):
    cli("subject", "007", "--age", "30")
    told = cli("straylight", *WHO, *BENCH).stdout
    (run,) = cli("runs", "--json").json
    assert (run["subject"], run["eye"], run["status"], run["simulated"]) == ("007", "left", "finished", True)
    assert f"log s {run['log_s']:.2f}" in told and "SIMULATED" in told and "Above the normal range for age 30" in told
    with open(told.split("Plot: ")[1].strip(), "rb") as plot:
        assert plot.read(4) == b"\x89PNG"


def test_an_unreliable_result_exits_0_and_shows_no_number(cli):
    told = cli("straylight", *WHO, "--port", "virtual://?habit=one_button&reaction_ms=200", "--trials", "20").stdout
    assert "Not reliable" in told and "log s" not in told


def test_the_terminal_calls_an_eye_over_a_limit_only_if_its_whole_interval_is(cli):
    told = cli("straylight", *WHO, "--port", "virtual://?log_s=1.5&seed=1&reaction_ms=200", "--seed", "1").stdout
    (run,) = cli("runs", "--json").json
    spanned = [name for name, limit in LIMITS.items() if run["interval"][0] < limit < run["interval"][1]]
    assert spanned and "Over the proposed limit" in told and not any(name in told for name in spanned)


def test_an_unreliable_curve_is_explained_in_whole_sentences(cli):
    assert "too few answers. Run more" in cli("csf", *WHO, *BENCH, "--trials", "1").stdout


def test_glare_as_json(cli):
    found = cli("glare", *WHO, *BENCH, "--task", "letters", "--trials", "10", "--json").json
    for name in ("measured_loss", "predicted_loss"):
        assert found[f"{name}_interval"][0] < found[name] < found[f"{name}_interval"][1]


@pytest.mark.parametrize(
    ("arguments", "status", "words"),
    [
        (("straylight", *WHO), 1, "No instrument found"),
        (("straylight", *WHO, "--port", "no-such-port"), 1, "no such serial port"),
        (("straylight", *WHO, "--port", "notes.txt"), 1, "no such serial port"),
        (("straylight", *WHO, "--port", "virtual://?logs=1"), 2, "has no 'logs'"),
        (("straylight", *WHO, "--port", "virtual://log_s=1.6"), 2, "follow a question mark"),
        (("straylight", *WHO, "--port", "virtual://?log_s=high"), 2, "log_s=high"),
        (("straylight", *WHO, "--port", "virtual://?unit=1"), 1, "not calibrated"),
        (("straylight", *WHO, *BENCH, "--store", "notes.txt"), 1, "notes.txt"),
        (("straylight", *WHO, *BENCH, "--store", "notes.txt/results"), 1, "notes.txt"),
        (("straylight", *WHO, *BENCH, "--record", "notes.txt"), 1, "exists already"),
        (("straylight", *WHO, *BENCH, "--epilepsy", "unsure"), 1, "seizure"),
        (("straylight", *WHO, *BENCH, "--trials", "0"), 2, "--trials"),
        (("straylight", *WHO, *BENCH, "--trials", "1000000"), 2, "trials"),
        (("straylight", *WHO, *BENCH, "--range", "9"), 2, "9"),
        (("straylight", "--subject", "a", "--eye", "both", *BENCH), 2, "one eye at a time"),
        (("straylight", "--subject", " ", "--eye", "left", *BENCH), 2, "ubject"),
        (("csf", *WHO, *BENCH, "--luminance", "900"), 2, "cannot show 900"),
        (("csf", *WHO, *BENCH, "--adapt", "nan"), 2, "adapt"),
        (("csf", *WHO, *BENCH, "--procedure", "bracket"), 2, "--procedure"),
        (("glare", *WHO, *BENCH, "--luminance", "nan"), 2, "cannot be nan"),
        (("replay", "notes.txt"), 1, "not a recording"),
        (("flash",), 1, "BOOTSEL"),
    ],
)
def test_one_clear_line(cli, tmp_path, monkeypatch, arguments, status, words):
    monkeypatch.setattr("serial.tools.list_ports.comports", list)
    (tmp_path / "notes.txt").write_text("my notes\n" * 100)
    done = cli(*arguments, status=status)
    assert words in done.stderr and done.stderr.count("\n") == 1 and not done.stdout
    assert (tmp_path / "notes.txt").read_text() == "my notes\n" * 100


@pytest.mark.parametrize(("typed", "status"), [("no\n", 0), ("yes\n", 1), ("\n", 1), ("", 1)])
def test_a_real_unit_asks_the_epilepsy_question(cli, monkeypatch, typed, status):
    monkeypatch.setattr(link.Identity, "simulated", False)
    monkeypatch.setattr(sys.stdin, "readline", lambda: typed)
    assert "epilepsy" in cli("straylight", *WHO, *BENCH, "--trials", "1", status=status).stderr


@pytest.mark.parametrize(
    ("line", "row"),
    [
        ("cdk\n", ["C", "D", "K"]),
        ("C, ? k", ["C", None, "K"]),
        (" U ", "undo"),
        ("cd", None),
        ("cde", None),
        ("", None),
    ],
)
def test_typed_rows(line, row):
    assert parse_line(line, drawn_task("letters")) == row


@pytest.mark.parametrize(
    ("line", "answer"),
    [("Up\n", "up"), ("r", "right"), ("2", "down"), ("\x1b[D\n", "left"), ("undo", "undo"), ("u", None), ("?", None)],
)
def test_typed_directions(line, answer):
    assert parse_line(line, drawn_task("rings")) == answer


@pytest.mark.slow
def test_rings_keyed_at_the_terminal_are_undone_exported_and_imported(cli):
    words = ("csf", *WHO, "--task", "rings", "--trials", "2", "--port", "virtual://?subject=none&speed=20", "--json")
    output, told = started(*words, stdin=subprocess.PIPE).communicate("up\n" * 8 + "u\nl\nundo\nd\nr\n\n")
    assert "Not taken" in told and "That was the last answer" in told
    run_id = json.loads(output)["id"]
    with Store(readonly=True) as store:
        assert [trial.response for trial in store.run(run_id).trials] == ["down", "right"]
    cli("export", "trials.csv", "--trials")
    cli("import", "trials.csv", "--store", "copy")
    assert cli("runs", run_id, "--store", "copy", "--json").json == cli("runs", run_id, "--json").json


def test_gratings_from_another_program_are_imported_once_their_task_is_named(cli, tmp_path):
    run = finished(LetterObserver(healthy_curve()), task="gratings")
    rows = [f"007,left,{x.frequency},{x.contrast},{x.direction[0]},{said}" for x, said in run.answers]
    for name, heading, more in (("bare", "", ""), ("named", ",task", ",Gratings")):
        lines = [f"subject,eye,frequency,contrast,direction,response{heading}", *(row + more for row in rows)]
        (tmp_path / f"{name}.csv").write_text("\n".join(lines))
    assert "rings or gratings" in cli("import", "bare.csv", status=1).stderr
    cli("import", "named.csv")
    assert cli("runs", "--json").json[0]["aulcsf"] == pytest.approx(run.result().aulcsf)


@pytest.mark.slow
def test_letters_typed_at_the_terminal():
    arguments = (
        "csf",
        *WHO,
        "--task",
        "letters",
        "--trials",
        "2",
        "--port",
        "virtual://?subject=none&speed=8",
        "--json",
    )
    output, told = started(*arguments, stdin=subprocess.PIPE).communicate(
        "???\n" * 4 + "abc\nooo\nu\ncd?\nkkk\nu\nzzz\n"
    )
    assert "Not taken" in told and told.count("That was the last row") == 2
    with Store(readonly=True) as store:
        assert [trial.response for trial in store.run(json.loads(output)["id"]).trials] == [["C", "D", None], ["Z"] * 3]


@pytest.mark.slow
@pytest.mark.skipif(os.name == "nt", reason="needs POSIX signals")
@pytest.mark.parametrize(("stop", "status"), [(signal.SIGINT, 1), (getattr(signal, "SIGKILL", None), -9)])
def test_a_stopped_or_killed_host_leaves_whole_trials_and_a_run_to_resume(cli, tmp_path, stop, status):
    path = tmp_path / "results.db"
    process = started(
        "straylight", *WHO, "--port", "virtual://?speed=6&reaction_ms=200", "--trials", "40", "--store", path
    )
    await_trials(path, 3, process)
    assert cli("runs", "--store", path, "--json").json[0]["status"] == "unfinished"
    process.send_signal(stop)
    _, told = process.communicate()
    assert process.returncode == status and "Traceback" not in told
    assert sqlite3.connect(path).execute("PRAGMA integrity_check").fetchone() == ("ok",)
    (run,) = cli("runs", "--store", path, "--json").json
    assert run["status"] == "unfinished" and 3 <= run["trials"] < 40
    assert cli("resume", run["id"][:8], "--store", path, *BENCH[:2], "--json").json["trials"] == 40


def test_the_offered_resume_command_works_as_it_stands(cli, monkeypatch):
    with monkeypatch.context() as impatient:
        impatient.setattr(
            TerminalOperator,
            "command",
            lambda self: Command.STOP if self._status and self._status.run.answers else Command.GO,
        )
        told = cli("straylight", *WHO, *BENCH, "--trials", "3", "--store", "my study.db", status=1).stderr
    assert cli(*shlex.split(told.split("To go on: ocubench")[1]), "--json").json["trials"] == 3


def test_a_typist_hears_of_each_part_and_each_wait(capsys):
    run = SimpleNamespace(answers=(), progress=0.0)
    operator = TerminalOperator("glare", drawn_task("letters"))
    operator._read_lines = lambda: None
    with operator.attending():
        operator.update(Status("running", run, None, part="straylight"))
        for seconds_left in (300, 299):
            operator.update(Status("adapting", run, None, seconds_left=seconds_left, part="ring on"))
    assert capsys.readouterr().err.splitlines()[-3:] == [
        "Now: straylight.",
        "Now: ring on.",
        "Adapting to the light for 300 s.",
    ]


def test_rows_that_are_typed_on_a_screens_page_end_their_prompts(capsys):
    status = Status("running", SimpleNamespace(answers=(), progress=0.0), None)
    operator = TerminalOperator("csf", drawn_task("letters"), sole_keyboard=False)
    operator._read_lines = lambda: None
    with operator.attending():
        operator.update(status)
        operator.row_shown()
        operator.update(status)
    assert capsys.readouterr().err.endswith("Row 1 (0%): \n")


def test_a_data_folder_that_cannot_be_made_is_not_blamed_on_a_port(cli, home):
    home.write_text("in the way")
    assert str(home) in cli("straylight", *WHO, "--port", "virtual://?unit=1", status=1).stderr


def test_record_and_replay(cli):
    cli("straylight", *WHO, *BENCH, "--range", "9", "--record", "tape", status=2)  # leaves no file in the way
    made = cli("straylight", *WHO, *BENCH, "--trials", "4", "--record", "tape", "--json").json
    again = cli("replay", "tape", "--messages", "--json")
    assert again.json["log_s"] == made["log_s"] and "host" in again.stderr and "FLICKER" in again.stderr


def test_help_imports_nothing_heavy():
    code = "import sys; from ocubench.cli import app; print({'numba', 'scipy.special', 'serial'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


@pytest.mark.parametrize("group", [(), ("analyze",)])
def test_no_summary_in_the_help_is_cut_off(cli, monkeypatch, group):
    monkeypatch.setenv("COLUMNS", "80")
    summaries = cli(*group, "--help").stdout.split("Commands:")[1].strip().splitlines()
    assert len(summaries) > 3 and [line for line in summaries if line.endswith("...")] == []
