// The subject's measures against date, and the runs of one visit, which can be put right here.

import { chartPages } from "../chart.js";
import { correct, exclude, join } from "../dialogs.js";
import { button, h, region } from "../dom.js";
import { LENSES } from "../fields.js";
import { dayOf, EYES } from "../parts.js";
import { send } from "../server.js";

function amendment({ at, field, old, new: now, reason, by }) {
  const label = field.replace("_years", "");
  const what = field === "exclusion" ? (now ? "excluded" : "included") : `${label} was ${old ?? "not stated"}`;
  return h("small", `${dayOf(at)}${by ? `, ${by}` : ""}: ${what} (${reason})`);
}

/** A test of several runs is followed by a row for each. */
function row(made, context) {
  const { eye, name, setting, condition, correction, lens, finding, excluded } = made;
  const labels = [setting, condition, correction && `wearing ${correction}`, lens && LENSES[lens].toLowerCase()];
  const own = h(
    `tr${excluded ? ".excluded" : ""}${made.is_part ? ".part" : ""}`,
    h("td.muted", made.time),
    h(`td.eye.${eye}`, EYES[eye]),
    h("td", name, h("small", labels.filter(Boolean).join(", ")), !made.is_part && made.amendments.map(amendment)),
    h(`td.${finding.state}`, h("b.figure", finding.headline), excluded && h("small", "Excluded")),
    h(
      "td",
      !made.is_part && button("Put right", null, () => correct(made, context)),
      button(excluded ? "Include" : "Exclude", null, () => exclude(made)),
    ),
  );
  return [own, made.parts.map((part) => row(part))];
}

function runs({ visit, measurements, isBaseline, masked, context }) {
  if (!visit && masked) return h("p", "The study is masked, so earlier visits are not shown.");
  if (!visit) return h("p", "Nothing has been measured under this ID.");
  const baseline = () => send("baseline", { visit: isBaseline ? null : visit.id });
  return [
    h(
      "div.title",
      h("span", h("h2", `Runs of ${visit.day}`), visit.simulated && h("b.simulated", "Simulated")),
      !masked && button(isBaseline ? "Use the first result as baseline" : "Use this visit as baseline", null, baseline),
    ),
    h("table.runs", ...measurements.map((made) => row(made, context))),
  ];
}

const charts = chartPages(); // Kept, so that choosing a visit or a baseline does not turn back its page.

export function history({ subject }) {
  const rows = region(h("div.rows"), runs);
  const joining = button("Join another ID", null, () => join(subject));

  function update(state) {
    subject = state.subject;
    charts.show(state.charts);
    const visit = state.visits.find(({ id }) => id === state.shown);
    const { measurements, baseline, shown, masked, study_visits, visit_runs } = state;
    rows.show({ visit, measurements, isBaseline: baseline === shown, masked, context: { study_visits, visit_runs } });
  }
  return { nodes: [h("div.title", h("h1", "History"), h("span"), charts.buttons, joining), charts.node, rows], update };
}
