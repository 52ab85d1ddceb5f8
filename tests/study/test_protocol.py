from collections import Counter
from pathlib import Path

import pytest

from ocubench.errors import OcubenchError
from ocubench.study.protocol_file import read_protocol, template


@pytest.fixture
def protocol(tmp_path):
    def read(name="implant", old="", new=""):
        assert old in template(name)
        (tmp_path / "study.toml").write_text(template(name).replace(old, new, 1), encoding="utf-8")
        return read_protocol(tmp_path / "study.toml")

    return read


@pytest.mark.parametrize("name", ["implant", "agreement", "crossover"])
def test_each_template_is_a_protocol(cli, name):
    cli("study", "init", "--template", name)
    assert cli("study", "status", "--json").json["subjects"] == []
    assert "exists" in cli("study", "init", status=1).stderr


def test_the_hash_ignores_site_and_spelling_and_nothing_else(protocol):
    same = [('site = "A"', 'site = "B"'), ("late_for_days = 30", ""), ("= 85", "= 85.0  # bright")]
    other = [("repeats = 2", "repeats = 3"), ("masked = true", ""), ("[28, 60]", "[28, 61]"), ("lux = 10", "lux = 9")]
    assert {protocol("implant", *edit).hash for edit in same} == {protocol().hash}
    assert len({protocol("implant", *edit).hash for edit in other} - {protocol().hash}) == len(other)


def test_a_fixed_order_is_the_files(protocol):
    steps = [(x.eye, *x.labels["step"], x.options.get("glare_lux")) for x in protocol().requests("007", "month 3")]
    names = [("straylight", 1, None), ("straylight", 2, None), ("photopic", 1, None), ("mesopic", 1, None)]
    assert steps == [(eye, *step) for eye in ("right", "left") for step in [*names, ("mesopic_glare", 1, 10)]]


def test_a_random_order_is_balanced_and_stays_the_same_for_a_visit(protocol):
    crossover = protocol("crossover")
    firsts = Counter(crossover.requests(str(subject), "day 1")[0].labels["step"][0] for subject in range(300))
    assert len(firsts) == 6 and min(firsts.values()) > 30
    assert crossover.requests("7", "day 1") == protocol("crossover").requests("7", "day 1")


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [
        ("masked = true", "maskd = true", "maskd is not a setting"),
        ('site = "A"', "", "site is missing"),
        ('site = "A"', 'site = "A"\narms = ["x"]', "arms is not a setting"),
        ("= 85", "= 85,0", "line 18"),
        ('test = "csf"', 'test = "contrast"', "straylight, csf, glare"),
        ("repeats = 2", "task = 'sides'", "has no task"),
        ("repeats = 2", "trials = 9999", "9999 trials"),
        ("= 85", "= 85\ntask = 'choice'", "'choice' is not a known task"),
        ('["right", "left"]', '["both"]', "one eye at a time"),
        ("[28, 60]", "[60, 28]", "first and last day"),
        ('"month 1"', '"preop"', "twice"),
        ('"straylight", "photopic"]', '"straylight", "bright"]', "'bright', which is not among"),
        ("[28, 60]", "[28, 60]\nafter = 'month 3'", "earlier visit"),
    ],
)
def test_a_mistake_is_named(protocol, old, new, words):
    with pytest.raises(OcubenchError) as refusal:
        protocol("implant", old, new)
    assert words in str(refusal.value)


@pytest.mark.parametrize(
    ("name", "where", "advice"),
    [
        ("eyes_str", "line 8:", 'eyes = ["right", "left"]'),
        ("glare", "line 26 (measurement 'mesopic_glare')", "at most 32"),
        ("lum850", "line 21 (measurement 'mesopic')", "at most 500"),
        ("lum_comma", "line 21 (measurement 'mesopic')", "luminance_cd_m2 = 2.6"),
        ("masked_True", "line 6:", "masked = true"),
        ("masked_end", "line 42 (visit 'month 3')", "above the first [heading]"),
        ("meas_dbl", "line 15 (measurement 'photopic')", "[measurements.its_name]"),
        ("meas_space", "line 23:", "no space in the name"),
        ("meas_unclosed", "line 30 (visit 'preop')", '"photopic"]'),
        ("site_num", "line 5:", 'site = "A"'),
        ("smart", "line 5:", "straight quotes"),
        ("trials3", "line 13 (measurement 'straylight')", "Allow more"),
        *((f"win_{kind}", "line 34 (visit 'month 1')", "[28, 60]") for kind in ("dash", "num", "one", "str")),
    ],
)
def test_a_mistake_is_placed_with_what_to_write(cli, name, where, advice):
    file = Path(__file__).with_name("cases") / "protocols" / f"{name}.toml"
    refusal = cli("console", "--study", file, "--no-browser", status=1).stderr
    assert where in refusal and advice in refusal
