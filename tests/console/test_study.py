"""A masked trial at two sites, from its protocol to the table between its arms."""

import json
import re
from datetime import timedelta
from pathlib import Path

import pytest
from playwright.sync_api import expect

from ocubench.console.masking import masked
from ocubench.store import Store
from ocubench.study.protocol_file import read_protocol
from tests.console.driving import STEADY_EYE, admit, click, on, press, serving, start, until
from tests.made_up import csf_run, store_of, straylight_run
from tests.store.study import record

pytestmark = pytest.mark.usefixtures("checked_today")
ARMS = {"1": "monofocal", "2": "multifocal", "3": "monofocal", "4": "multifocal"}
AFTER_SURGERY = {"monofocal": 1.0, "multifocal": 1.5}


@pytest.fixture(autouse=True)
def unpractised(runs_with):
    runs_with(practice=False)


def protocol_of(cli, site, *changes):
    """The template, cut down to one straylight run of one eye."""
    cli("study", "init", path := Path(f"{site}.toml"))
    text = re.sub(r"measurements = .*", 'measurements = ["straylight"]', path.read_text())
    for old, new in (('site = "A"', f'site = "{site}"'), ("repeats = 2", ""), ('"right", "left"', '"right"'), *changes):
        text = text.replace(old, new)
    path.write_text(text)
    return read_protocol(path)


def attend(site, protocol, subjects, log_s, visit):
    """Returns all that the operator's page was told."""
    told = []
    with (
        Store(site) as store,
        serving(f"virtual://?log_s={log_s}&seed=1&lapse=0&reaction_ms=200", store, protocol) as served,
    ):
        for subject in subjects:
            served.post("choose", subject=subject)
            assert served.state()["study"]["offered"] == visit
            served.post("begin", epilepsy="no", plan={"condition": visit})
            while not told or told[-1]["subject"]["id"] != subject or told[-1]["outcome"]["state"] != "reliable":
                served.post("start")
                told += [served.state(), served.reach("verdict")]
            served.post("results")
            told.insert(0, served.state())
            assert (len(told[0]["visits"]), served.http.get("report").status_code) == (1, 409)
    return json.dumps(told)


@pytest.mark.slow
def test_a_masked_trial_at_two_sites(cli, clock):
    protocols = {site: protocol_of(cli, site) for site in "AB"}
    clock(timedelta(days=-30))
    told = [attend(site, protocol, ARMS, 1.3, "preop") for site, protocol in protocols.items()]
    cli("study", "withdraw", "4", "--reason", "moved away", "--store", "B")
    clock(timedelta())
    for site, protocol in protocols.items():
        for arm, log_s in AFTER_SURGERY.items():
            due = [subject for subject in ARMS if ARMS[subject] == arm and (site, subject) != ("B", "4")]
            told.append(attend(site, protocol, due, log_s, "month 1"))
    assert not re.search(
        r"log s|95%|\"layers\"|[01]\.\d\d\b", "".join(told).replace('"progress": ', "p").replace("p0.", "p")
    )

    slip = cli("runs", "--store", "A", "--json").json[-1]
    fixed = cli(
        "correct", slip["id"], "--correction", "+1.00", "--reason", "not typed", "--by", "Ada", "--store", "A", "--json"
    )
    assert fixed.json["amendments"][-1]["by"] == "Ada"
    assert slip["settings"]["study"] == {
        "name": protocols["A"].name,
        "site": "A",
        "protocol": protocols["B"].hash,
        "order": 1,
        "content": protocols["B"].content,
    }
    for site in protocols:
        cli("import", site, "--subject-prefix", f"{site}-")
    status = cli("study", "status", "A.toml", "--json").json["subjects"]
    assert [each["visits"][1]["state"] for each in status] == ["done"] * 7 + ["withdrawn"]
    assert not any(visit["off_protocol"] for each in status for visit in each["visits"])

    Path("arms.csv").write_text(
        "subject,arm\n" + "".join(f"{site}-{n},{arm}\n" for site in "AB" for n, arm in ARMS.items())
    )
    trial = (
        "analyze",
        "trial",
        "--test",
        "straylight",
        "--baseline",
        "preop",
        "--visit",
        "month 1",
        "--arms",
        "arms.csv",
    )
    found = cli(*trial, "--json").json
    # A run errs by about 0.06, so arms of four and three differ with an SE of 0.05. This allows 3 SE.
    assert found["difference"] == pytest.approx(0.5, abs=0.15) and found["p"] < 0.01
    assert "moved away" in cli(*trial).stdout


