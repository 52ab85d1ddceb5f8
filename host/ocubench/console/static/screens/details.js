// The subject's age and lenses, the plan, and the epilepsy question, whose answer begins the visit.

import { askOffProtocol, askSamePerson, overturn } from "../dialogs.js";
import { button, h, region } from "../dom.js";
import { draftOf, keepDraft, leave } from "../draft.js";
import { choice, LENSES, labelled, textField, tick } from "../fields.js";
import { aboutSubject, bilingual, EYES, notice } from "../parts.js";
import { refuse, send } from "../server.js";
import { studyFields } from "../study.js";

const SIDES = ["right", "left"];
const PROCEDURES = { adaptive: "Adaptive", published: "As published" };

const eachEye = (name, make) => Object.fromEntries(SIDES.map((eye) => [`${name}_${eye}`, make(`${name}_${eye}`)]));

/** `kept` is what the operator had typed before another screen came between. */
function subjectFields(languages, offered, kept) {
  const names = Object.entries(languages).map(([code, { name }]) => [code, name]);
  const fields = {
    age_years: textField("age", "", { inputmode: "numeric", maxlength: 5, placeholder: "Enter skips it" }),
    ...eachEye("lens", (name) => choice(name, LENSES)),
    ...eachEye("acuity_logmar", (name) => textField(name, "", { placeholder: "6/12 or 0.3 logMAR" })),
    ...eachEye("diagnosis", (name) => textField(name, "")),
    language: choice("language", names, offered),
  };
  const age = fields.age_years;
  let stored = Object.fromEntries(Object.entries(fields).map(([name, field]) => [name, field.value]));
  const edited = (name) => fields[name].value.trim() !== stored[name];
  let hasLanguage = false;

  /** A field follows the store until the operator changes it. `facts` are those of the open visit. */
  function update({ age_years, lens, language }, facts) {
    const now = {
      age_years: `${age_years ?? ""}`,
      lens_right: lens.right ?? "unknown",
      lens_left: lens.left ?? "unknown",
      ...eachEye("acuity_logmar", (name) => (facts?.[name] == null ? "" : `${facts[name]} logMAR`)),
      ...eachEye("diagnosis", (name) => facts?.[name] ?? ""),
      language: language in languages ? language : offered,
    };
    for (const name in fields) if (!edited(name) && now[name] !== stored[name]) fields[name].value = now[name];
    for (const name in kept) fields[name].value = kept[name];
    if (Object.keys(kept).some((name) => optional.contains(fields[name]))) optional.setAttribute("open", "");
    hasLanguage = Boolean(language);
    [stored, age.defaultValue, kept] = [now, now.age_years, {}];
  }

  function typed() {
    const names = Object.keys(fields).filter(edited);
    return Object.fromEntries(names.map((name) => [name, fields[name].value]));
  }

  /** Only what the operator changed; or null, after saying why. */
  function changes() {
    const changed = Object.keys(fields).filter((name) => edited(name) && (name !== "age_years" || age.value.trim()));
    const facts = Object.fromEntries(changed.map((name) => [name, fields[name].value.trim()]));
    if (!hasLanguage && fields.language.value !== "en") facts.language = fields.language.value;
    if (!facts.age_years) return facts;
    if (/^\d+([.,]\d+)?$/.test(facts.age_years))
      return { ...facts, age_years: Number(facts.age_years.replace(",", ".")) };
    refuse("The age is not a number. Give it in years, such as 64.");
    age.focus();
    age.select();
    return null;
  }

  const lenses = SIDES.map((eye) => labelled(`${EYES[eye]}'s lens`, fields[`lens_${eye}`]));
  const optional = h(
    "details.optional",
    h("summary", "Acuity and diagnosis"),
    SIDES.map((eye) => [
      labelled(`${EYES[eye]}'s acuity`, fields[`acuity_logmar_${eye}`]),
      labelled(`${EYES[eye]}'s diagnosis`, fields[`diagnosis_${eye}`]),
    ]),
  );
  const spoken = labelled("Language", fields.language);
  const node = h("fieldset", h("legend", "Subject"), labelled("Age in years", age), lenses, spoken, optional);
  return { node, age, language: fields.language, update, changes, typed };
}

/** One of a test's options: a list, a tick or a text. `read` gives null for one that is left empty. */
function optionField({ name, label, value, choices }) {
  if (choices.length) {
    const list = choice(name, choices, value);
    return { node: labelled(label, list), read: () => choices[list.selectedIndex][0] };
  }
  if (typeof value === "boolean") {
    const node = tick(name, name, label, value);
    return { node, read: () => node.querySelector("input").checked };
  }
  const field = textField(name, value);
  return { node: labelled(label, field), read: () => field.value.trim().replace(/^(\d+),(\d{1,2})$/, "$1.$2") || null };
}

