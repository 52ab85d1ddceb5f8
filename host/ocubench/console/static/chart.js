// Draws a chart that the server has laid out. Its text keeps one size, whatever room the chart gets.

import { button, h, region, svg } from "./dom.js";

const percent = (share) => `${(100 * share).toFixed(2)}%`;
const at = ([x, y]) => ({ x: percent(x), y: percent(1 - y) });

function layer({ mark, tone, points, label }) {
  const look = { class: `${mark} ${tone}` };
  if (mark === "caption") return svg("text", { ...look, ...at(points[0]), dx: 6, dy: -4 }, label);
  if (mark === "dots" || mark === "rings") {
    return points.map(at).map(({ x, y }) => svg("circle", { ...look, cx: x, cy: y, r: 4.5 }));
  }
  const outline = { ...look, points: points.map(([x, y]) => `${x},${1 - y}`).join(" ") };
  const stretched = { viewBox: "0 0 1 1", preserveAspectRatio: "none" };
  return svg("svg", stretched, svg(mark === "band" ? "polygon" : "polyline", outline));
}

export function chart({ title, x, y, layers, legend }) {
  const columns = x.ticks.map(([share, text]) => [
    svg("line", { class: "grid", x1: percent(share), x2: percent(share), y2: "100%" }),
    svg("text", { x: percent(share), y: "100%", dy: 16, "text-anchor": "middle" }, text),
  ]);
  const rows = y.ticks.map(([share, text]) => [
    svg("line", { class: "grid", y1: percent(1 - share), y2: percent(1 - share), x2: "100%" }),
    svg("text", { y: percent(1 - share), dx: -7, dy: 4, "text-anchor": "end" }, text),
  ]);
  const keys = legend.map(([mark, tone, label]) => h("span", h(`i.${mark}.${tone}`), label));
  return h(
    "figure.chart",
    h("figcaption", h("b", title), h("span.legend", keys)),
    h("span.up", y.label),
    h("div.plot", svg("svg", { role: "img", "aria-label": title }, columns, rows, layers.map(layer))),
    h("span.across", x.label),
  );
}

/** Two charts at a time, so that each stays readable, and `buttons` to turn to the others. */
export function chartPages() {
  let [charts, page] = [[], 0];
  const turn = (by) => () => {
    page += by;
    show(charts);
  };
  const node = region(h("div.charts"), (pair) => pair.map(chart));
  const buttons = region(
    h("div.pages"),
    ([page, pages]) =>
      pages > 1 && [
        button("", "ArrowLeft", turn(-1), { "aria-label": "Earlier charts", disabled: page === 0 }),
        h("span.muted", `Charts ${page + 1}/${pages}`),
        button("", "ArrowRight", turn(1), { "aria-label": "More charts", disabled: page === pages - 1 }),
      ],
  );

  function show(all) {
    const pages = Math.ceil(all.length / 2);
    [charts, page] = [all, page < pages ? page : 0];
    node.show(charts.slice(2 * page, 2 * page + 2));
    buttons.show([page, pages]);
  }
  return { node, buttons, show };
}
