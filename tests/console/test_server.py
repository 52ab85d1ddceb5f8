"""The console without a browser: who is let in, what is refused, and what survives a restart."""

import mimetypes
import os
import signal
import subprocess
import sys
import time
from urllib.parse import urlsplit

import httpx
import pytest

from ocubench.console import history, visit_actions
from ocubench.console.change_feed import ChangeFeed
from ocubench.console.server import Console
from ocubench.console.web_operator import WebOperator
from ocubench.errors import OcubenchError
from ocubench.instrument import discovery
from ocubench.loopback import guard
from ocubench.measurement import Command
from ocubench.measurement.plan import Plan
from ocubench.measurement.visit import Draft, PlannedVisit
from ocubench.model import values
from ocubench.store import Store
from ocubench.straylight import RANGES
from tests.console.driving import serving, until
from tests.made_up import glare_test, straylight_run
from tests.store.study import record


@pytest.fixture
def unplugged(monkeypatch):
    monkeypatch.setattr(discovery.list_ports, "comports", list)


def answered(served, count):
    return until(lambda: (served.state()["run"].get("answered") or 0) >= count)


def test_the_command_prints_its_link_first_keeps_pace_and_ends_cleanly():
    command = [sys.executable, "-m", "ocubench", "console", "--no-browser", "--port", "virtual://"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as process:
        try:
            link = process.stdout.readline().strip()
            assert urlsplit(link).hostname == "127.0.0.1"
            assert httpx.get(link, trust_env=False, timeout=60).status_code == 200
        finally:
            process.send_signal(signal.SIGTERM)
        later = "".join(process.communicate())
    assert process.returncode == 0 or os.name == "nt"  # There SIGTERM kills outright.
    assert link.partition("=")[2] not in later
    assert "Traceback" not in later


@pytest.mark.parametrize(
    ("asked", "opened"),
    [
        ("virtual://", "virtual://?speed=1"),
        ("virtual://?seed=2", "virtual://?seed=2&speed=1"),
        ("virtual://?speed=3",) * 2,
    ],
)
def test_the_command_opens_the_browser_and_paces_the_virtual_bench(cli, monkeypatch, asked, opened):
    seen = []
    monkeypatch.setattr(Console, "__init__", lambda self, port, *rest: setattr(self, "link", port))
    monkeypatch.setattr(Console, "stimulus_link", None)
    monkeypatch.setattr(Console, "notice", None)
    monkeypatch.setattr(Console, "serve", lambda self: None)
    monkeypatch.setattr(Console, "open_in_browser", lambda self: seen.append(self.link))
    monkeypatch.setattr(signal, "signal", lambda *arguments: None)
    cli("console", "--port", asked)
    assert seen == [opened]


def test_a_wrong_virtual_address_is_refused_at_once(cli):
    assert "no 'colour'" in cli("console", "--port", "virtual://?colour=red", status=2).stderr


def test_only_the_token_the_right_host_and_the_own_origin_get_in(serve, unplugged):
    served = serve(None)
    get = served.http.get
    for path in ("", "state", "static/app.js", "?token=", "?token=wrong", "?token=é", f"{served.token[:-1]}/state"):
        assert get(f"{served.origin}/{path}").status_code == 401
    assert served.http.post(f"{served.origin}/order", json={"command": "go"}).status_code == 401
    assert get(served.link, headers={"Host": "elsewhere.example"}).status_code == 400
    for origin in ("http://elsewhere.example", "null", "http://127.0.0.1:1"):
        assert served.http.post("leave", json={"screen_version": 0}, headers={"Origin": origin}).status_code == 403
    assert served.http.post("search", json={"text": "x" * guard.MAX_BODY_BYTES}).status_code == 413

    page = get(served.link, headers={"Origin": served.origin})
    assert page.status_code == 200
    assert page.headers["referrer-policy"] == "no-referrer"
    assert page.headers["content-security-policy"].startswith("default-src 'none'")
    assert "unsafe" not in page.headers["content-security-policy"]


def test_it_starts_with_no_instrument_says_so_and_connects_later(serve, unplugged, monkeypatch):
    served = serve(None)
    assert "No instrument found" in until(lambda: served.state()["instrument"]["problem"])
    served.begin()
    assert "No instrument found" in served.post("start", 400)["problem"]
    assert "Only the virtual bench" in served.post("seat", 400, taken=True)["problem"]

    monkeypatch.setattr(discovery, "pico_ports", lambda: ["virtual://?lapse=0"])
    until(lambda: served.state()["instrument"]["unit"]["text"] == "Ready")
    served.post("start")
    assert "log s" in str(served.reach("verdict")["visit"]["steps"][0]["finding"])


def test_scripts_keep_their_type_whatever_the_system_calls_them(serve, unplugged):
    mimetypes.add_type("text/plain", ".js")
    assert serve(None).http.get("static/app.js").headers["content-type"].startswith("text/javascript")


def test_an_uncalibrated_unit_measures_nobody(serve):
    served = serve("virtual://?unit=3")
    problem = until(lambda: served.state()["instrument"]["problem"])
    assert problem.endswith("is not calibrated. It must be calibrated. Call whoever looks after the unit.")
    assert served.state()["instrument"]["calibration"] == {"text": "None", "tone": "bad"}
    served.begin()
    served.post("start", 400)


def test_a_virtual_bench_checks_itself_as_it_connects_and_faster_than_its_pace():
    with Store() as store, serving("virtual://?dead=left_dim&speed=0.1", store) as served:  # paced: two minutes
        problem = until(lambda: served.state()["instrument"]["problem"])
        assert served.state()["instrument"]["check"]["tone"] == "bad"
    assert "failed its last check" in problem
    assert problem.endswith("Then make the daily check again (F4).")
    assert "`" not in problem


@pytest.mark.parametrize(
    ("query", "shown", "named"),
    [("dead=monitor", "Cannot measure", "light sensor"), ("firmware=0.0.1", "Wrong firmware", "firmware 0.0.1")],
)
def test_a_unit_that_answers_is_not_called_disconnected(query, shown, named):
    with Store() as store, serving(f"virtual://?{query}", store) as served:
        assert named in until(lambda: served.state()["instrument"]["problem"])
        assert served.state()["instrument"]["unit"]["text"] == shown


def test_a_stopped_daily_check_says_nothing(serve):
    served = serve()
    served.pace(1)
    served.post("check/start", 409)  # not without its warning
    served.post("check")
    served.post("check/start")
    until(lambda: served.state() and served.lit())
    served.post("order", command="stop")
    assert served.reach("check")["outcome"]["headline"] == "Not finished"
    assert (served.lit(), served.store.checks()) == (False, [])


@pytest.mark.parametrize("answer", ["yes", "unsure"])
def test_only_a_clear_no_plans_any_flicker(answer):
    store, plan = Store(":memory:"), Plan(tests=["glare", "csf", "straylight"])
    begun = PlannedVisit.begin(store, Draft("S1", answer, {}), False, lambda: plan)
    assert {step.request.test for step in begun.steps()} == {"csf"}
    with pytest.raises(OcubenchError, match="clear no"):
        PlannedVisit.begin(store, Draft("S2", answer, {}), False, lambda: Plan(tests=["straylight", "glare"]))
    assert store.subject("S2").epilepsy == answer


def test_bad_details_are_refused_in_a_sentence_and_store_nothing(serve):
    served = serve()
    assert "empty" in served.post("choose", 400, subject="  ")["problem"]
    served.post("choose", subject="S1")
    for fields, words in [
        ({"facts": {"age_years": 400}}, "age of 400"),
        ({"facts": {"lens_left": "glass"}}, "lens status"),
        ({"plan": {"tests": []}}, "Nothing is planned"),
        ({"plan": {"condition": "a\nb"}}, "line break"),
        ({"epilepsy": None}, "epilepsy"),
    ]:
        assert words in served.post("begin", 400, **{"epilepsy": "no", **fields})["problem"]
    assert (served.store.search_subjects(), served.state()["screen"]) == ([], "details")


def test_a_move_counts_once(serve):
    served = serve()
    served.pace(5)
    served.begin()
    move = {"screen_version": served.state()["screen_version"]}
    assert [served.http.post("start", json=move).status_code for _ in range(2)] == [200, 409]
    for move in ("start", "leave", "results", "check"):
        served.post(move, 409)


def test_a_restarted_console_takes_the_visit_up_where_it_was(checked_today, runs_with):
    runs_with(trials=14, practice=False)
    port = "virtual://?seed=1&lapse=0&reaction_ms=200"
    with Store() as store:
        with serving(port, store) as served:
            served.begin(tests=["straylight"])
            served.post("start", correction="+1.00 DS")
            served.reach("verdict")
            served.post("step", step=1)
            served.pace(2)
            served.post("start")
            answered(served, 2)
        first, cut_short = store.runs()
        assert (first.header.correction, cut_short.header.correction) == ("+1.00 DS", None)

        with serving(port, store) as served:
            served.begin(tests=["straylight"])
            visit = served.state()["visit"]
            assert (visit["at"], visit["steps"][1]["resumable"]["id"]) == (1, cut_short.id)
            served.resume()
            served.reach("verdict")
            served.begin(tests=["straylight"])
            assert served.state()["visit"]["following"] == 1  # all was done, so this is a retest of both eyes
        _, resumed = store.runs()
        assert resumed.status == "finished"
        assert resumed.trials[: cut_short.trial_count] == cut_short.trials


def test_a_run_is_not_resumed_with_another_range(serve, runs_with):
    runs_with(practice=False)
    served = serve()
    served.pace(10)
    served.begin(procedure="published")
    served.post("start", correction="+1")
    answered(served, 1)
    served.post("order", command="stop")
    served.reach("verdict")
    for start_log_c, resumable in ((2.5, True), (RANGES[0], False)):
        served.begin(procedure="published", start_log_c=start_log_c)
        assert bool(served.state()["visit"]["steps"][0]["resumable"]) is resumable


def test_the_glare_test_has_its_own_row_and_its_parts_are_no_ordinary_results(serve, runs_with):
    runs_with(trials=12, practice=False)
    served = serve("virtual://?seed=1&lapse=0&reaction_ms=200&log_s=1.3")
    served.begin(tests=["glare"], task="letters")
    served.post("start")
    parts = set()
    while run := served.state()["run"]:
        parts.add(run.get("part"))
        time.sleep(0.02)
    assert {"contrast with the ring on", "contrast with the ring off"} <= parts
    served.post("results")
    rows = served.state()["summary"]["rows"]
    assert [row["test"] for row in rows] == ["Straylight", "Glare"]
    assert rows[1]["cells"]["right"]["finding"].items() <= served.state()["visit"]["steps"][0]["finding"].items()
    assert "times the contrast" in " ".join(rows[1]["cells"]["right"]["finding"]["remarks"])
    assert "3 cd/m²" in rows[1]["setting"]
    assert served.http.get("report").content.startswith(b"%PDF")


@pytest.mark.slow
def test_the_steady_ring_of_the_glare_test_goes_dark_when_nobody_watches(serve, unwatched, runs_with):
    runs_with(practice=False)
    served = serve()
    served.begin(tests=["glare"], task="letters")
    served.pace(50)
    served.post("start")
    until(lambda: served.state()["run"].get("part") == "contrast with the ring on" and served.lit())
    served.pace(1)
    with unwatched():
        until(lambda: served.controller.view()["run"]["stage"] == "paused")
    assert not served.lit()
    served.post("order", command="stop")
    step = served.reach("verdict")["visit"]["steps"][0]
    assert (step["finding"]["state"], step["resumable"]) == ("unfinished", None)
    served.post("results")
    assert served.state()["summary"]["rows"][-1]["cells"]["right"]["finding"]["headline"] == "Not finished"


def test_a_visit_begun_in_a_terminal_is_offered_with_its_settings(serve):
    served = serve()
    asked = {"simulated": True, "unit_id": "e66", "condition": "dilated", "luminance_cd_m2": 7.0, "settings": {}}
    run_id = record(served.store, "S1", kind="letters", stop_after=3, **asked)
    served.post("choose", subject="S1")
    state = served.state()
    assert (state["plan"]["task"], state["plan"]["luminance_cd_m2"]) == ("letters", 7)
    assert [step["resumable"]["id"] for step in state["open_steps"] if step["resumable"]] == [run_id]


def test_a_run_that_is_corrected_from_outside_stops_and_cannot_be_resumed_as_the_old_eye(serve, runs_with):
    runs_with(practice=False)
    served = serve()
    served.pace(3)
    served.begin()
    served.post("start")
    answered(served, 1)
    with Store() as outside:
        run = outside.correct_run(outside.runs()[0].id, "the other eye was uncovered", eye="left")
    state = until(lambda: (now := served.state())["screen"] == "ready" and now)
    assert [bool(step["resumable"]) for step in state["visit"]["steps"]] == [False, False, True, False]
    assert "can no longer be resumed" in served.post("resume", 400, run=run.id)["problem"]
    assert served.store.run(run.id).status == "unfinished"


def test_a_subject_who_is_erased_from_outside_does_not_come_back(serve):
    served = serve()
    served.begin()
    screen_version = served.state()["screen_version"]
    served.store.erase_subject("S1")
    assert served.http.post("start", json={"screen_version": screen_version}).status_code == 409
    assert "no longer in the store" in served.state()["notice"]
    assert served.store.subject("S1") is None


@pytest.mark.parametrize("typed", ["1.25", "2", ",5 DS", "007"])
def test_a_power_needs_its_sign(typed):
    with pytest.raises(OcubenchError, match="its sign"):
        values.correction(typed)
    for taken in (f"+{typed}", f"−{typed}", "0.00/-1.00x90", "own glasses"):
        assert values.correction(taken) == taken


def test_an_error_in_the_program_ends_the_run_and_not_the_console(serve, monkeypatch):
    monkeypatch.setattr(visit_actions, "take_measurement", lambda *arguments: 1 / 0)
    served = serve()
    served.begin()
    for _ in range(2):
        served.post("start")
        assert "The program failed" in served.reach("verdict")["outcome"]["remarks"][0]


def test_results_that_cannot_be_shown_do_not_lock_the_page(serve, monkeypatch):
    monkeypatch.setattr(history, "summarise_visit", lambda *arguments: 1 / 0)
    served = serve(runs=[straylight_run("S1", 1.0)])
    served.post("choose", subject="S1")
    served.post("results")
    state = served.state()
    assert state["screen"] == "details" and "cannot be shown" in state["notice"]


def test_the_list_of_visits_has_the_same_values_as_the_results(serve):
    served = serve(runs=[straylight_run("S1", 1.2), *glare_test("S1", 0.4, log_s=1.3)])
    served.post("choose", subject="S1")
    served.post("results")
    state = served.state()
    listed = [each["finding"]["headline"] for each in state["visits"][0]["results"]]
    assert listed == [row["cells"]["left"]["finding"]["headline"] for row in state["summary"]["rows"]]
    assert listed[0] == "log s 1.25"


def test_a_stopped_run_names_no_terminal_command(serve, runs_with):
    runs_with(practice=False)
    served = serve()
    served.pace(10)
    served.begin()
    served.post("start")
    answered(served, 1)
    served.post("order", command="stop")
    [remark] = served.reach("verdict")["outcome"]["remarks"]
    assert remark == "Stopped by the operator. The answers so far are kept."


def test_a_row_takes_one_entry_and_a_stop_is_final():
    watch = WebOperator(ChangeFeed())
    watch._view["task"] = "letters"
    watch.row_shown()
    with pytest.raises(OcubenchError, match="Cannot take"):
        watch.enter(1, ["C", "D", "A"])
    watch.enter(1, ["C", "D", None])
    assert [watch.typed(), watch.typed()] == [["C", "D", None], None]
    watch.row_shown()
    with pytest.raises(OcubenchError, match="no longer on show"):
        watch.enter(1, ["C", "D", None])
    watch.order(Command.STOP)
    watch.order(Command.GO)
    assert watch.command() is Command.STOP


def test_no_flicker_follows_a_yes_whose_plan_was_refused_or_a_restart(checked_today):
    with Store() as store:
        with serving("virtual://", store) as served:
            served.begin(tests=["straylight"])
            served.post("begin", 400, epilepsy="yes", plan={"tests": ["straylight"]})
            served.post("start")
            assert "answered yes" in served.reach("verdict")["outcome"]["remarks"][0]
            assert not served.bench.eye.looks
        with serving("virtual://", store) as served:
            served.begin()
            assert {step["test"] for step in served.state()["visit"]["steps"]} == {"csf"}


def test_a_virtual_bench_never_changes_a_persons_details(serve):
    served = serve()
    served.store.set_subject("007", age_years=67)
    record(served.store)
    served.post("choose", subject="007")
    assert served.post("begin", 400, epilepsy="no", facts={"age_years": 25})["question"]
    assert (
        "never changes"
        in served.post("begin", 400, epilepsy="no", facts={"age_years": 25}, confirmed=["same_person"])["problem"]
    )
    assert (served.store.subject("007").age_years, served.store.runs()[0].age_years) == (67, 67)
    served.post("begin", epilepsy="no")
