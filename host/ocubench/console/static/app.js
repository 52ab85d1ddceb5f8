// Shows the state that the server holds. A screen is built once for each of its versions, then kept up to date.

import { h, put, region } from "./dom.js";
import { forgetDraft } from "./draft.js";
import { header } from "./header.js";
import { listenForKeys } from "./keys.js";
import { rail } from "./rail.js";
import { check, checking } from "./screens/check.js";
import { details } from "./screens/details.js";
import { find } from "./screens/find.js";
import { history } from "./screens/history.js";
import { results } from "./screens/results.js";
import { run } from "./screens/run.js";
import { calibrating, setup } from "./screens/setup.js";
import { ready, verdict } from "./screens/step.js";
import { seat } from "./seat.js";
import { follow, refuse } from "./server.js";

// Each takes the state, and gives its nodes; also, if it needs them, `update(state)` and the node to `focus`.
const SCREENS = { find, details, ready, run, verdict, results, history, check, checking, setup, calibrating };

const main = document.getElementById("screen");
const [showRail, theSeat] = [rail(), seat()];
const showHeader = header(theSeat.stopFlicker);
const notice = region(document.getElementById("notice"), (words) => words && h("p", words));
let screen, screenVersion;

listenForKeys();
follow((state) => {
  showHeader(state);
  document.getElementById("workspace").inert = !state;
  if (!state) return theSeat.show(null);
  if (!state.subject || state.visit) forgetDraft();
  showRail(state);
  notice.show(state.notice);
  const isNew = state.screen_version !== screenVersion;
  if (isNew) {
    [screen, screenVersion] = [SCREENS[state.screen](state), state.screen_version];
    Object.assign(document.body.dataset, { screen: state.screen, screenVersion });
    put(main, screen.nodes).scrollTop = 0;
    refuse(null);
  }
  screen.update?.(state);
  if (isNew) (screen.focus ?? main).focus();
  theSeat.show(state);
});
