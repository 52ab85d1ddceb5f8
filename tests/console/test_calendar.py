"""A study of people, whose runs are not marked as simulated, under a moving clock at two sites far apart."""

from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
import time_machine

from ocubench.console.instrument_worker import InstrumentWorker
from ocubench.instrument.link import Identity
from ocubench.model import values
from ocubench.store import Store
from ocubench.study.protocol_file import read_protocol
from tests.console.driving import STEADY_EYE, serving, until

STUDY = Path(__file__).parents[1] / "study/cases/two_visits.toml"
SYDNEY, NEW_YORK, LONDON = map(ZoneInfo, ("Australia/Sydney", "America/New_York", "Europe/London"))


def at(zone, *moment):
    return time_machine.travel(datetime(2027, *moment, tzinfo=zone))


@contextmanager
def clinic_day(store, *moment):
    """Each day begins with the check that has fallen due overnight."""
    with at(*moment), Store(store) as opened, serving(STEADY_EYE, opened, read_protocol(STUDY)) as served:
        until(lambda: served.state()["screen"] == "check")
        served.post("check/start")
        assert served.reach("check")["outcome"]["headline"] == "Passed"
        served.post("back")
        yield served


def attend(served, subject, visit):
    served.post("choose", subject=subject)
    assert served.state()["study"]["offered"] == visit
    served.post("begin", epilepsy="no", plan={"condition": visit})
    served.post("start")
    assert served.reach("verdict")["outcome"]["state"] == "reliable"


@pytest.mark.slow
def test_each_visit_keeps_its_sites_date_wherever_it_is_merged(cli, monkeypatch, runs_with):
    monkeypatch.setattr(Identity, "simulated", False)
    monkeypatch.setattr(InstrumentWorker, "simulated", False)
    monkeypatch.setattr(values, "is_virtual_unit", lambda unit_id: False)
    runs_with(practice=False)
    # In UTC, and in London, each second visit is only 27 days after the first.
    for site, zone, first_hour, second_hour in (("sydney", SYDNEY, 16, 8), ("new-york", NEW_YORK, 21, 9)):
        with clinic_day(site, zone, 2, 1, first_hour) as served:
            attend(served, "001", "baseline")
        with at(zone, 2, 28, 23):
            assert (
                cli("study", "status", STUDY, "--store", site, "--json").json["subjects"][0]["visits"][1]["state"]
                == "upcoming"
            )
        with clinic_day(site, zone, 3, 1, second_hour) as served:
            assert [(each["subject"], each["state"]) for each in served.http.get("due").json()["waiting"]] == [
                ("001", "due")
            ]
            attend(served, "001", "month 1")
            served.post("leave")
            assert served.http.get("due").json()["waiting"] == []
        cli("export", f"{site}.csv", "--store", site)
    with at(LONDON, 3, 5, 12):
        for centre, suffix in (("from-stores", ""), ("from-exports", ".csv")):
            for site in ("sydney", "new-york"):
                cli("import", site + suffix, "--subject-prefix", f"{site}-", "--store", centre)
            status = cli("study", "status", STUDY, "--store", centre, "--json").json
            found = [(x["day"], x["state"], x["off_protocol"]) for each in status["subjects"] for x in each["visits"]]
            assert (status["simulated"], found) == (False, [("2027-02-01", "done", []), ("2027-03-01", "done", [])] * 2)
            assert len(cli("runs", "--since", "2027-03-01", "--store", centre, "--json").json) == 2
            assert "2027-03-01 08:0" in cli("runs", "--subject", "sydney-001", "--store", centre).stdout
            assert (
                cli("report", "--subject", "sydney-001", "--store", centre, "--overwrite", "--json").json["day"]
                == "2027-03-01"
            )


def test_a_plain_date_stays_that_date(cli):
    with at(ZoneInfo("Europe/Berlin"), 1, 4, 12):
        cli("import", Path(__file__).parents[1] / "store/exchange/cases/date_only.csv", "--instrument", "C-Quant")
    with at(NEW_YORK, 1, 4, 12):
        cli("export", "runs.csv")
        cli("import", "runs.csv", "--store", "copy")
        assert [run["local_date"] for run in cli("runs", "--store", "copy", "--json").json] == [
            "2025-03-03",
            "2025-06-03",
        ]
        assert cli("report", "--subject", "P1", "--date", "2025-06-03", "--json").json["day"] == "2025-06-03"
        told = (
            cli("runs").stdout
            + cli("subjects").stdout
            + cli("analyze", "change", "--subject", "P1", "--eye", "right", "--test", "straylight").stdout
        )
        assert "2025-03-03" in told and "-02" not in told
