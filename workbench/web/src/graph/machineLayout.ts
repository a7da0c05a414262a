// Places a machine's states from top to bottom. A state with inner states is a
// card too, and a frame holds it together with them.
import { Graph, layout, type Point } from "@dagrejs/dagre";
import type { MachineShape, StateShape } from "../model/machine";

interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** "to" is a request that a state allows, "next" follows its end, and "initial" its entry. */
export type ArrowKind = "to" | "next" | "initial";

export interface MachineLayout {
  width: number;
  height: number;
  cards: { state: StateShape; detail: string; box: Box }[];
  frames: { name: string; box: Box }[];
  arrows: { id: string; kind: ArrowKind; from: string; path: string }[];
}

const cardHeight = 44;
/** More than this are a tangle that takes seconds to place. The cards then name their targets, and stand in columns. */
const mostRequests = 80;
const columns = 4;

function detailOf(state: StateShape, machine: MachineShape, dense: boolean): string {
  const leaving = state.final ? "final" : state.to ? "" : "to any";
  const facts = [
    state.detail,
    dense && state.to?.length && `to ${state.to.join(", ")}`,
    // The library cannot route an arrow that returns to its start.
    (state.next === state.name || state.to?.includes(state.name)) && "to itself",
    machine.any?.includes(state.name) && "from any",
    state.parent && !state.final ? "" : leaving,
  ];
  return facts.filter(Boolean).join(" · ");
}

/** Rounds the corners of a line. */
function pathThrough(points: Point[]): string {
  const parts = points.map((point, i) => {
    const next = points[i + 1];
    if (i === 0 || !next) return `${i === 0 ? "M" : "L"}${point.x} ${point.y}`;
    return `Q${point.x} ${point.y} ${(point.x + next.x) / 2} ${(point.y + next.y) / 2}`;
  });
  return parts.join("");
}

function arrowsOf(state: StateShape, states: StateShape[], dense: boolean): [ArrowKind, string | undefined][] {
  const inner = states.find((other) => other.parent === state.name);
  const requests = (dense ? [] : (state.to ?? [])).map((name): [ArrowKind, string] => ["to", name]);
  return [["initial", inner && (state.initial || inner.name)], ["next", state.next], ...requests];
}

export function layOutMachine(machine: MachineShape): MachineLayout {
  // A machine that is being edited may repeat a name, or name a state that it lacks.
  const states = machine.states.filter((state, i, all) => all.findIndex(({ name }) => name === state.name) === i);
  const dense = states.flatMap((state) => state.to ?? []).length > mostRequests;
  const graph = new Graph({ compound: true, multigraph: true });
  graph.setGraph({ nodesep: 30, edgesep: 14, ranksep: 34, marginx: 24, marginy: 24 });
  const [cardOf, frameOf] = [(name: string) => `card ${name}`, (name: string) => `frame ${name}`];
  const framed = states.filter(({ name }) => states.some((inner) => inner.parent === name));
  for (const { name } of framed) graph.setNode(frameOf(name), { width: 0, height: 0 });
  for (const state of states) {
    const text = Math.max(state.name.length * 8, detailOf(state, machine, dense).length * 5.8);
    graph.setNode(cardOf(state.name), { width: Math.min(300, Math.max(170, text + 76)), height: cardHeight });
    const own = framed.includes(state) ? frameOf(state.name) : undefined;
    if (own) graph.setParent(cardOf(state.name), own);
    if (state.parent) graph.setParent(own ?? cardOf(state.name), frameOf(state.parent));
  }
  for (const state of states) {
    for (const [kind, to] of arrowsOf(state, states, dense)) {
      if (to && to !== state.name && graph.hasNode(cardOf(to)))
        graph.setEdge(cardOf(state.name), cardOf(to), { kind, from: state.name }, kind);
    }
  }
  for (const [i, { name }] of dense ? states.entries() : []) {
    const below = states[i + columns];
    if (below) graph.setEdge(cardOf(name), cardOf(below.name), {});
  }
  if (states.length > 0) layout(graph);

  const boxOf = (id: string): Box => {
    const { x = 0, y = 0, width, height } = graph.node(id);
    return { x: x - width / 2, y: y - height / 2, width, height };
  };
  return {
    width: graph.graph().width ?? 0,
    height: graph.graph().height ?? 0,
    cards: states.map((state) => ({ state, detail: detailOf(state, machine, dense), box: boxOf(cardOf(state.name)) })),
    frames: framed.map(({ name }) => ({ name, box: boxOf(frameOf(name)) })),
    arrows: graph
      .edges()
      .filter((edge) => edge.name)
      .map((edge) => {
        const { kind, from, points } = graph.edge(edge);
        return { id: JSON.stringify(edge), kind, from, path: pathThrough(points ?? []) };
      }),
  };
}
