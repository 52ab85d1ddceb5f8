// Setting a monitor up: its size, by a ruler or a bank card; its distance; and its calibration.

import { button, each, h, put, region } from "../dom.js";
import { labelled, textField } from "../fields.js";
import { notice, openStimulusPage, verdictCard } from "../parts.js";
import { refuse, send } from "../server.js";

const CARD_MM = 85.6; // ISO/IEC 7810, ID-1
const NAMES = {
  width_mm: "Width of the picture, mm",
  width_px: "Width, pixels",
  distance_cm: "Distance from the eyes, cm",
  gamma: "Gamma",
  white_cd_m2: "White, cd/m²",
};
const HINTS = { width_mm: "not the diagonal", distance_cm: "such as 100", gamma: "optional", white_cd_m2: "optional" };

/** The browser's zoom, by how the window's own width compares with the page's. Its frame takes a little of that. */
const isZoomed = () => Math.abs(outerWidth / innerWidth - 1) > 0.06;
const ZOOMED =
  "This page is zoomed or shares its window, so the screen's size cannot be worked out. " +
  "Press Ctrl+0 (⌘0 on a Mac), and close any side panel; or type the size.";

/** As in 1920, 1,920, 34.4 or 34,4. No field here needs three decimals. */
function numberIn({ value }) {
  const text = value
    .trim()
    .replace(/(?<=^[1-9]\d?)[,. ](?=\d{3}$)/, "")
    .replace(",", ".");
  return /^\d+(\.\d+)?$/.test(text) ? Number(text) : null;
}

/** The width in mm follows from how many of the monitor's pixels a card covers, until it is typed. */
function cardGauge(fields) {
  const card = h("div.bank-card", "Hold a bank card here, and make this as wide.");
  const slider = h("input", { type: "range", min: 150, max: 750, step: 0.5, value: 324, "aria-label": "Card's width" });
  let cardPx = null;
  const draw = () => (card.style.width = `${slider.value}px`);
  const derive = () => {
    const widthPx = numberIn(fields.width_px);
    if (cardPx) fields.width_mm.value = widthPx ? Math.round((CARD_MM * widthPx) / cardPx) : "";
  };
  slider.addEventListener("input", () => {
    cardPx = slider.value * devicePixelRatio;
    draw();
    derive();
  });
  fields.width_px.addEventListener("input", derive);
  fields.width_mm.addEventListener("input", () => (cardPx = null));
  draw();
  const node = h("div.gauge", h("p.muted", "No ruler? With this window on that monitor:"), slider, card);
  return { node, derive };
}

export function setup({ monitor, outcome }) {
  const known = monitor.record ?? {};
  const numberField = (name) => textField(name, known[name], { inputmode: "decimal", placeholder: HINTS[name] });
  const fields = Object.fromEntries(Object.keys(NAMES).map((name) => [name, numberField(name)]));
  const group = (legend, ...names) =>
    h("fieldset", h("legend", legend), ...names.map((name) => labelled(NAMES[name], fields[name])));

  function save() {
    const given = {};
    for (const [name, field] of Object.entries(fields)) {
      if (!field.value.trim() && ["gamma", "white_cd_m2"].includes(name)) continue;
      given[name] = name === "gamma" ? Number(field.value.replace(",", ".")) || null : numberIn(field);
      if (given[name] !== null) continue;
      field.focus();
      return refuse(`${NAMES[name]}: give a number.`);
    }
    send("screen/save", given);
  }
  const gauge = cardGauge(fields);
  const form = h(
    "form.setup",
    { onsubmit: (event) => event.preventDefault(), onkeydown: (event) => event.key === "Enter" && save() },
    group("Size and distance", "width_mm", "width_px", "distance_cm"),
    group("If you know both", "gamma", "white_cd_m2"),
    gauge.node,
  );

  // A browser multiplies its zoom into the screen's pixels, so they are proposed only while there is none.
  const zoomNotice = h("div");
  let proposed = "";
  function proposePixels() {
    if (monitor.record || fields.width_px.value !== proposed) return;
    proposed = isZoomed() ? "" : String(Math.round(screen.width * devicePixelRatio));
    fields.width_px.value = proposed;
    put(zoomNotice, isZoomed() && notice(ZOOMED));
    gauge.derive();
  }
  proposePixels();
  addEventListener("resize", () => form.isConnected && proposePixels());

  const calibrate = (how) => () => {
    openStimulusPage(monitor);
    send("screen/calibrate", { how });
  };
  const back = () => send("back");
  // What is typed counts only once it is saved, so until then nothing else is offered.
  const next = region(h("div.notices"), ({ record, edited }) =>
    record && !edited
      ? [
          h("ul", each("li", record.summary)),
          !record.ready && notice(monitor.steady_light),
          h(
            "div.actions",
            record.ready && button("Done", "Enter", back, { kind: "primary" }),
            button("Calibrate by eye", "F8", calibrate("eye"), { kind: record.ready ? "plain" : "primary" }),
            button("By colorimeter", null, calibrate("spotread")),
            !record.ready && button("Not now", "X", back),
          ),
          h("p.muted", `For typed readings or an LS-100, in a terminal: ocubench calibrate ${record.port_option}`),
        ]
      : h(
          "div.actions",
          button("Save", "Enter", save, { kind: "primary" }),
          button(record ? "Leave it as it was" : "Not now", null, back),
        ),
  );
  let record = monitor.record;
  const update = (state) => {
    record = state ? state.monitor.record : record;
    next.show({ record, edited: Object.values(fields).some((field) => field.value !== field.defaultValue) });
  };
  form.addEventListener("input", () => update());
  const nodes = [
    h("h1", `Set up screen ${monitor.name}`),
    outcome && verdictCard(outcome, "Outcome"),
    zoomNotice,
    form,
    next,
  ];
  return { nodes, focus: record ? null : fields.width_mm, update };
}

export function calibrating({ monitor }) {
  const note = region(h("p.notice.large", { role: "status" }), (words) => words ?? "Follow the stimulus page.");
  const open = button("Show the stimulus page", null, () => openStimulusPage(monitor), { kind: "large" });
  return { nodes: [h("h1", "Calibrating"), note, h("div.actions", open)], update: ({ run }) => note.show(run.note) };
}
