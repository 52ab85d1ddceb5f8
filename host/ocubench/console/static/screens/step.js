// Before a test: the eye, and the words to read aloud. After it: the verdict.
// After a stop, Enter does nothing: resuming and starting again each have a key of their own.

import { correct, exclude } from "../dialogs.js";
import { button, h, region } from "../dom.js";
import { textField } from "../fields.js";
import { banner, EYES, notice, readAloud, verdictCard } from "../parts.js";
import { send } from "../server.js";

const COVER_MS = 1000;
const primary = (label, key, action, disabled) => button(label, key, action, { kind: "primary", disabled });
const currentStep = ({ visit }) => visit.steps[visit.at];
const isBlocked = (state) => Boolean(state.instrument.problem) || currentStep(state).barred;
const resume = ({ id }, disabled) => primary("Resume", "P", () => send("resume", { run: id }), disabled);

function notices({ step, refused, masked, distanceCm }) {
  const { barred, resumable, done, finding } = step;
  const worn = resumable?.correction ? `wearing ${resumable.correction}` : "with no correction";
  return [
    refused.length > 0 &&
      `${refused.join(" and ")}: left out, because flicker needs a clear no to the epilepsy question.`,
    barred && "This test flickers, and the answer to the epilepsy question is no longer a clear no. Choose another.",
    resumable &&
      `Interrupted after ${resumable.answers} ${resumable.answers === 1 ? "answer" : "answers"}, ${worn}. ` +
        "Resume only if they came from this subject and this eye.",
    done && `Already measured${masked ? "" : `: ${finding.headline}`}. A repeat is stored beside it.`,
    distanceCm && `The eyes must be ${distanceCm} cm from the screen. The test goes on at the stimulus page.`,
  ].map(notice);
}

export function ready(first) {
  const step = currentStep(first);
  const correction = textField("correction", "", { id: "correction", placeholder: "none, or such as −1.25" });
  // The key that answered the epilepsy question may come twice.
  const shownAt = performance.now();
  correction.addEventListener("keydown", (event) => {
    if (/^[nyu]$/i.test(event.key) && performance.now() - shownAt < COVER_MS) event.preventDefault();
  });
  const start = primary("Start", "Enter", () => send("start", { correction: correction.value }));
  const starting = h("div.actions", h("label.field.inline", h("span", "Correction worn"), correction), start);
  let state = first,
    startingAgain = false,
    // One Enter too many must not measure the first eye as the second.
    covering = first.visit.at > 0 && first.visit.steps[first.visit.at - 1].eye !== step.eye;
  setTimeout(() => {
    covering = false;
    update(state);
  }, COVER_MS);

  function startAgain() {
    startingAgain = true;
    update(state);
    correction.focus();
  }
  const above = region(h("div.notices"), notices);
  const afterStop = region(h("div.actions"), ({ resumable, blocked }) => [
    resumable && resume(resumable, blocked),
    button("Start again", "A", startAgain, { kind: "large", disabled: blocked }),
  ]);

  function update(now) {
    state = now;
    const [step, blocked] = [currentStep(state), isBlocked(state)];
    const { visit, masked, monitor } = state;
    above.show({ step, refused: visit.refused, masked, distanceCm: monitor?.record?.distance_cm });
    afterStop.show({ resumable: step.resumable, blocked });
    starting.hidden = step.interrupted && !startingAgain;
    afterStop.hidden = !starting.hidden;
    start.disabled = blocked || covering;
    start.firstChild.textContent = step.done ? "Repeat" : "Start";
    correction.defaultValue = visit.correction ?? ""; // shows until the operator types
  }
  const nodes = [banner(step), above, readAloud(first.visit.say), starting, afterStop];
  return { nodes, update, focus: step.interrupted ? null : correction };
}

function verdictActions({ visit, outcome, made, masked, blocked, context }) {
  const [step, next] = [visit.steps[visit.at], visit.steps[visit.following]];
  const eye = next && next.eye !== step.eye ? `${EYES[next.eye]}, ` : "";
  const onward = next ? `Next: ${(eye + next.name).toLowerCase()}` : masked ? "Review the runs" : "Show results";
  const goOn = () => (next ? send("step", { step: visit.following }) : send("results"));
  const repeat = () => send("start");
  const again = (label) => button(label, "A", repeat, { disabled: blocked });
  const actions = {
    reliable: [primary(onward, "Enter", goOn), again("Repeat")],
    unreliable: [primary("Repeat", "Enter", repeat, blocked), button(onward, "G", goOn)],
    unfinished: [step.resumable && resume(step.resumable, blocked), again("Start again"), button(onward, "G", goOn)],
  };
  const mending = made && [
    h("span.muted", "Wrong eye, subject or correction?"),
    button("Put right", null, () => correct(made, context)),
    button("Exclude", null, () => exclude(made)),
  ];
  return [h("div.actions", actions[outcome.state]), made && h("div.actions.mending", mending)];
}

export function verdict(first) {
  const [card, actions] = [region(h("div"), verdictCard), region(h("div.after"), verdictActions)];
  const explainAgain = first.outcome.state === "unreliable" && readAloud(first.visit.say);

  function update(state) {
    const { visit, outcome, made, masked, study_visits, visit_runs } = state;
    card.show(outcome);
    actions.show({ visit, outcome, made, masked, blocked: isBlocked(state), context: { study_visits, visit_runs } });
  }
  return { nodes: [banner(currentStep(first)), card, explainAgain, actions], update };
}
