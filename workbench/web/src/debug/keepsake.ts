// The game forgets its breakpoints when it ends. The tab keeps a copy, and hands it to the next run.
import { ApiError, call } from "../api";
import { complain } from "../app";
import type { Snapshot } from "./types";

const slot = `breakpoints ${location.pathname}`;
let handled = "";

export async function keepBreakpoints({ lease, edits }: Snapshot) {
  const state = `${lease} ${edits}`;
  if (state === handled) return;
  if (edits > 0) {
    const keepsake = JSON.stringify(await call("live/keep"));
    handled = state;
    sessionStorage.setItem(slot, keepsake);
    return;
  }
  const keepsake = sessionStorage.getItem(slot);
  if (keepsake) await call("live/restore", JSON.parse(keepsake)).catch(giveUp);
  handled = state;
}

/** A game that is away gets the breakpoints at the next poll. One that refuses them never will. */
function giveUp(error: unknown) {
  if (!(error instanceof ApiError && error.status === 422)) throw error;
  complain(error);
}
