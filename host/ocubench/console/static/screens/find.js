// Find a subject, or add one.

import { each, h, once, put } from "../dom.js";
import { aboutSubject } from "../parts.js";
import { search, send } from "../server.js";
import { waitingList } from "../study.js";

export function find({ study }) {
  let options = [],
    chosen = -1,
    searching;
  const list = h("ul.found", { id: "found", role: "listbox", "aria-label": "Subjects" });
  const question = h("p.notice", { role: "alert", hidden: true });
  const field = h("input", {
    id: "subject",
    type: "text",
    maxlength: 64,
    autocomplete: "off",
    spellcheck: "false",
    "data-enter": true,
    role: "combobox",
    "aria-controls": "found",
    "aria-expanded": "true",
    oninput: () => (searching = look()),
    onkeydown,
  });

  const choose = ({ id, typed, isNew }) => send("choose", { subject: typed ?? id, new_subject: Boolean(isNew) });

  function item(option, index) {
    const look = { id: `option-${index}`, role: "option", "aria-selected": String(index === chosen) };
    return h("li", { ...look, onclick: once(() => choose(option)) }, h("b", option.id), h("span", option.note));
  }

  function draw() {
    put(list, options.map(item));
    field.setAttribute("aria-activedescendant", chosen < 0 ? "" : `option-${chosen}`);
  }

  /** Enter takes a known ID, or a new one that is like no other. Between a new ID and similar ones, it asks. */
  async function look() {
    const text = field.value.trim();
    const { subjects, exact } = await search(text);
    if (text !== field.value.trim()) return;
    options = subjects.map((subject) => ({
      id: subject.id,
      typed: subject.id === exact ? text : null,
      note: aboutSubject(subject),
    }));
    if (text && exact === null) options.push({ id: text, note: "Add as a new subject", isNew: true });
    chosen = text && !subjects.length ? 0 : options.findIndex(({ id }) => id === exact);
    question.hidden = true;
    draw();
  }

  async function onkeydown(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (step) {
      event.preventDefault();
      await searching; // or its answer would undo this choice
      chosen = chosen < 0 && step < 0 ? options.length - 1 : Math.max(0, Math.min(options.length - 1, chosen + step));
      draw();
    } else if (event.key === "Enter" && !event.repeat && !event.isComposing) {
      field.readOnly = true; // more typing would cancel the search, and leave a shorter ID chosen
      await searching;
      field.readOnly = false;
      const text = field.value.trim();
      if (options[chosen]) choose(options[chosen]);
      else if (text) put(question, `There is no subject ${text}. Is it one of these, or somebody new?`).hidden = false;
    }
  }

  searching = look();
  const help = h(
    "p.muted",
    "Type an ID and press ",
    h("kbd", "Enter"),
    ", or pick one with ",
    each("kbd", ["↓", "↑"]),
    ".",
  );
  const label = h("label", { for: "subject" }, "Subject ID");
  const waiting = study && waitingList();
  const finding = h("div.find", h("h1", "Who is next?"), label, field, help, question, list);
  const nodes = waiting ? h("div.beside", finding, waiting.node) : finding;
  return { nodes, focus: field, update: (state) => waiting?.show(state.study) };
}
