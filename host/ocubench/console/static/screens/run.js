// A test under way: its stage, the answers, the fit, and whatever the operator should know now.

import { chart } from "../chart.js";
import { button, each, h, region } from "../dom.js";
import { banner, capital, notice, openStimulusPage, raiseStimulusPage, readAloud } from "../parts.js";
import { send } from "../server.js";
import { answerPad, isTyped } from "./pad.js";

const PHASES = {
  starting: "Getting ready",
  adapting: "Adapting to the light",
  practice: "Practice",
  running: "Measuring",
  "last row": "That was the last row",
};
const order = (command) => () => send("order", { command });
const resume = (raises) => () => {
  if (raises) raiseStimulusPage();
  order("go")();
};

function heading({ stage, phase, command, waiting_for, keys }) {
  if (command === "stop") return "Stopping";
  if (phase === "last row" && keys.row_length === 1) return "That was the last answer";
  if (stage === "reconnecting") return waiting_for ? "Waiting for the screen" : "Reconnecting";
  return command === "pause" && phase !== "last row" ? "Paused" : PHASES[phase];
}

function timeLeft({ stage, phase, seconds_left: seconds }) {
  if (seconds == null || stage === "reconnecting") return null;
  if (phase === "adapting") return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")} left`;
  return seconds < 55
    ? `about ${5 * Math.ceil((seconds + 1) / 5)} s left`
    : `about ${Math.round(seconds / 30) / 2} min left`;
}

function advice(run, monitor) {
  if (run.stage === "reconnecting" && run.waiting_for) return run.waiting_for;
  if (run.stage === "reconnecting")
    return "The link to the instrument is lost, and its lights are off. Check the USB cable. No answer is lost.";
  if (run.command === "pause" && run.why) return monitor ? run.why : `${run.why} The lights are off.`;
  return run.note ?? run.hint;
}

const mark = (text, right) => h(`span.${{ true: "hit", false: "miss" }[right] ?? "neutral"}`, text);

function practiceMarks(practice) {
  const marks = practice.map((right) => mark({ true: "✓", false: "✕" }[right] ?? "·", right));
  return h("ol.practice", { "aria-label": "Practice" }, each("li", marks));
}

function latestAnswers({ answered, latest }) {
  if (!latest) return null;
  const marks = latest.map((answer) => answer.map(([text, right]) => mark(text, right)));
  return [
    h("p.count", h("b", { id: "answered" }, String(answered)), answered === 1 ? " answer" : " answers"),
    h("ol", { "aria-label": "Latest answers" }, each("li", marks)),
  ];
}

export function run({ visit, monitor }) {
  const progress = h("progress", { "aria-label": "Progress", value: 0 });
  const pad = answerPad();
  if (monitor) monitor.page_fills_screen ? raiseStimulusPage() : openStimulusPage(monitor);

  const status = region(h("div.status"), ([title, part, left]) => [
    h("h2", title),
    h("span.time", left, left && part && " in this part"),
    part && h("p", capital(part)),
  ]);
  const hint = region(h("div", { role: "status" }), notice);
  const answers = region(h("div.answers"), (now) => (now.practice ? practiceMarks(now.practice) : latestAnswers(now)));
  const side = region(h("div.side"), ({ fit, say }) => (fit ? chart(fit) : readAloud(say)));
  const actions = region(h("div.actions"), ({ command, adapting, key, over, byKeys, waiting }) => [
    !over &&
      (command === "pause"
        ? button("Resume", key, resume(byKeys), { kind: "primary" })
        : button("Pause", key, order("pause"), { kind: "large" })),
    waiting && button("Show the stimulus page", null, () => openStimulusPage(monitor)),
    adapting && button("Already adapted: skip", "A", order("skip")),
  ]);

  function update({ run }) {
    const over = run.phase === "last row";
    const measuring = run.phase === "running" || over;
    status.show([heading(run), run.part, timeLeft(run)]);
    hint.show(advice(run, monitor));
    answers.show(
      measuring
        ? { answered: run.answered, latest: run.latest }
        : { practice: run.phase === "practice" && run.practice },
    );
    const fit = measuring && run.command !== "pause" && run.chart; // a masked study has no chart
    side.show(fit ? { fit } : { say: run.say ?? visit.say });
    const key = isTyped(run.keys) ? "F8" : "P"; // the subject may say P
    const byKeys = run.keys && !isTyped(run.keys); // on a screen, the stimulus page needs the keyboard back
    const waiting = Boolean(monitor) && run.stage === "reconnecting";
    actions.show({ command: run.command, adapting: run.stage === "adapting", key, over, byKeys, waiting });
    progress.value = run.progress ?? 0;
    pad.update(run);
  }

  const live = h("div.live", h("div.course", status, progress, pad.node, hint, answers, actions), side);
  return { nodes: [banner(visit.steps[visit.at]), live], update };
}