function planFields({ plan: offered, tests, options, monitor }, kept) {
  const plan = { ...offered, ...kept };
  const procedure = choice("procedure", PROCEDURES, plan.procedure);
  const asKept = (option) => (option.name in kept ? { ...option, value: kept[option.name] } : option);
  const fields = options.map((option) => ({ ...option, ...optionField(asKept(option)) }));
  const testTicks = [
    (monitor?.tests ?? Object.keys(tests)).map((test) => tick("tests", test, tests[test], plan.tests.includes(test))),
    monitor && h("p.muted", monitor.needs_the_bench),
  ];
  const eyeTicks = SIDES.map((eye) => tick("eyes", eye, EYES[eye], plan.eyes.includes(eye)));
  const measured = h("fieldset", h("legend", "Measure"), h("div", testTicks), h("div", eyeTicks));
  const settings = h(
    "fieldset.two",
    h("legend", "Settings"),
    fields.map(({ node }) => node),
    labelled("Procedure", procedure),
    labelled("Study condition, if any", textField("condition", plan.condition)),
  );
  const applies = (field) =>
    [null, procedure.value].includes(field.procedure) &&
    [...measured.querySelectorAll("[name=tests]:checked")].some((box) => field.tests.includes(box.value));
  function offerFields() {
    for (const field of fields) field.node.hidden = !applies(field);
  }
  for (const node of [measured, procedure]) node.addEventListener("change", offerFields);
  offerFields();

  const read = (data) => ({
    ...Object.fromEntries(fields.map((field) => [field.name, applies(field) ? field.read() : field.value])),
    eyes: data.getAll("eyes"),
    tests: data.getAll("tests"),
    procedure: procedure.value,
    condition: data.get("condition"),
  });
  return { nodes: [measured, settings], read };
}

function openVisit({ steps, inStudy, onScreen }) {
  if (!steps.length) return null;
  const done = `${steps.filter((step) => step.done).length} of ${steps.length} tests are done.`;
  const cut = steps.find((step) => step.resumable);
  const resumable = cut ? ` ${EYES[cut.eye]}, ${cut.name.toLowerCase()}, can be resumed.` : "";
  const settings = inStudy ? "" : ", and these are its settings";
  const how = onScreen ? "Press Begin" : "Answer below";
  return notice(`A visit is open${settings}. ${done}${resumable} ${how} to go on.`);
}

export function details(state) {
  const kept = draftOf(state.subject);
  const person = subjectFields(state.languages, state.language, kept.facts);
  const plan = state.study ? studyFields(kept.plan.condition) : planFields(state, kept.plan);
  const form = h("form.columns", { onsubmit: (event) => event.preventDefault() }, person.node, plan.nodes);
  const readPlan = () => plan.read(new FormData(form));
  let subject, firstPlan;

  // Only changes are kept, so that the rest still follows a correction made in History.
  form.addEventListener("input", () => {
    const isChanged = ([name, value]) => name in kept.plan || `${value}` !== `${firstPlan[name]}`;
    const changed = Object.fromEntries(Object.entries(readPlan()).filter(isChanged));
    const hasRuns = state.open_steps.some((step) => step.finding);
    keepDraft({ id: subject.id, facts: person.typed(), plan: changed, hasRuns });
  });

  /** Nothing is stored before this. A doubt raises a question, after which the same action is made again. */
  function begin(epilepsy, confirmed = []) {
    const facts = person.changes();
    if (!facts) return;
    function ask({ question, problem }) {
      const dialog = { same_person: askSamePerson, off_protocol: askOffProtocol }[question];
      dialog?.(problem, () => begin(epilepsy, [...confirmed, question]));
      return Boolean(dialog);
    }
    send("begin", { epilepsy, facts, confirmed, plan: readPlan() }, ask);
  }

  const title = region(h("div.title"), (now) => [
    h("h1", now.id),
    h("span.muted", now.stored ? aboutSubject({ ...now, age_years: null }) : "New subject"),
    now.runs > 0 && !state.masked && button("Results", "T", () => send("results")),
    now.stored && button("History", "I", () => send("history")),
    button("Another subject", "E", leave),
  ]);
  const open = region(h("div"), openVisit);
  const answer = (label, key, epilepsy) => button(label, key, () => begin(epilepsy), { kind: "large" });
  const answers = region(h("div.answering"), (earlier) =>
    earlier
      ? [
          h("div.actions", answer("Go on without flicker", "Y", earlier), h("b", `The answer was “${earlier}”.`)),
          button("That was a mistake…", null, () => overturn(subject), { kind: "apart" }),
        ]
      : h(
          "div.actions",
          [answer("No", "N", "no"), answer("Yes", "Y", "yes"), answer("Unsure", "U", "unsure")],
          h("span.muted.idle", "Only a clear no allows the flickering ring."),
          h("span.muted.typing", h("kbd", "Enter"), " leaves the field. Then these keys answer."),
        ),
  );
  const question = region(h("div"), (code) => state.languages[code].question.map(bilingual));
  person.language.addEventListener("change", () => question.show(person.language.value));
  // A screen shows no flicker, so there is nothing to ask.
  const asking = state.monitor
    ? button("Begin", "Enter", () => begin("not asked"), { kind: "primary" })
    : h("section.question", { tabindex: -1 }, h("h2", "Ask before any flicker"), question, answers);
  form.addEventListener("keydown", (event) => {
    // In a list, N would pick the first entry that begins with it. So there these keys only lead to the question.
    const answersTooSoon = event.target.matches("select") && /^[nyu]$/i.test(event.key);
    if (!answersTooSoon && (event.key !== "Enter" || event.target.matches("summary"))) return;
    event.preventDefault(); // or a list would open
    if (event.repeat || !person.changes()) return;
    refuse(null);
    asking.focus();
  });

  function update(now) {
    subject = now.subject;
    person.update(subject, now.facts);
    plan.show?.(now.study);
    firstPlan ??= readPlan();
    title.show(subject);
    question.show(person.language.value);
    const isOffered = !now.study || now.study.offered === now.plan.condition;
    open.show({ steps: isOffered ? now.open_steps : [], inStudy: Boolean(now.study), onScreen: Boolean(now.monitor) });
    answers.show(subject.flicker_barred_by);
  }
  return { nodes: [title, open, form, h("div", asking)], focus: person.age, update };
}
