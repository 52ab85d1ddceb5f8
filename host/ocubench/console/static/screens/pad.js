// Keying what the subject says or points: a direction, or a row of letters. The operator never sees the right answer
// first. While the pad is on show it is the field with the focus: every key that could be an answer is its own.

import { button, h, put } from "../dom.js";
import { send } from "../server.js";

const DONT_KNOW = "?";
const PLACES = ["first", "second", "third"];
const ARROWS = { ArrowLeft: "left", ArrowUp: "up", ArrowDown: "down", ArrowRight: "right" };
const SIGNS = { left: "←", up: "↑", down: "↓", right: "→" };
const CROSS = { 12: "up", 13: "down", 14: "left", 15: "right" }; // As a standard gamepad numbers its buttons.
const often = (label, key, onclick) => button(label, key, null, { onclick }); // here every quick click counts

/** Whether the answers are characters, which are confirmed by Enter. A direction counts at once. */
export const isTyped = (keys) => Boolean(keys?.answers.some((answer) => !SIGNS[answer]));

// A layout without Latin letters gives the one that is printed on the same key.
const characterOf = ({ key, code }) =>
  /^\P{Script=Latin}$/u.test(key) && /^\p{L}/u.test(key) && code.startsWith("Key") ? code[3] : key.toUpperCase();

export function answerPad() {
  let typed = [];
  let trial; // What `typed` is about. A row that is shown again, as after a pause, keeps its letters.
  let row = null; // The showing that will take an entry now.
  let entered = null;
  let run;
  let undoWanted = false;
  let complaint = null;
  let crossDown = [];
  const boxes = h("div.boxes", { role: "status", "aria-label": "Letters typed" });
  const keys = h("div.keys");
  const words = h("p.complaint", { role: "alert" });
  const confirm = button("Confirm", "Enter", () => enter(typed.map((each) => (each === DONT_KNOW ? null : each))), {
    kind: "primary",
  });
  const finish = button("Finish the test", "Enter", () => enter("finish"), { kind: "primary" });
  const undo = button("Undo", "Delete", askUndo);
  const forTyping = [
    h("div.actions", boxes, confirm),
    often("Don't know", " ", () => add(DONT_KNOW)),
    often("Erase", "Backspace", erase),
  ];
  const node = h(
    "div.pad",
    { hidden: true },
    forTyping[0],
    keys,
    h("div.actions", finish, forTyping.slice(1), undo),
    words,
  );
  const isLast = () => run.phase === "last row";
  const isRefused = (key) => key !== DONT_KNOW && !run.keys.answers.includes(key);
  const nextPlace = () => (typed.length < run.keys.row_length ? typed.length : typed.findIndex(isRefused));

  /** A letter that is not among the answers holds its place, so the next does not slip into it. */
  function add(key) {
    if (row === null || isLast()) return;
    if (!isTyped(run.keys)) return enter([key]);
    const place = nextPlace();
    if (place >= 0) typed[place] = key;
    draw(place < 0 ? "The row is full. Confirm it, or erase one." : null);
  }

  function answerKey(answer) {
    const attributes = { tabindex: -1, "aria-label": answer, onclick: () => add(answer) };
    return button(SIGNS[answer] ?? answer, null, null, attributes);
  }

  function erase() {
    typed.pop();
    draw();
  }

  function askUndo() {
    undoWanted = run.command !== "pause" || isLast(); // asked for between two trials, it waits for the second
    draw(undoWanted ? null : "Nothing was taken back. Resume first, then undo.");
  }

  function enter(letters) {
    send("row", { row, letters });
    [entered, row, undoWanted] = [row, null, false];
    draw();
  }

  function draw(said = null) {
    complaint = said;
    if (undoWanted && row !== null) return enter("undo");
    const refused = typed.findIndex(isRefused);
    const box = (_, place) => {
      const look = [
        row !== null && place === nextPlace() && "next",
        typed[place] && isRefused(typed[place]) && "refused",
      ];
      return h("span", { class: look.filter(Boolean).join(" ") }, typed[place]);
    };
    put(boxes, Array.from({ length: run.keys.row_length }, box));
    const wrong = `${typed[refused]} is not one of these letters. Ask again for the ${PLACES[refused]} letter.`;
    put(words, refused >= 0 ? wrong : complaint);
    node.classList.toggle("open", row !== null);
    for (const part of forTyping) part.hidden = isLast() || !isTyped(run.keys);
    keys.hidden = isLast();
    finish.hidden = !isLast();
    confirm.disabled = row === null || nextPlace() >= 0;
    finish.disabled = row === null;
  }

  function onkeydown(event) {
    if (!node.isConnected) return document.removeEventListener("keydown", onkeydown, true);
    if (node.hidden || event.ctrlKey || event.metaKey || event.altKey) return;
    const character = event.key.length === 1 && (event.key === " " ? DONT_KNOW : characterOf(event));
    const key = isTyped(run.keys) ? character : ARROWS[event.key];
    if (!key) return;
    event.preventDefault();
    if (!event.repeat) add(key);
  }
  document.addEventListener("keydown", onkeydown, true);

  function pollGamepads() {
    const pads = [...navigator.getGamepads()].filter(Boolean);
    const down = Object.keys(CROSS).filter((at) => pads.some((pad) => pad.buttons[at]?.pressed));
    if (!node.hidden && !isTyped(run.keys) && down.length === 1 && !crossDown.length) add(CROSS[down[0]]);
    crossDown = down;
    if (node.isConnected) requestAnimationFrame(pollGamepads);
  }
  requestAnimationFrame(pollGamepads);

  function update(now) {
    const [wasPaused, answers] = [run?.command === "pause", run?.keys?.answers];
    run = now;
    node.hidden = !run.keys?.keyed || !["practice", "running", "last row"].includes(run.phase);
    if (!run.keys) return;
    if (String(answers) !== String(run.keys.answers)) {
      const directions = Object.keys(SIGNS).filter((each) => run.keys.answers.includes(each));
      put(keys, (isTyped(run.keys) ? run.keys.answers : directions).map(answerKey));
    }
    undo.disabled = run.phase === "practice" || !run.answered;
    const current = JSON.stringify([run.part, run.phase, run.answered, run.practice]);
    if (current !== trial) typed = [];
    if (current !== trial || wasPaused !== (run.command === "pause")) complaint = null;
    if (run.command === "pause" && !isLast()) undoWanted = false;
    [trial, row] = [current, run.row === entered ? null : run.row];
    draw(complaint);
  }
  return { node, update };
}
