from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from ocubench import analysis
from ocubench.analysis.sample.sample import Sample
from ocubench.analysis.sample.selection import Selection
from ocubench.errors import TooLittleData, UsageError
from ocubench.model.run import Parent
from ocubench.virtual.people.flicker import FlickerObserver
from tests.made_up import csf_run, measured, store_of, straylight_run


def study(runs, **asked):
    return Sample.of(runs[0].header.test, runs, Selection(**asked))


def ordinary(count=3, **details):
    return [csf_run(number, 1.7, **details) for number in range(count)]


@pytest.mark.parametrize(
    ("odd", "reason"),
    [
        ({"task": "sides"}, "another task (--task sides)"),
        ({"procedure": "adaptive"}, "another procedure (--procedure adaptive)"),
        ({"apparatus": "other"}, "another procedure (--procedure imported-published)"),
        ({"luminance_cd_m2": 20.4}, "another luminance (--luminance 20.4)"),
        ({"luminance_cd_m2": None}, "no recorded luminance"),
        ({"eye": "both"}, "another way of viewing (--eye both)"),
        ({"simulated": True}, "simulated (--simulated)"),
        ({"settings": {"glare": True, "glare_test": "g"}}, "made under glare (--glare)"),
        ({"parent": Parent("g", "glare")}, "part of a glare test"),
        ({"exclusion": "dozed off"}, "excluded by the operator"),
    ],
)
def test_an_unlike_run_is_left_out_with_its_reason(odd, reason):
    runs = ordinary()
    found = study([*runs, csf_run(0, 1.0, **odd)])
    assert (found.runs, found.left_out) == (runs, {reason: 1})


def test_unfinished_runs_are_left_out():
    assert study([*ordinary(), replace(csf_run(0, 1), result=None)]).left_out == {"unfinished": 1}


kinds = st.fixed_dictionaries(
    {
        "task": st.sampled_from(["sides", "letters"]),
        "procedure": st.sampled_from(["adaptive", "published"]),
        "luminance_cd_m2": st.sampled_from([3.0, 20.0, 95.0]),
        "condition": st.sampled_from([None, "a", "b"]),
        "simulated": st.booleans(),
    }
)


@given(st.lists(kinds, min_size=1, max_size=25))
def test_nothing_is_pooled_unasked_and_every_run_is_accounted_for(details):
    found = study([csf_run(1, 1.5, **each) for each in details])
    headers = [run.header for run in found.runs]
    assert len({(h.task, h.procedure, h.luminance_cd_m2, h.simulated) for h in headers}) == 1
    assert len(found.runs) + found.left_out.total() == len(details)
    assert found.simulated == all(each["simulated"] for each in details) == ("SIMULATED" in found.description)


def test_what_was_left_out_can_be_asked_for():
    runs = [*ordinary(), *ordinary(2, simulated=True), *ordinary(1, settings={"glare": True})]
    runs += ordinary(2, procedure="adaptive")
    assert len(study(runs, simulated=True).runs) == 2
    assert "under glare" in study(runs, glare=True).description
    assert len(study(runs, procedures=["adaptive", "published"]).runs) == 5


def test_a_luminance_that_a_unit_misses_slightly_is_the_same():
    assert not study([*ordinary(), csf_run(9, 1.7, luminance_cd_m2=93.8)]).left_out


def test_named_conditions_that_each_have_two_luminances_are_compared_at_one():
    counts = {("pre", 3): 4, ("pre", 85): 3, ("post", 3): 3, ("post", 85): 5}
    runs = [run for (name, at), n in counts.items() for run in ordinary(n, condition=name, luminance_cd_m2=at)]
    found = study(runs, conditions=["pre", "post"])
    assert {run.header.luminance_cd_m2 for run in found.runs} == {85}
    assert found.left_out == {"another luminance (--luminance 3)": 7}


def test_named_conditions_may_differ_in_luminance_but_not_within():
    runs = [*ordinary(condition="bright"), *ordinary(condition="dim", luminance_cd_m2=3)]
    runs += [csf_run(7, 1, condition="dim"), csf_run(8, 1, condition="dim", task="sides", luminance_cd_m2=3)]
    found = study(runs, conditions=["dim", "bright"])
    assert {label: len(pairs) for label, pairs in found.comparisons().items()} == {"bright − dim": 3}
    assert found.left_out == {"another luminance (--luminance 95)": 1, "another task (--task sides)": 1}
    with pytest.raises(UsageError, match="no retest"):
        study(runs, retest=["dim", "bright"])
    with pytest.raises(TooLittleData, match="The conditions are: bright, dim"):
        study(runs, conditions=["Dim"])


def test_named_luminances_become_conditions_and_are_no_repeats():
    found = study([*ordinary(), *ordinary(luminance_cd_m2=3)], luminances=[3, 95])
    assert (list(found.comparisons()), found.repeats) == (["95 cd/m² − 3 cd/m²"], [])


def test_repeats_are_of_one_eye_condition_and_lens():
    before, after, again = (straylight_run("a", 1, lens=lens) for lens in ("cataract", "implant", "implant"))
    others = [straylight_run("001017", 1), straylight_run("1017", 1), straylight_run("1017", 1, eye="right")]
    visits = [straylight_run("b", 1, condition="one"), straylight_run("b", 1, condition="two")]
    runs = [before, after, again, *others, *visits]
    assert study(runs).repeats == [(after, again)]
    assert study(runs, retest=["one", "two"]).repeats == [tuple(visits)]


def test_loading_needs_a_test_only_where_there_are_two():
    assert analysis.load(store_of([straylight_run(1, 1.1)])).to_frame()["log_s"].tolist() == [1.1]
    with pytest.raises(TooLittleData, match="several tests"):
        analysis.load(store_of([straylight_run(1, 1.1), csf_run(1, 1.7)]))
    with pytest.raises(UsageError, match="lists of names"):
        analysis.load(store_of([]), conditions="H1")


def test_versions_of_a_procedure_are_never_pooled_as_issued():
    new, old, bare = (
        measured(n, FlickerObserver(1.2), "straylight", n, procedure_version=int(n == 0)) for n in range(3)
    )
    runs = [new, replace(old, result=straylight_run(1, 2.0).result), replace(bare, trials=[], trial_count=0)]
    found = analysis.load(store_of(runs))
    assert [run.result.log_s for run in found.runs] == [new.result.log_s, old.result.log_s]
    assert "older version" in next(iter(found.left_out))