def test_the_page_offers_the_visit_that_is_due_and_no_other_by_a_slip(cli, clock, visit):
    protocol = protocol_of(cli, "A")
    clock(timedelta(days=-30))
    with Store("A") as store:
        for subject in "12":
            [request] = protocol.requests(subject, "preop")
            settings = {"start_log_c": 2.5, **request.labels}
            record(store, subject, "right", simulated=True, procedure="adaptive", condition="preop", settings=settings)
    cli("study", "withdraw", "2", "--reason", "moved away", "--store", "A")
    clock(timedelta(days=-20))
    with Store("A") as store, serving("virtual://?seed=1&lapse=0&reaction_ms=200", store, protocol) as served:
        page = visit(served)
        for subject, refusal in (("1", "None of the study's visits is due"), ("2", "has withdrawn")):
            admit(page, subject)
            page.keyboard.press("Enter")
            page.keyboard.press("n")
            expect(page.locator("#refusal")).to_contain_text(refusal)
            clock(timedelta())
            press(page, "e", "find")
        page.locator(".waiting").get_by_text("month 1").click()
        on(page, "details")
        page.keyboard.press("Enter")
        press(page, "n", "ready")
        start(page, "verdict")
        expect(page.locator("#screen")).to_contain_text("no value is shown")
        assert store.runs()[-1].header.condition == "month 1"
        click(page, "Review the runs", "history")
        expect(page.locator("#workspace")).not_to_contain_text("log s")


def test_the_due_list_opens_that_rows_visit_by_keyboard_and_names_what_the_unit_cannot_show(cli, clock, visit):
    protocol = protocol_of(cli, "A", ("luminance_cd_m2 = 85", "luminance_cd_m2 = 400"))
    clock(timedelta(days=-85))
    with Store() as store:
        [request] = protocol.requests("1", "preop")
        settings = {"start_log_c": 2.5, **request.labels}
        record(store, "1", "right", simulated=True, procedure="adaptive", condition="preop", settings=settings)
        clock(timedelta())
        with serving(STEADY_EYE, store, protocol) as served:
            page = visit(served)
            expect(page.locator(".waiting")).to_contain_text("photopic cannot be made here")
            expect(page.locator(".waiting tr")).to_contain_text(["month 1late", "month 3due"])
            page.keyboard.press("Tab")
            press(page, "Enter", "details")
            expect(page.get_by_label("month 1")).to_be_checked()
            record(store, "1", "right", simulated=True, condition="preop")
            click(page, "History", "history")
            click(page, "Put right")
            expect(page.get_by_label("Study visit").locator("option")).to_have_text(["preop", "month 1", "month 3"])


