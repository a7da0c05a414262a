// What the user can ask of the running game.
import { call } from "../api";
import { complain, show, tell } from "../app";
import { counted } from "../model/describe";
import { pollSoon, showHit } from "./live";
import type { Part } from "./scene";
import { liveKey, seek, useDebug } from "./store";
import type { Breakpoint, Hit } from "./types";

async function command<Answer>(name: string, request: object = {}) {
  const answer = await call<Answer>(`live/${name}`, request);
  pollSoon();
  return answer;
}

export function control(name: "pause" | "resume" | "step") {
  seek(undefined);
  command(name).catch(complain);
}

export function watch(entity: number) {
  command("watch", { entity }).then(() => {
    // The agent may have been watched all along, behind another history or tree.
    useDebug.setState(({ snapshot }) => ({ shown: liveKey(snapshot), held: undefined, chosenTree: undefined }));
    show("agent");
  }, complain);
}

/** Turns to another hit of the frame. A poll shows that of another agent. */
export function turnTo(hit: Hit) {
  const { snapshot } = useDebug.getState();
  if (snapshot?.watched?.entity === hit.entity) showHit(snapshot, hit);
  else watch(hit.entity);
}

export const followFolder = () => command("follow").catch(complain);

/** Takes an ID as people write or paste it, such as "1,500", "#12" or "entity 12". */
export function watchTyped(text: string) {
  const digits = /^(?:#|entity )?(\d+|\d{1,3}(?:[,. _']\d{3})+)$/i.exec(text.trim())?.[1];
  const entity = Number(digits?.replace(/\D/g, ""));
  if (entity < 2 ** 32) watch(entity);
  else complain(`"${text}" is not an entity's ID, which is a whole number below 4,294,967,296.`);
}

export const unwatch = () => command("unwatch").catch(complain);

export const breakpointAt = (breakpoints: Breakpoint[], part: Part | undefined) =>
  breakpoints.find(({ version, node }) => version === part?.tree.version && node === part.index);

export const setBreakpoint = (breakpoint: Breakpoint, on = true) => command("break", { ...breakpoint, on });

/** A new breakpoint is for the agent in view, or for any if there is none. */
export function toggleBreakpoint(part: Part | undefined, forWatched: boolean) {
  if (!part) return;
  const old = breakpointAt(useDebug.getState().snapshot?.breakpoints ?? [], part);
  const { name: tree, version } = part.tree;
  const fresh: Breakpoint = { tree, version, node: part.index, scope: forWatched ? "watched" : "any", condition: "" };
  setBreakpoint(old ?? fresh, !old).catch(complain);
}

/** Sets a variable on an agent, if that is still the watched one. */
export const setVariable = (variable: string, value: string, entity: number) =>
  command("set", { variable, value, entity });

export async function setOnAll(variable: string, value: string, tree: string) {
  const { agents } = await command<{ agents: number }>("set", { variable, value, tree });
  if (agents === 0) throw new Error(`Not set: no agent is in ${tree} just now.`);
  tell(`Set $${variable} on ${counted(agents, "agent")}.`);
}
