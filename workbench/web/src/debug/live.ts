// Polls the running game. The browser sets the pace, so a slow one only sees fewer updates.
import { create } from "zustand";
import { call, messageOf } from "../api";
import { complain, show, useApp } from "../app";
import type { BakedTree, Frame, Snapshot } from "./types";

const keptFrames = 600;
const pollMillis = 100;
/** Other views poll just often enough to keep a pause and the breakpoints alive. */
const idleMillis = 1000;

interface LiveState {
  snapshot?: Snapshot;
  error?: string;
  /** By version. */
  graphs: Record<string, BakedTree>;
  frames: Frame[];
  /** While scrubbing, the frames as they were when it began. */
  held?: { frames: Frame[]; position: number };
  /** The tree that the user chose, if not the watched agent's. */
  chosenTree?: string;
  selected?: string;
}

export const useLive = create<LiveState>(() => ({ graphs: {}, frames: [] }));

export function treeIn({ snapshot, chosenTree, frames, graphs }: LiveState) {
  const trees = snapshot?.trees ?? [];
  const name = chosenTree ?? graphs[frames.at(-1)?.version ?? ""]?.name;
  return trees.find((tree) => tree.name === name) ?? trees.toSorted((a, b) => b.agents - a.agents)[0];
}

export const selectNode = (selected?: string) => useLive.setState({ selected });

export function seek(position?: number) {
  useLive.setState(({ held, frames }) => ({
    held: position === undefined ? undefined : { frames: held?.frames ?? frames, position },
  }));
}

async function poll() {
  const before = useLive.getState();
  const { view } = useApp.getState();
  const shown = view === "agent" || view === "crowd";
  const snapshot = await call<Snapshot>("live/poll", {
    tree: shown ? treeIn(before)?.name : undefined,
    node: Number(before.selected ?? -1),
    known: Object.keys(before.graphs),
    session: before.snapshot?.watched?.session,
    after: before.frames.at(-1)?.number,
    crowd: view === "crowd",
    map: shown,
  });
  const rewound = snapshot.frame < (before.snapshot?.frame ?? 0);
  const sameAgent = !rewound && snapshot.watched?.session === before.snapshot?.watched?.session;
  useLive.setState(({ graphs, frames, held }) => ({
    snapshot,
    error: undefined,
    graphs: { ...graphs, ...Object.fromEntries(snapshot.graphs.map((graph) => [graph.version, graph])) },
    frames: [...(sameAgent ? frames : []), ...snapshot.frames].slice(-keptFrames),
    held: sameAgent ? held : undefined,
  }));
}

let wake = () => {};

export async function followGame(): Promise<never> {
  useApp.subscribe((now, before) => now.view !== before.view && wake());
  for (;;) {
    await poll().catch((error: unknown) => useLive.setState({ error: messageOf(error) }));
    const { view } = useApp.getState();
    const eager = (view === "agent" || view === "crowd") && !useLive.getState().error;
    await new Promise<void>((resolve) => {
      wake = resolve;
      setTimeout(resolve, eager ? pollMillis : idleMillis);
    });
  }
}

async function command(name: string, request: object = {}) {
  await call(`live/${name}`, request);
  wake();
}

export function control(name: "pause" | "resume" | "step") {
  seek(undefined);
  command(name).catch(complain);
}

export function watch(entity: number) {
  command("watch", { entity }).then(() => {
    useLive.setState({ chosenTree: undefined });
    show("agent");
  }, complain);
}

export const unwatch = () => command("unwatch").catch(complain);

export const hasBreakpoint = (state: LiveState, node: string | undefined) =>
  state.snapshot?.breakpoints.some((b) => b.tree === treeIn(state)?.name && String(b.node) === node) ?? false;

export function toggleBreakpoint(node: string | undefined) {
  const state = useLive.getState();
  if (node === undefined) return;
  command("break", { tree: treeIn(state)?.name, node: Number(node), on: !hasBreakpoint(state, node) }).catch(complain);
}
