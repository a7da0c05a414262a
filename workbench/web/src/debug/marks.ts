import type { Mark } from "../graph/Card";
import type { Frame } from "../types";

/** Marks each node with the last thing that happened to it in a frame. */
export function marksOfFrame(frame: Frame | undefined): Map<string, Mark> {
  return new Map(frame?.visits.map(({ node, status, reason }) => [String(node), { state: status, note: reason }]));
}
