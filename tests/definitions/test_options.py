import json
from dataclasses import asdict, replace

import pytest

from ocubench.errors import UsageError
from ocubench.measurement import Request
from ocubench.measurement.plan import stored_plan
from ocubench.study.protocol import Protocol
from tests.bench import measured

WHO = ("--subject", "007", "--eye", "left", "--port", "virtual://?seed=1&reaction_ms=200", "--seed", 1, "--json")


def test_a_request_takes_options_as_keywords_and_refuses_a_misspelt_one():
    request = replace(Request("a", "left", "csf", trials=3, task="rings"), luminance_cd_m2=20)
    assert request == Request(**asdict(request)) and request.options == {"task": "rings", "luminance_cd_m2": 20}
    with pytest.raises(UsageError, match="taks"):
        measured("", "csf", taks="rings")


@pytest.mark.slow
def test_precision_moves_the_stop_and_is_kept_with_the_run(cli):
    standard, high = (cli("straylight", *WHO, *flag).json for flag in ((), ("--precision", "high")))
    assert standard["trials"] < high["trials"]
    assert [run["settings"]["precision"] for run in (standard, high)] == ["standard", "high"]


def test_a_language_is_checked_and_kept_with_the_subject(cli):
    assert "no words in the language" in cli("csf", *WHO, "--language", "xx", status=2).stderr
    cli("csf", *WHO, "--trials", 1, "--language", "en")
    assert cli("subjects", "--json").json[0]["language"] == "en"


def test_a_plan_that_release_0_2_stored_asks_for_the_same():
    flat = {"start_log_c": None, "task": "letters", "luminance_cd_m2": 95.0, "glare": False, "band": None}
    step = {"subject": "", "eye": "left", "test": "csf", "labels": {"step": ["a", 1]}, **flat}
    plan = stored_plan({"task": "sides", "luminance_cd_m2": 95.0, "start_log_c": 2.5, "steps": [step]})
    (request,) = plan.requests("007")
    assert (request.options["task"], request.options["luminance_cd_m2"]) == ("letters", None)
    assert stored_plan(json.loads(plan.model_dump_json())) == plan


def test_a_protocols_hash_is_that_of_release_0_2_however_its_options_are_spelt():
    for options in (
        {"task": "sides", "luminance_cd_m2": 3.0, "glare_lux": 10.0},
        {"glare_lux": 10, "luminance_cd_m2": 3, "task": "sides"},
    ):
        measurements, visits = {"a": {"test": "csf", **options}}, [{"name": "v", "measurements": ["a"]}]
        assert Protocol(name="s", site="A", measurements=measurements, visits=visits).hash == "f479eb436022"
