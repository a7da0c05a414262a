import type { Mark } from "../graph/Card";
import type { Frame } from "./types";

/** Marks each node with the last thing that happened to it in a frame. */
export function marksOfFrame(frame: Frame | undefined): Map<string, Mark> {
  return new Map(frame?.visits.map(({ node, status, reason }) => [String(node), { state: status, note: reason }]));
}

/** Returns the node that says best what the agent is doing: the running one that comes last in the tree. */
export function busiestIn(frame: Frame | undefined): string | undefined {
  const running = [...marksOfFrame(frame)].filter(([, { state }]) => state === "running").map(([id]) => Number(id));
  return running.length > 0 ? String(Math.max(...running)) : undefined;
}
