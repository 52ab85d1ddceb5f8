// What a study's protocol adds to the first two screens.

import { each, h, once, region } from "./dom.js";
import { notice } from "./parts.js";
import { ask, send } from "./server.js";

const TONES = { done: "reliable", late: "bad", missing: "bad", incomplete: "warn", due: "warn" };
const state = (visit) => h(`b.state.${TONES[visit.state] ?? "unknown"}`, visit.state);
/** @param {{day?: string, window?: string[]}} visit */
const when = ({ day, window }) => (day ? `made ${day}` : window ? window.join(" to ") : "");

/** Who is due, late or left incomplete. */
export function waitingList() {
  function row({ subject, ...visit }) {
    const choose = () => send("choose", { subject, visit: visit.visit });
    function onkeydown(event) {
      const next = { ArrowDown: event.target.nextSibling, ArrowUp: event.target.previousSibling }[event.key];
      if (next) {
        event.preventDefault();
        next.focus();
      } else if (event.key === "Enter" && !event.repeat) choose();
    }
    const cells = each("td", [h("b", subject), visit.visit, state(visit), when(visit)]);
    return h("tr", { tabindex: 0, "data-enter": true, onclick: once(choose), onkeydown }, cells);
  }
  const node = region(
    h("section.waiting", h("p.muted", "Looking up who is due.")),
    ({ name, site, impossible, waiting, more, renaming }) => [
      h("h2", `${name}, site ${site}`),
      [renaming, impossible].map(notice),
      waiting.length > 0 && h("p.muted", h("kbd", "Tab"), " reaches this list."),
      waiting.length ? h("table.schedule", waiting.map(row)) : h("p.muted", "No visit is due."),
      more > 0 && h("p.muted", `${more} more are due later. Type their IDs.`),
    ],
  );
  let latest;

  async function show(study) {
    const asked = JSON.stringify(study);
    if (asked === latest) return;
    latest = asked;
    const due = await (await ask("due"))?.json();
    if (due && asked === latest)
      node.show({ name: study.name, site: study.site, impossible: study.impossible, ...due });
  }
  return { node, show };
}

/** In place of the plan's fields: which of the study's visits this is. `chosen` is the operator's earlier choice. */
export function studyFields(chosen) {
  function row({ visit: name, lacking, off_protocol, earlier_protocol, ...visit }, offered) {
    const radio = h("input", { type: "radio", name: "visit", value: name, checked: name === offered });
    const notes = [
      lacking.length > 0 && h("small", `Lacks ${lacking.join("; ")}`),
      off_protocol.length > 0 && h("small.state.bad", `Off protocol: ${off_protocol.join("; ")}`),
      earlier_protocol && h("small.muted", "Made under an earlier version of the protocol"),
    ];
    const cells = [h("label.tick", radio, name), state(visit), [when(visit), notes]];
    return h("tr", each("td", cells));
  }
  const nodes = region(h("fieldset.study"), ({ name, visits, offered, withdrawal_reason }) => [
    h("legend", name),
    notice(withdrawal_reason && `Withdrawn: ${withdrawal_reason}`),
    h("table.schedule", ...visits.map((visit) => row(visit, chosen ?? offered))),
  ]);
  return { nodes, show: nodes.show, read: (data) => ({ condition: data.get("visit") }) };
}
