// Questions, and changes to what is stored. No shortcut confirms one: Enter in a field only leads to the button.

import { button, h, put } from "./dom.js";
import { choice, LENSES, labelled, textField, tick } from "./fields.js";
import { aboutSubject, EYES } from "./parts.js";
import { search, send } from "./server.js";

let operatorName = "";

/** It belongs to the screen, and goes with it. */
function open(title, content, actions, cancel = "Cancel") {
  document.querySelector("dialog")?.remove();
  const dialog = h(
    "dialog",
    { "aria-label": title, onclose: () => dialog.remove() },
    h("h1", content.matches("form") ? {} : { tabindex: -1, autofocus: true }, title),
    content,
    h("div.refusal", { role: "alert" }),
    h(
      "div.actions",
      button(cancel, "Escape", () => dialog.close()),
      actions,
    ),
  );
  document.getElementById("screen").append(dialog);
  dialog.showModal();
}

/** Asks for a reason and a name beside its own fields. `collect` gives the rest of the request, from the
 * questions that the operator has confirmed. */
function signed(title, fields, label, path, collect = (_confirmed) => ({})) {
  const [reason, by] = [textField("reason", "", { required: true }), textField("by", operatorName, { required: true })];
  const save = button(label, null, () => submit([]), { kind: "primary" });
  function onkeydown(event) {
    if (event.key !== "Enter" || event.isComposing || !event.target.matches("input")) return;
    event.preventDefault();
    if (form.reportValidity()) save.focus();
  }
  const form = h("form", { onkeydown }, fields, labelled("Reason", reason), labelled("Your name", by));
  function submit(confirmed) {
    if (!form.reportValidity()) return;
    operatorName = by.value;
    const confirm = ({ question }) => question && button("Yes, go ahead", null, () => submit([...confirmed, question]));
    send(path, { reason: reason.value, by: by.value, ...collect(confirmed) }, confirm);
  }
  open(title, form, save);
}

export function askSamePerson(question, onYes) {
  const advice = h("p.muted", "If not, this person needs an ID of their own. If the age was mistyped, go back to it.");
  const answers = [
    button("No, another person", null, () => send("leave")),
    button("Yes, the same person", null, onYes),
  ];
  open("Check the ID", h("div", h("p", question), advice), answers, "Back");
}

export function askOffProtocol(question, onYes) {
  open("Check the visit", h("p", question), button("Make it all the same", null, onYes), "Back");
}

export function askToLeave(id) {
  const words = `The details that you changed for ${id} are stored only when you go on with the visit, under Details.`;
  const discard = button("Leave without them", null, () => send("leave"));
  open("The changes are not stored yet", h("p", words), discard, "Back");
}

export function overturn({ id, flicker_barred_by: answer }) {
  const warning =
    `${id} answered “${answer}” to the epilepsy question. Flicker can provoke a seizure. ` +
    "Overturn that only if it was a mistake, or a doctor has ruled it out. The answer stays on record.";
  signed("Allow flicker again?", h("p.notice", warning), "Overturn the answer", "overturn");
}

const named = (made) => `${EYES[made.eye]}, ${made.name.toLowerCase()}: ${made.finding.headline}`;

/** In a study, a run counts only for one of the protocol's visits, so there they are chosen from a list. */
function conditionField(now, studyVisits) {
  if (!studyVisits) return ["Condition", textField("condition", now)];
  const names = [...new Set([...studyVisits, now ?? ""])];
  const choices = names.map((name) => [name, name || "None"]);
  return ["Study visit", choice("condition", choices, now ?? "")];
}

/**
 * Whether a new ID or condition is for the visit's other runs too. It is proposed only if they were all made since the
 * ID was last entered: an earlier one may well be another person's, or of another condition.
 */
