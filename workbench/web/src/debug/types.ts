// The JSON that the Go server speaks about running trees.
import type { Status, TreeNode } from "../types";

/** A tree as it runs. The ID of a node is its index. */
export interface BakedTree {
  name: string;
  version: string;
  root: TreeNode;
}

export interface Visit {
  node: number;
  status: Status;
  reason?: string;
}

export interface Fact {
  group: string;
  name: string;
  value: string;
}

export interface Frame {
  number: number;
  seconds: number;
  /** The version of the tree that the visits refer to. */
  version: string;
  visits: Visit[];
  facts: Fact[];
}

export interface Tick {
  dt: string;
  /** A letter for each control: S, F, R, or a scorer's digit. */
  results: Record<string, string>;
  variables: Record<string, string>;
}

/** Something that the game would decide. */
export interface Control {
  name: string;
  role: "action" | "condition" | "scorer" | "signal";
  default: string;
}

export interface Stepped {
  tree: BakedTree;
  controls: Control[];
  variables: string[];
  notes: string[] | null;
  frames: Frame[];
  fault?: string;
}

export interface NodeLoad {
  agents: number;
  /** Visits in a frame, and their time in nanoseconds. */
  visits: number;
  nanos: number;
}

export interface Dot {
  x: number;
  y: number;
  entity: number;
  group: number;
}

export interface Breakpoint {
  tree: string;
  node: number;
}

export interface Snapshot {
  frame: number;
  paused: boolean;
  /** Why the game is paused, if a breakpoint did it. */
  stoppedAt?: Breakpoint;
  breakpoints: Breakpoint[];
  trees: { name: string; version: string; agents: number }[];
  /** The trees whose versions the request did not list. */
  graphs: BakedTree[];
  watched?: { entity: number; session: number; gone: boolean };
  frames: Frame[];
  loads: NodeLoad[];
  agents: number[];
  map?: { groups: string[]; dots: Dot[] };
}
