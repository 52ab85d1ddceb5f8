"""Two-arm trials with a known effect, whose subjects have correlated eyes and drop out."""

from dataclasses import dataclass

import numpy as np

from ocubench.analysis.designs.trial import differences
from ocubench.analysis.sample.sample import Sample
from ocubench.analysis.sample.selection import Selection
from ocubench.errors import TooLittleData
from tests.made_up import straylight_run


@dataclass(frozen=True)
class Design:
    """SDs are of the true outcome beyond what the baseline predicts. A person's two eyes correlate by 0.8."""

    sizes: tuple[int, int] = (30, 30)
    sds: tuple[float, float] = (0.12, 0.12)
    one_eyed: float = 0.2
    heavy_tails: bool = False


def simulated_trial(design, effect, rng):
    """Runs, and each subject's arm. About a sixth drop out: more of the worst eyes, and more in the second arm."""

    def correlated(sd):
        draws = rng.standard_t(4, 3) / 2**0.5 if design.heavy_tails else rng.normal(size=3)
        return sd * (0.8**0.5 * draws[0] + 0.2**0.5 * draws[1:])

    runs, arms = [], {}
    for arm, (size, sd) in enumerate(zip(design.sizes, design.sds, strict=True)):
        for number in range(size):
            subject, truth = f"{arm}{number:03}", 1.4 + correlated(0.2)
            arms[subject], eyes = "AB"[arm], ("left", "right")[: 1 + (rng.random() > design.one_eyed)]
            before = truth + rng.normal(0, 0.06, 2)
            after = 1.1 + 0.5 * (truth - 1.4) + arm * effect + correlated(sd) + rng.normal(0, 0.06, 2)
            stays = rng.random() > 0.05 + 0.08 * arm + 0.2 * (before[: len(eyes)].mean() > 1.5)
            for eye, first, second in zip(eyes, before, after, strict=False):
                runs.append(straylight_run(subject, first, eye=eye, condition="pre"))
                if stays:
                    runs.append(
                        straylight_run(subject, second, eye=eye, condition="post", reliable=rng.random() > 0.05)
                    )
    return runs, arms


def outcomes(design, effect, count, seed):
    """For each trial that could be analysed: its estimate, the ends of its interval, and p."""
    rng, found = np.random.default_rng(seed), []
    while len(found) < count:
        runs, arms = simulated_trial(design, effect, rng)
        try:
            study = Sample.of("straylight", runs, Selection(visits=("pre", "post"))).reliable
            found.append(differences(study, "pre", "post", arms)[1].to_numpy()[0, -4:])
        except TooLittleData:
            continue
    return np.array(found, float).T