function wholeVisit(made, visitRuns) {
  const others = visitRuns.filter(({ run }) => run !== made.run);
  const proposed = others.length === 0 || visitRuns.every((each) => each.made_now);
  const box = tick("whole_visit", "yes", "For every run of this visit", proposed);
  const listed = others.map(({ time, eye, name }) =>
    `${time} ${EYES[eye].toLowerCase()}, ${name.toLowerCase()}`.trim(),
  );
  const node = h("div.whole", others.length > 0 && [box, h("p.muted", `Its other runs: ${listed.join("; ")}.`)]);
  return { node, read: () => !node.hidden && box.querySelector("input").checked };
}

export function correct(made, { study_visits, visit_runs }) {
  const lenses = { "": "As on record", ...LENSES };
  const fields = {
    eye: ["Eye measured", choice("eye", EYES, made.eye)],
    subject: ["Subject ID", textField("subject", made.subject, { required: true, maxlength: 64 })],
    correction: ["Correction worn", textField("correction", made.correction)],
    condition: conditionField(made.condition, study_visits),
    lens_right: ["Right eye's lens that day", choice("lens_right", lenses, "")],
    lens_left: ["Left eye's lens that day", choice("lens_left", lenses, "")],
  };
  const typed = () => Object.entries(fields).map(([name, [, field]]) => [name, field.value.trim()]);
  const changes = () => Object.fromEntries(typed().filter(([name, value]) => value !== (made[name] ?? "")));
  const whole = wholeVisit(made, visit_runs);
  const offerWhole = () => (whole.node.hidden = !("subject" in changes() || "condition" in changes()));
  const labels = Object.values(fields).map((each) => labelled(...each));
  const grid = h("div.pairs", { oninput: offerWhole }, labels, whole.node);
  offerWhole();
  const request = (confirmed) => ({ run: made.run, changes: { ...changes(), whole_visit: whole.read() }, confirmed });
  signed(
    "Put this run right",
    [h("p", `${named(made)}. The old values stay on record.`), grid],
    "Save",
    "correct",
    request,
  );
}

export function exclude(made) {
  const [title, label, effect] = made.excluded
    ? ["Let this run count again", "Include", "It returns to reports and analyses."]
    : ["Exclude this run", "Exclude", "It stays stored, but leaves reports and analyses."];
  const parts = made.parts.filter((part) => part.excluded === made.excluded).map((part) => h("li", named(part)));
  const along = parts.length > 0 && [
    h("p", "So do its parts, each of which has its own row in History:"),
    h("ul", parts),
  ];
  const request = { run: made.run, excluded: !made.excluded, alone: Boolean(made.is_part) };
  signed(title, [h("p", `${named(made)}. ${effect}`), along], label, "exclude", () => request);
}

export function join(subject) {
  const about = h("p.muted", { role: "status" }, `${subject.id}: ${aboutSubject(subject)}.`);
  const aboutOther = h("p.muted", { role: "status" }, "Type the other ID.");
  const other = textField("other", "", { required: true, maxlength: 64, oninput: describe });
  const keep = choice("keep", { this: subject.id, other: "The other ID" }, "this");
  let exact = null;

  async function describe() {
    const text = other.value.trim();
    exact = null;
    const found = await search(text);
    if (text !== other.value.trim()) return;
    const isMeant = ({ id }) => id === found.exact || (!found.exact && id.toLowerCase() === text.toLowerCase());
    exact = found.subjects.find(isMeant);
    const similar = found.subjects.map(({ id }) => id).filter((id) => id !== subject.id);
    const hint = similar.length ? `Similar: ${similar.join(", ")}.` : "No such subject.";
    put(aboutOther, exact ? `${exact.id}: ${aboutSubject(exact)}.` : hint);
  }

  function collect(confirmed) {
    const ids = [exact?.id ?? other.value.trim(), subject.id];
    const [duplicate, into] = keep.value === "this" ? ids : ids.reverse();
    return { duplicate, into, confirmed };
  }

  const effect = h(
    "p",
    "All visits come under one ID, and the other leads to it. A yes to epilepsy follows. A join cannot be undone.",
  );
  const grid = h("div.pairs", labelled("This person's other ID", other), labelled("The ID that stays", keep));
  signed("Join two IDs of one person", [effect, grid, h("div", about, aboutOther)], "Join", "join", collect);
}
