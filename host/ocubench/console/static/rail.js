// The side of the page: the steps of the visit under way, or the subject's stored visits.

import { button, h, region } from "./dom.js";
import { leave } from "./draft.js";
import { EYES } from "./parts.js";
import { send } from "./server.js";

function who(subject, ...facts) {
  const age = subject.age_years == null ? "No age given" : `Age ${subject.age_years}`;
  const lines = [age, ...facts].map((fact) => fact && h("div", fact));
  return h("div.who", h("small", "Subject"), h("b", subject.id), h("div.muted", lines));
}

function stepButton(step, index, current, disabled) {
  const underWay = current && disabled;
  const label = [
    h("span", step.name),
    step.finding && (step.done || !underWay) && h(`small.${step.finding.state}`, step.finding.headline),
    underWay
      ? h("small.unknown", "Under way")
      : step.interrupted && step.done && h("small.unfinished", "A repeat was stopped"),
    step.barred && h("small.bad", "No flicker allowed"),
  ];
  // It has no key: a stray one would change the eye.
  return button(label, null, () => send("step", { step: index }), { kind: "step", disabled, "aria-current": current });
}

function steps({ subject, visit, disabled, masked }) {
  const list = visit.steps.map((step, index) => [
    step.eye !== visit.steps[index - 1]?.eye && h(`h2.${step.eye}`, EYES[step.eye]),
    stepButton(step, index, index === visit.at && "step", disabled),
  ]);
  const left = visit.minutes_left > 0 && `About ${Math.max(Math.round(visit.minutes_left), 1)} min of tests left`;
  return [
    who(subject, visit.epilepsy !== "not asked" && `Epilepsy: ${visit.epilepsy}`, visit.condition, left),
    h("div.list", list),
    h(
      "div.foot",
      button("Details", "B", () => send("choose", { subject: subject.id }), { disabled }),
      !masked && button("Results", "T", () => send("results"), { disabled }),
      button("History", "I", () => send("history"), { disabled }),
      button("End visit", "E", () => send("leave"), { disabled }),
    ),
  ];
}

function visits({ subject, screen, visits, shown, underWay, masked }) {
  const list = visits.map(({ id, day, time, simulated, results }) => {
    const label = [
      h("span", `${day} `, h("small", time)),
      simulated && h("small.both", "Simulated"),
      results.map(({ eye, finding }) =>
        h(`small.${finding.state}`, h(`b.${eye}`, { title: EYES[eye] }, EYES[eye][0]), finding.headline),
      ),
      results.length === 0 && h("small.unknown", "All excluded"),
    ];
    return button(label, null, () => send(screen, { visit: id }), {
      kind: "step",
      "aria-current": id === shown && "page",
    });
  });
  return [
    who(subject),
    h("div.list", h("h2", "Visits"), list),
    h(
      "div.foot",
      screen === "results"
        ? button("History", "I", () => send("history"))
        : !masked && button("Results", "T", () => send("results")),
      button(underWay ? "Back to tests" : "Details", "B", () => send("back")),
      button("Next subject", "E", leave),
    ),
  ];
}

export function rail() {
  const node = region(document.getElementById("rail"), (data) => data && (data.visits ? visits(data) : steps(data)));
  return ({ subject, visit, screen, run, visits, shown, masked }) => {
    if (visits) node.show({ subject, screen, visits, shown, underWay: Boolean(visit), masked });
    else
      node.show(
        ["ready", "run", "verdict"].includes(screen) ? { subject, visit, disabled: Boolean(run), masked } : null,
      );
    node.querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  };
}
