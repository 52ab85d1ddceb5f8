// What has been changed under Details, until the visit is begun. It outlasts other screens, but not leaving the subject.

import { askToLeave } from "./dialogs.js";
import { send } from "./server.js";

const EMPTY = { id: null, facts: {}, plan: {}, hasRuns: false };
let draft = EMPTY;

export const draftOf = ({ id, former_ids }) => ([id, ...former_ids].includes(draft.id) ? draft : EMPTY);

export function keepDraft(now) {
  draft = now;
}

export function forgetDraft() {
  draft = EMPTY;
}

/** Details that were changed after a test are meant for its result, so they are not dropped unasked. */
export function leave() {
  if (draft.hasRuns && Object.keys(draft.facts).length > 0) askToLeave(draft.id);
  else send("leave");
}