def test_no_route_of_a_masked_console_gives_a_value(cli):
    earlier = [straylight_run("1", 1.23, simulated=True), csf_run("1", 1.37, simulated=True)]
    with store_of(earlier) as store, serving(STEADY_EYE, store, protocol_of(cli, "A")) as served:
        run_id = record(store, "1", "right", simulated=True, condition="preop")
        record(store, "2", "right", kind="letters", simulated=True, luminance_cd_m2=7.31)
        served.pace(100)
        [old, today] = (visit.id for visit in store.visits("1"))
        signed, told = {"reason": "a slip", "by": "Ann"}, []
        for path, fields in [
            ("choose", {"subject": "1"}),
            ("search", {"text": "1"}),
            *((screen, {"visit": visit}) for screen in ("results", "history") for visit in (old, today)),
            ("exclude", {"run": run_id, "excluded": True, **signed}),
            ("exclude", {"run": run_id, "excluded": False, **signed}),
            ("correct", {"run": run_id, "changes": {"eye": "left"}, **signed}),
            ("join", {"duplicate": "2", "into": "1", **signed}),
            ("back", {}),
            ("begin", {"epilepsy": "no", "plan": {"condition": "preop"}}),
            ("start", {}),
        ]:
            told += [served.post(path, **fields), served.state()]
            told.append(served.http.get("due").json())
            assert served.http.get("report").status_code == 409
        served.post("baseline", 409, visit=old)
        until(lambda: told.append(served.state()) or told[-1]["screen"] == "verdict")
    runs = [state["run"] for state in told if state and state.get("run")]
    assert max(run.pop("progress", 0) for run in runs)  # The share of the run that is done, which is no value.
    assert "Measured" in json.dumps(told)
    assert not re.search(r'log s|AULCSF|95%|"layers"|(?<![:\d])\d\.\d\d\b', json.dumps(told))


def test_only_what_is_listed_passes_the_mask():
    cause = "Out of range: the ring-off part needs more light than the unit has."
    outcome = {"state": "unreliable", "headline": "Not reliable", "remarks": [cause, "Rest."], "remedy": "Rest."}
    told = masked({"screen": "verdict", "outcome": outcome | {"percentile": 97}, "added_later": {"log_s": 1.2}})
    assert told["outcome"]["remarks"] == ["Rest."]
    assert (told["outcome"]["percentile"], told["added_later"]) == (None, None)


def test_an_open_study_shows_values_and_a_withdrawal_ends_the_visit_under_way(cli):
    protocol = protocol_of(cli, "A", ("masked = true", "masked = false"))
    with Store() as store, serving(STEADY_EYE, store, protocol) as served:
        served.begin(condition="preop")
        served.post("start")
        assert "log s" in served.reach("verdict")["outcome"]["headline"]
        cli("study", "withdraw", "S1", "--reason", "felt unwell")
        assert "has withdrawn" in served.post("start", 400)["problem"]


def measured(served):
    served.post("start")
    served.reach("verdict")
    return served.store.runs()[-1]


def preop_a_month_ago(store, protocol, clock):
    clock(timedelta(days=-30))
    [request] = protocol.requests("1", "preop")
    settings = {"start_log_c": 2.5, **request.labels}
    record(store, "1", "right", simulated=True, procedure="adaptive", condition="preop", settings=settings)
    clock(timedelta())


def test_a_visit_goes_on_as_it_was_put_right(cli, clock):
    protocol, signed = protocol_of(cli, "A"), {"reason": "a slip", "by": "Ann"}
    with Store() as store:
        preop_a_month_ago(store, protocol, clock)
        with serving(STEADY_EYE, store, protocol) as served:
            served.begin("mistyped", condition="preop")
            run = measured(served)
            served.post("correct", run=run.id, changes={"subject": "1", "whole_visit": True}, **signed)
            assert "preop is off protocol (measured again on" in served.state()["notice"]
            served.post("correct", run=run.id, changes={"condition": "month 1", "whole_visit": True}, **signed)
            assert served.state()["notice"] == "The visit goes on as month 1."
            measured(served)
            assert [run.header.condition for run in store.runs()] == ["preop", "month 1", "month 1"]


def test_a_visit_left_overnight_starts_nothing_until_it_is_begun_again(cli, clock):
    with Store() as store, serving(STEADY_EYE, store, protocol_of(cli, "A")) as served:
        served.begin(condition="preop")
        screen_version = served.state()["screen_version"]
        clock(timedelta(hours=20))
        served.http.post("start", json={"screen_version": screen_version})
        state = served.state()
        assert (state["screen"], state["visit"], store.runs(), len(store.visits("S1"))) == ("details", None, [], 1)
        assert "Check that this is S1" in state["notice"]
