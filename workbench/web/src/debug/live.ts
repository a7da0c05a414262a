// Polls the running game. The browser sets the pace, so a slow one only sees fewer updates.
import { call, messageOf, onReconnect } from "../api";
import { show, tell, useApp } from "../app";
import { refresh } from "../editor/sync";
import { keepBreakpoints } from "./keepsake";
import { byVersion, type DebugState, type History, listedPart, liveKey, select, sightOf, useDebug } from "./store";
import type { Hit, Snapshot } from "./types";

const keptFrames = 600;
const keptHistories = 6;
const pollMillis = 100;
/** Other views poll just often enough to keep a pause and the breakpoints alive. */
const idleMillis = 1000;
const stallMillis = 1500;

const inView = () => ["agent", "crowd"].includes(useApp.getState().view);

function queryOf(state: DebugState) {
  const crowd = useApp.getState().view === "crowd";
  const sight = sightOf(state, crowd);
  return {
    tree: inView() ? sight.scene?.tree.name : undefined,
    node: listedPart(state, sight)?.index ?? -1,
    known: [...Object.keys(state.graphs), ...Object.keys(state.machines)],
    lease: state.snapshot?.lease,
    session: state.snapshot?.watched?.session,
    serial: state.snapshot?.watched?.serial,
    crowd,
    map: inView(),
  };
}

function withNewFrames(histories: History[], snapshot: Snapshot): History[] {
  const { watched, frames, run } = snapshot;
  const key = liveKey(snapshot);
  if (!watched || !key) return histories;
  const old = histories.find((history) => history.key === key);
  const undone = (old?.frames.at(-1)?.number ?? 0) > snapshot.frame;
  if (old && frames.length === 0 && old.gone === watched.gone && !undone) return histories;
  // A rollback undoes frames, and those that are played again take their place.
  const kept = old?.frames.filter(({ number }) => number < (frames[0]?.number ?? Infinity)) ?? [];
  const all = [...kept, ...frames].filter(({ number }) => number <= snapshot.frame).slice(-keptFrames);
  const others = histories.filter((history) => history !== old && history.frames.length > 0);
  return [{ key, run, name: `#${watched.entity}`, gone: watched.gone, frames: all }, ...others].slice(0, keptHistories);
}

function take(snapshot: Snapshot) {
  useDebug.setState((state) => {
    const before = state.snapshot;
    const sameLease = before?.lease === snapshot.lease;
    const key = liveKey(snapshot);
    // A history that the game itself has cut short stays in view.
    const turns = key !== liveKey(before) && (key !== undefined || sameLease);
    const lapsed = !sameLease && before?.run === snapshot.run && (before.paused || !!before.watched);
    return {
      snapshot,
      error: undefined,
      lapsed: lapsed || (state.lapsed && sameLease && !turns && !snapshot.paused),
      graphs: { ...byVersion(snapshot.graphs), ...state.graphs },
      machines: { ...byVersion(snapshot.machines), ...state.machines },
      histories: withNewFrames(state.histories, snapshot),
      ...(turns && { shown: key, held: undefined, chosenTree: undefined }),
    };
  });
}

/** Turns to the agent and the node of a hit, whatever was in view. */
export function showHit(snapshot: Snapshot, { entity, version, node }: Hit) {
  useDebug.setState({ shown: liveKey(snapshot), held: undefined, chosenTree: undefined });
  const { scene } = sightOf(useDebug.getState(), false);
  const part = [...(scene?.parts.values() ?? [])].find(({ tree, index }) => tree.version === version && index === node);
  if (scene) select(scene, part?.node.id);
  if (inView()) show("agent");
  else tell(`A breakpoint has paused the game, at #${entity}. See the Agent view.`);
}

async function poll() {
  const before = useDebug.getState();
  const stall = setTimeout(() => useDebug.setState({ stalled: true }), stallMillis);
  const snapshot = await call<Snapshot>("live/poll", queryOf(before)).finally(() => {
    clearTimeout(stall);
    useDebug.setState({ stalled: false });
  });
  take(snapshot);
  if (before.snapshot && before.snapshot.folder.changes !== snapshot.folder.changes) refresh();
  const { stoppedAt } = snapshot;
  const known = before.snapshot?.run === snapshot.run ? before.snapshot.stoppedAt?.hit : undefined;
  if (stoppedAt && stoppedAt.hit !== known) showHit(snapshot, stoppedAt);
  await keepBreakpoints(snapshot);
}

let wake = () => {};

/** Has the next poll start at once, so that a command shows its effect. */
export const pollSoon = () => wake();

export async function followGame(): Promise<never> {
  useApp.subscribe((now, before) => now.view !== before.view && wake());
  onReconnect(pollSoon);
  for (;;) {
    await poll().catch((error: unknown) => useDebug.setState({ error: messageOf(error) }));
    await new Promise<void>((resolve) => {
      wake = resolve;
      setTimeout(resolve, inView() && !useDebug.getState().error ? pollMillis : idleMillis);
    });
  }
}
