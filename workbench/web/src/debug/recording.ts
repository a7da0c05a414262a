// Recordings stand in for the game, and a history can be saved as one.
import { call, onReconnect, useConnection } from "../api";
import { complain } from "../app";
import { byVersion, type DebugState, type History, useDebug } from "./store";
import type { Census, Frame, Recording } from "./types";

const knockMillis = 1000;

async function loadRecording() {
  const { trees, machines, agents } = await call<Recording>("recording");
  const histories = agents.map((agent, i) => ({ ...agent, key: String(i) }));
  useDebug.setState({
    graphs: byVersion(trees),
    machines: byVersion(machines),
    histories,
    shown: "0",
    held: undefined,
    chosenTree: undefined,
  });
}

/** Shows the server's recording, and that of each later server at this address. */
export async function followRecording() {
  await loadRecording();
  let { run } = useConnection.getState();
  onReconnect(() => {
    if (run !== useConnection.getState().run) loadRecording().catch(complain);
    run = useConnection.getState().run;
  });
  setInterval(() => call("pair").catch(() => {}), knockMillis);
}

/** Counts the recorded agents in one frame, as the game counts its own. */
export function censusOf({ histories, graphs }: DebugState, number: number | undefined, version: string): Census {
  // The last frame of an agent that is gone may be the one in which it went, which leaves it no state.
  const living = ({ frames, gone }: History) =>
    gone && frames.at(-1)?.facts.length === 0 ? frames.slice(0, -1) : frames;
  const frames = histories.flatMap((history) => living(history).findLast((frame) => frame.number === number) ?? []);
  const trees = Object.values(Object.fromEntries(Object.values(graphs).map((tree) => [tree.name, tree])));
  const census: Census = {
    trees: trees.map((tree) => ({
      ...tree,
      agents: frames.filter((frame) => graphs[frame.version]?.name === tree.name).length,
    })),
    loads: [],
    standings: [],
  };
  for (const frame of frames.filter((frame) => graphs[frame.version]?.name === graphs[version]?.name)) {
    const status = frame.facts.find(({ group, name }) => group === "Agent" && name === "Status")?.value;
    const name = frame.version === version ? (status ?? "not ticked yet") : "on another version";
    const standing = census.standings.find((other) => other.name === name);
    if (standing) standing.agents++;
    else census.standings.push({ name, agents: 1 });
    const own = frame.version === version ? frame.visits.filter(({ call }) => !call) : [];
    for (const [node, last] of new Map(own.map((visit) => [visit.node, visit.status]))) {
      const agents = (census.loads[node]?.agents ?? 0) + Number(last === "running");
      census.loads[node] = { agents, visits: 0, nanos: 0 };
    }
  }
  return census;
}

const versionsIn = ({ version, calls = [], body }: Frame) => [version, body?.version, ...calls.map((c) => c.version)];

/** The page writes the file itself, since the history matters most when the game has crashed. */
async function encode({ graphs, machines }: DebugState, { name: agent, frames, gone }: History): Promise<Blob> {
  const used = new Set(frames.flatMap(versionsIn));
  const lines = [
    ...Object.values(graphs).flatMap((tree) => (used.has(tree.version) ? [{ tree }] : [])),
    ...Object.values(machines).flatMap((machine) => (used.has(machine.version) ? [{ machine }] : [])),
    ...frames.map((frame) => ({ agent, frame })),
    ...(gone ? [{ agent, gone }] : []),
  ];
  const text = new Blob(lines.map((line) => `${JSON.stringify(line)}\n`));
  const packed = await new Response(text.stream().pipeThrough(new CompressionStream("gzip"))).blob();
  return new Blob([`thicket recording 1 ${String(packed.size).padStart(12, "0")}\n`, packed]);
}

export async function saveHistory(history: History, tree: string) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await encode(useDebug.getState(), history));
  link.download = `${tree}-${/\d+/.exec(history.name)?.[0]}.btrec`;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}
