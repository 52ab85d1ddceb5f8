// A visit's results: a line for each eye and measure, the charts, and the patient's sentences, as in the PDF.

import { chart } from "../chart.js";
import { button, each, h, region } from "../dom.js";
import { notice } from "../parts.js";
import { ask } from "../server.js";

/** Through a blob, because a browser records the address of a download, and this one's holds the token. */
async function savePdf() {
  const response = await ask("report");
  if (!response) return;
  const name = decodeURIComponent(response.headers.get("Content-Disposition").split("''")[1]);
  h("a", { href: URL.createObjectURL(await response.blob()), download: name }).click();
}

function since(found, otherwise) {
  if (!found) return h("td.muted", otherwise);
  const { size, interval, verdict, course, shape_changed, was, day, condition } = found;
  const flagged = course === "worse" || (shape_changed && !course);
  return h(
    "td",
    h("p", `${size} (${interval}) `, h(flagged ? "b.changed" : course ? "b" : "span", verdict)),
    h("small", `was ${was} on ${day}${condition ? ` (${condition})` : ""}`),
  );
}

/** An eye's line, and its remarks below it. */
function eyeLine(eye, name, line) {
  const head = h(`th.${eye}`, { scope: "row" }, name);
  if (!line) return h("tr.ruled", head, h("td.muted", { colspan: 4 }, "Not measured"));
  const { finding, standing, baseline, last_visit } = line;
  const remarks = line.remarks.join(" ");
  const figure = [h("b.figure", finding.headline), finding.interval && h("small", finding.interval)];
  const today = h(`td.${finding.state}`, { title: finding.method }, figure);
  if (!standing) return h("tr.ruled", head, today, h("td", { colspan: 3 }, remarks));
  return [
    h(
      "tr.ruled",
      head,
      today,
      h(standing.place === "worse" ? "td.changed" : "td", standing.sentence),
      since(baseline, "No earlier result"),
      since(last_visit, baseline && "That was the baseline"),
    ),
    remarks !== "" && h("tr", h("td"), h("td.muted", { colspan: 4 }, remarks)),
  ];
}

function section({ test, setting, cells, between_eyes }, eyes) {
  const shown = Object.entries(eyes).filter(([eye]) => cells[eye] || (eye !== "both" && !cells.both));
  return h(
    "tbody",
    h("tr", h("th.test", { colspan: 5, scope: "rowgroup" }, test, " ", h("small", setting))),
    shown.map(([eye, name]) => eyeLine(eye, name, cells[eye])),
    between_eyes && h("tr", h("td"), h("td.changed", { colspan: 4 }, between_eyes)),
  );
}

function table(summary) {
  if (!summary) return h("p", "There is no result to show: no run of this visit counts.");
  const names = ["This visit", "Against the norm", "Since the baseline", "Since the last visit"];
  const heads = names.map((name) => h("th", { scope: "col" }, name));
  const known = Object.entries(summary.eye_facts).filter(([, words]) => words);
  const facts = known.map(([eye, words]) => h("span", h(`b.${eye}`, summary.eyes[eye]), words));
  const sections = summary.rows.map((row) => section(row, summary.eyes));
  return [
    facts.length > 0 && h("p.facts", facts),
    h("table.results", h("thead", h("tr", h("td"), heads)), sections),
    each("p.muted.facts", summary.excluded),
  ];
}

function ending(summary) {
  if (!summary) return [];
  const languages = Object.entries(summary.plain_words).map(([lang, [heading, ...paragraphs]]) =>
    h("section", { lang }, h("h2", heading), each("p", paragraphs)),
  );
  const charts = h("div.charts", [...summary.charts, ...summary.history].map(chart));
  return [charts, h("p.muted.facts", summary.notes.join(" ")), h("div.plain-words", languages)];
}

export function results() {
  const title = region(h("div.title"), ({ day, simulated }) => [
    h("h1", "Results"),
    h("span.muted", day && `Visit of ${day}`, simulated && h("b.simulated", "Simulated")),
    button("Save PDF", "Enter", savePdf, { kind: "primary", disabled: !day }),
  ]);
  const above = region(h("div"), (day) => notice(day && `These results are of ${day}, not of this visit.`));
  const [rows, end] = [region(h("div"), table), region(h("div"), ending)];

  function update({ summary, visit, shown }) {
    title.show({ day: summary?.day, simulated: summary?.simulated });
    above.show(visit && visit.id !== shown && summary?.day);
    rows.show(summary);
    end.show(summary);
  }
  return { nodes: [title, above, h("div.report", { tabindex: 0 }, rows, end)], update };
}
