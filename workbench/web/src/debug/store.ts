// What the Agent and Crowd views know, of a running game or of a recording.
import { create } from "zustand";
import { type Graphs, type Scene, sceneOf } from "./scene";
import type { BakedMachine, Frame, Snapshot, TreeSummary } from "./types";

/** The frames of one agent. */
export interface History {
  key: string;
  /** Such as "#12". */
  name: string;
  frames: Frame[];
  gone: boolean;
  /** The run of the game that it is from. A recording has none. */
  run?: string;
}

export interface DebugState {
  snapshot?: Snapshot;
  /** Why the last poll failed. */
  error?: string;
  /** A poll has been waiting for long, as when a Go debugger has stopped the game. */
  stalled: boolean;
  /** The game has ended this page's pause or watch, having heard nothing from it. */
  lapsed: boolean;
  /** By version. */
  graphs: Graphs;
  machines: Readonly<Record<string, BakedMachine>>;
  /** The latest first. */
  histories: History[];
  /** The key of the one in view. */
  shown?: string;
  /** While scrubbing, the frames as they were when it began. */
  held?: { frames: Frame[]; position: number };
  /** The tree that the user chose, if not that of the history in view. */
  chosenTree?: string;
  /** A node's ID means nothing in another tree. */
  selection?: { version: string; id: string };
}

export const useDebug = create<DebugState>(() => ({
  stalled: false,
  lapsed: false,
  graphs: {},
  machines: {},
  histories: [],
}));

export const byVersion = <T extends { version: string }>(all: T[]) =>
  Object.fromEntries(all.map((one) => [one.version, one]));

/** The key of the history that the game is adding to. */
export const liveKey = (snapshot: Snapshot | undefined) =>
  snapshot?.watched && `${snapshot.lease} ${snapshot.watched.session}`;

export interface Sight {
  history?: History;
  frames: Frame[];
  frame?: Frame;
  /** The frame is the agent's present state, so its variables can be set. */
  present: boolean;
  scene?: Scene;
  selected?: string;
}

function framesOf({ snapshot, held }: DebugState, history: History | undefined) {
  const frames = held?.frames ?? history?.frames ?? [];
  const frame = frames.at(held?.position ?? -1);
  const present = !held && !!history && !history.gone && history.key === liveKey(snapshot);
  const now = present ? snapshot?.watched?.now : undefined;
  if (!now) return { frames, frame, present };
  return {
    frames,
    frame: frame?.version === now.version ? { ...frame, facts: now.facts, changes: now.changes ?? frame.changes } : now,
    present,
  };
}

/** Works out what a view shows. The crowd of a running game belongs to no history. */
export function sightOf(state: DebugState, crowd: boolean): Sight {
  const { snapshot, graphs, chosenTree, selection } = state;
  const history = state.histories.find(({ key }) => key === state.shown);
  const own = framesOf(state, history);
  const itsTree = graphs[own.frame?.version ?? ""];
  const name = chosenTree ?? itsTree?.name;
  const following = (!crowd || !snapshot) && name === itsTree?.name;
  const trees: TreeSummary[] = snapshot?.trees ?? Object.values(graphs).map((tree) => ({ ...tree, agents: 0 }));
  const tree = trees.findLast((one) => one.name === name) ?? trees.toSorted((a, b) => b.agents - a.agents)[0];
  const drawn = following && own.frame ? (crowd ? { version: own.frame.version } : own.frame) : tree;
  const scene = drawn && sceneOf(drawn, graphs);
  const selected = selection?.version === scene?.tree.version ? selection?.id : undefined;
  const timed = following || (crowd && !snapshot);
  return { ...(timed ? { history, ...own } : { frames: [], present: false }), scene, selected };
}

/** Returns the selected node if the game can list the agents in it. */
export function listedPart({ snapshot }: DebugState, { scene, selected }: Sight) {
  const part = scene?.parts.get(selected ?? "");
  const current = snapshot?.trees.some(({ version }) => version === part?.tree.version);
  return current && part?.tree === scene?.tree ? part : undefined;
}

export const select = (scene: Scene, id?: string) =>
  useDebug.setState({ selection: id === undefined ? undefined : { version: scene.tree.version, id } });

export function seek(position?: number) {
  useDebug.setState(({ held, histories, shown }) => {
    const frames = held?.frames ?? histories.find(({ key }) => key === shown)?.frames ?? [];
    return { held: position === undefined ? undefined : { frames, position } };
  });
}

/** Brings a history into view. Among those of one run, the frame in view stays. */
export function showHistory({ key, frames, run }: History) {
  useDebug.setState(({ held, histories, shown }) => {
    const sameRun = histories.find((other) => other.key === shown)?.run === run;
    const position = frames.findIndex(({ number }) => sameRun && number === held?.frames[held.position]?.number);
    return { shown: key, chosenTree: undefined, held: position < 0 ? undefined : { frames, position } };
  });
}
