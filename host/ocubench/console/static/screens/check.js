// The daily check: its warning, its course and its outcome.

import { button, h, region } from "../dom.js";
import { verdictCard } from "../parts.js";
import { send } from "../server.js";

export function check({ check_warning, outcome, instrument }) {
  const back = () => send("back");
  const passed = outcome?.state === "reliable";
  // Not Enter: this screen can come unasked while an ID is being typed, and it comes again after a stop.
  const start = button("Nobody is looking in: start", "F8", () => send("check/start"), { kind: "primary" });
  const nodes = [
    h("h1", instrument.check_due ? "The daily check is due" : "Daily check"),
    outcome
      ? verdictCard(outcome, "Outcome")
      : h("p", "It compares every light with what it gave at calibration, in about 15 seconds."),
    !passed && h("p.notice.large", check_warning),
    h(
      "div.actions",
      passed ? button("Done", "Enter", back, { kind: "primary" }) : [start, button("Not now", "X", back)],
    ),
  ];
  return { nodes };
}

export function checking() {
  const note = region(h("p", { role: "status" }), (words) => words ?? "This takes about 15 seconds.");
  const warning = h("p.notice.large", "The lights are flashing. Nobody may look into the unit.");
  return { nodes: [h("h1", "Daily check"), warning, note], update: ({ run }) => note.show(run.note) };
}
