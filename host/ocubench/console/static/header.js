// What is in view on every screen: the instrument's standing, and the stop.

import { button, h, put, region } from "./dom.js";
import { openStimulusPage } from "./parts.js";
import { LOST, send } from "./server.js";

const DIMMINGS = ["", "dim", "dimmest"];

function lamp(name, { text, tone }) {
  return h(`div.lamp.${tone}`, { role: "group", "aria-label": name, title: text }, h("small", name), h("span", text));
}

function dim() {
  const root = document.documentElement;
  root.className = localStorage.dimming = DIMMINGS[(DIMMINGS.indexOf(root.className) + 1) % DIMMINGS.length];
}

export function header(onStop) {
  document.documentElement.className = localStorage.dimming ?? "";
  // Never disabled and never drawn again: it must work even if this page is behind the times.
  function stopAll() {
    onStop();
    send("order", { command: "stop" });
  }
  const stop = button("Stop", "Escape", stopAll, { kind: "stop" });
  const lamps = region(h("div.lamps"), ({ unit, check, calibration, simulated, screen }) => [
    lamp(screen ? `Screen ${screen}` : "Instrument", unit),
    lamp(screen ? "Quick match" : "Daily check", check),
    lamp("Calibration", calibration),
    simulated && h("b.simulated", "Simulated"),
  ]);
  const tools = region(h("div.tools"), ({ mayCheck, seated, link, maySetUp }) => [
    link && button("Stimulus page", "F2", () => openStimulusPage({ link })),
    maySetUp && button("Set-up", "F4", () => send("check")),
    mayCheck && button("Daily check", "F4", () => send("check")),
    seated != null && button(seated ? "Leave seat" : "Take seat", "F2", () => send("seat", { taken: !seated })),
  ]);
  const trouble = region(document.getElementById("trouble"), (words) => words && h("p", words));
  put(document.getElementById("header"), h("b.brand", "ocubench"), lamps, tools, button("Dim", "F9", dim), stop);

  return (state) => {
    const unknown = { text: "Not known", tone: "unknown" };
    const { instrument, run } = state ?? { instrument: { unit: unknown, check: unknown, calibration: unknown } };
    const monitor = state?.monitor;
    const away = monitor ? { text: "Waiting", tone: "warn" } : { text: "Reconnecting", tone: "bad" };
    const busy = run?.stage === "reconnecting" ? away : { text: "In use", tone: "good" };
    lamps.show({ ...instrument, unit: run ? busy : instrument.unit, screen: monitor?.name });
    tools.show({
      mayCheck: Boolean(instrument.may_check) && !run && state.screen !== "check",
      link: monitor?.link,
      maySetUp: Boolean(monitor) && !run && state.screen !== "setup",
      seated: state?.seat?.taken,
    });
    trouble.show(state ? !["setup", "calibrating"].includes(state.screen) && instrument.problem : LOST);
    stop.classList.toggle("armed", Boolean(run));
  };
}
