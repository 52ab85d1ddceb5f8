// Pieces that several screens share.

import { each, h, svg } from "./dom.js";

export const EYES = { right: "Right eye", left: "Left eye", both: "Both eyes" };
const OTHER = { right: "left", left: "right" };
export const capital = (words) => words[0].toUpperCase() + words.slice(1);
export const dayOf = (moment) => new Date(moment).toLocaleDateString("sv"); // year-month-day

export function aboutSubject({ age_years, runs, last_day, former_ids, withdrawn }) {
  return [
    withdrawn && "WITHDRAWN",
    age_years != null && `age ${age_years}`,
    `${runs} ${runs === 1 ? "run" : "runs"}`,
    last_day && `last seen ${last_day}`,
    former_ids.length > 0 && `formerly ${former_ids.join(" and ")}`,
  ]
    .filter(Boolean)
    .join(", ");
}

/** The subject's face as the operator sees it: their right eye is on the left. */
function face(eye) {
  const eyes = Object.entries({ right: 36, left: 112 }).map(([side, x]) => {
    const lid = `M${x - 30} 24Q${x} 52 ${x + 30} 24`;
    const lashes = `M${x} 38v8M${x - 17} 34l-4 7M${x + 17} 34l4 7`;
    if (side === OTHER[eye]) return svg("path", { class: "shut", d: lid + lashes });
    return [svg("path", { d: `${lid}Q${x} -4 ${x - 30} 24z` }), svg("circle", { cx: x, cy: 24, r: 8 })];
  });
  return svg("svg", { viewBox: "0 0 148 50", "aria-hidden": "true" }, eyes);
}

export function banner({ eye, name }) {
  const cover = eye in OTHER ? `Cover the ${OTHER[eye]} eye` : "Cover neither";
  return h(`div.banner.${eye}`, face(eye), h("h1", EYES[eye]), h("p", h("b", name), cover));
}

let stimulusPage;

/** In a window of its own, which can be moved to another monitor. */
export function openStimulusPage({ link }) {
  if (!stimulusPage || stimulusPage.closed) stimulusPage = open(link, "stimulus", "popup,width=1000,height=700");
  raiseStimulusPage();
}

export const raiseStimulusPage = () => stimulusPage?.focus();

/** A paragraph for the subject. In another language, its second line is the English. */
export function bilingual(paragraph) {
  const [words, english] = paragraph.split("\n");
  return h("p", words, english && h("small.english", english));
}

export function readAloud(lines) {
  return h("section.aloud", h("h2", "Read aloud"), h("blockquote", lines.map(bilingual)));
}

export const notice = (words) => words && h("p.notice", words);

const VERDICTS = { reliable: "✓ Reliable", unreliable: "✕ Do not use", unfinished: "No result" };

export function verdictCard({ state, headline, interval, remarks, method }, verdict = VERDICTS[state]) {
  return h(
    `section.verdict.${state}`,
    { role: "status" },
    h("h2", verdict),
    h("p.headline", headline, interval && h("small", interval)),
    each("p", remarks),
    method && h("p.muted", method),
  );
}
