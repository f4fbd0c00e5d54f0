// A project lists its sprites and variants only briefly, as there may be thousands. The selected ones are described here.

import * as api from "../api.js";
import { isSettled, select, state, update, watch } from "../state.js";

/** @typedef {import("./rows.js").Row} Row */

/** @type {(row: Row, edits: import("./edits.js").Edit[]) => Promise<Row>} */
export async function withDetails(row, edits) {
  if (!row.isBrief) return row;
  try {
    const clips = await Promise.all(
      row.clips.map(async ({ name }) => ({ ...(await api.clip(edits, name)), name })),
    );
    return { ...row, clips, isBrief: false };
  } catch (failure) {
    if (!(failure instanceof api.Failure)) throw failure;
    const problems = row.problems.length > 0 ? row.problems : failure.problems;
    return { ...row, isBrief: false, broken: true, problems };
  }
}

export function startDetails() {
  watch(["selected", "rows"], async () => {
    const { rows, selected } = state;
    const place = rows.findIndex(({ id }) => id === selected);
    if (!rows[place]?.isBrief || !isSettled()) return;
    const row = await withDetails(rows[place], state.edits);
    if (rows !== state.rows) return;
    update({ rows: rows.with(place, row) });
    select(state.selected);
  });
}
