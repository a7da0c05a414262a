// The JSON that the Go server speaks about running trees.
import type { MachineShape } from "../model/machine";
import type { Status, TreeNode } from "../types";

/** A tree as it runs. The ID of a node is its index. */
export interface BakedTree {
  name: string;
  version: string;
  root: TreeNode;
  variables?: { name: string; type: string }[];
}

export interface BakedMachine extends MachineShape {
  name: string;
  version: string;
}

/** A node of a frame. `call` counts the frame's calls from 1, and is left out for the agent's own tree. */
export interface Place {
  call?: number;
  node: number;
}

export interface Visit extends Place {
  status: Status;
  reason?: string;
  /** The node ran on without being ticked. */
  idle?: boolean;
}

export interface Fact {
  group: string;
  name: string;
  value: string;
}

export interface Frame {
  number: number;
  seconds: number;
  /** The version of the agent's own tree. */
  version: string;
  /** In the order in which they happened. */
  visits: Visit[];
  facts: Fact[];
  /** The trees that `run` nodes have called. */
  calls?: (Place & { version: string })[];
  scores?: (Place & { score: string })[];
  /** The node is -1 for a fault outside the tree. */
  faults?: (Place & { text: string; after: number })[];
  body?: { version: string; states: string[] };
  /** What the game did to the agent since the frame before, and the nodes of its former tree that this halted. */
  changes?: { text: string; halted?: string[] }[];
}

export interface Recording {
  trees: BakedTree[];
  machines: BakedMachine[];
  agents: { name: string; gone: boolean; frames: Frame[] }[];
}

export interface Tick {
  dt: string;
  /** A letter for each control: S, F, R, or the digit of a score or a value. */
  results: Record<string, string>;
  variables: Record<string, string>;
}

/** Something that the game would decide. */
export interface Control {
  /** Its key in a tick's results. */
  key: string;
  name: string;
  role: "action" | "condition" | "scorer" | "value" | "signal";
  letters: string;
  default: string;
}

export interface Stepped {
  tree: BakedTree;
  /** The trees that it has called. */
  called: BakedTree[];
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
  version: string;
  node: number;
  scope: "any" | "watched" | "";
  condition: string;
  /** Why it cannot fire just now. */
  problem?: string;
}

export type Hit = Breakpoint & { entity: number; hit: number };

export interface Fault {
  where: string;
  text: string;
  stack?: string;
  entity: number;
  /** The last frame in which it happened, and how many had it. */
  frame: number;
  frames: number;
}

export interface TreeSummary {
  name: string;
  version: string;
  agents: number;
}

/** Where the agents are. */
export interface Census {
  trees: TreeSummary[];
  loads: NodeLoad[];
  /** Each agent of the tree on show counts in exactly one. */
  standings: { name: string; agents: number }[];
}

export interface Snapshot extends Census {
  /** `run` changes when the game restarts, and `lease` also when it has given up on its pages. */
  run: string;
  lease: string;
  frame: number;
  paused: boolean;
  /** The game has called no Update for a while, as in a pause menu. */
  resting: boolean;
  /** Why the game is paused, if breakpoints did it, and the first of them that the watched agent hit. */
  hits: Hit[];
  stoppedAt?: Hit;
  breakpoints: Breakpoint[];
  /** Counts the changes to the breakpoints in this lease. */
  edits: number;
  /** The trees and machines whose versions the request did not list. */
  graphs: BakedTree[];
  machines: BakedMachine[];
  /** `now` is the agent as it stands in a pause, which a reload or a new value may have changed since its last frame. */
  watched?: { entity: number; session: number; serial: number; gone: boolean; now?: Frame };
  frames: Frame[];
  /** Some of those in the selected node. */
  agents: number[];
  /** If it holds none, some that have lately passed through it. */
  passers: number[];
  /** Who had to start anew in a reload or a load, the latest last. */
  restarts: { number: number; reason: string; agents: number; entities: number[] }[];
  /** `changes` counts the folder's. The game has other versions of `behind`, and `why` says what keeps it from them. */
  folder: { changes: number; behind?: string[]; why?: string };
  /** Defaults that a reload changed, and that the living agents did not get. */
  defaults: { tree: string; variable: string; value: string }[];
  faults: Fault[];
  map?: { groups: string[]; dots: Dot[] };
}
