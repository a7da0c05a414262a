import { Background, ReactFlow, ReactFlowProvider, ViewportPortal } from "@xyflow/react";
import { type ReactNode, useId, useMemo, useRef, useState } from "react";
import type { MachineShape } from "../model/machine";
import { StateIcon } from "../ui/StateIcon";
import type { Marks } from "./Card";
import { steering, useCamera } from "./camera";
import { KindIcon } from "./KindIcon";
import { layOutMachine } from "./machineLayout";
import { Search } from "./Search";
import { ZoomButtons } from "./ZoomButtons";

interface Props {
  /** Keep it the same object while the machine is, since placing it takes time. */
  machine: MachineShape;
  /** The names of the states that an agent is in: the innermost and those around it. */
  active?: readonly string[];
  /** By the name of the state. */
  marks?: Marks;
  selected?: string;
  onSelect?: (name?: string) => void;
  /** More for the toolbar. */
  children?: ReactNode;
}

/** A machine has no root to start reading from, so it opens whole while its names can be made out. */
const leastZoom = 0.4;

function Canvas({ machine, active = [], marks, selected, onSelect, children }: Props) {
  const { width, height, cards, frames, arrows } = useMemo(() => layOutMachine(machine), [machine]);
  const head = useId();
  const initial = machine.initial || machine.states[0]?.name;
  const frame = useRef<HTMLDivElement>(null);
  const subject = {
    bounds: { x: 0, y: 0, width, height },
    cards: cards.map(({ state, box }) => ({ id: state.name, ...box })),
    leastZoom,
  };
  const { showAll, pointAt } = useCamera(frame, subject, cards.length, selected);
  const [far, setFar] = useState(false);
  const [query, setQuery] = useState("");
  const wanted = query.trim().toLowerCase();
  const found = cards.map(({ state }) => state.name).filter((name) => wanted && name.toLowerCase().includes(wanted));
  return (
    <div className="machine">
      <div className="graph" ref={frame}>
        <ReactFlow {...steering} onMove={(_, { zoom }) => setFar(zoom < 0.7)} onPaneClick={() => onSelect?.(undefined)}>
          <Background gap={22} size={1.3} />
          <ViewportPortal>
            <div className="diagram" data-far={far || undefined} style={{ width, height }}>
              <svg width={width} height={height} role="img" aria-label="Transitions">
                <marker id={head} viewBox="0 0 8 8" refX="8" refY="4" markerWidth="6" markerHeight="6" orient="auto">
                  <path d="M0 0L8 4L0 8z" />
                </marker>
                {frames.map(({ name, box }) => (
                  <rect key={name} {...box} rx={14} data-state={active.includes(name) ? "running" : undefined} />
                ))}
                {arrows.map(({ id, kind, from, path }) => (
                  <path
                    key={id}
                    d={path}
                    className={`arrow ${kind}`}
                    data-lit={from === selected || active.includes(from) || undefined}
                    markerEnd={`url(#${head})`}
                  />
                ))}
              </svg>
              {cards.map(({ state: { name }, detail, box }) => {
                const mark = marks?.get(name) ?? {};
                const state = mark.state ?? (active.includes(name) ? "running" : undefined);
                return (
                  <button
                    type="button"
                    key={name}
                    className="card nopan"
                    style={{ left: box.x, top: box.y, width: box.width, height: box.height }}
                    title={[name, detail, mark.note].filter(Boolean).join("\n")}
                    data-state={state}
                    data-selected={name === selected || undefined}
                    data-found={found.includes(name) || undefined}
                    onClick={() => {
                      pointAt(name);
                      onSelect?.(name === selected ? undefined : name);
                    }}
                  >
                    {name === initial && <span className="entry">initial</span>}
                    <KindIcon kind="in_state" />
                    <span className="words">
                      <span className="title">{name}</span>
                      <span className={mark.note ? "detail note" : "detail"}>{mark.note || detail}</span>
                    </span>
                    {mark.badge && <span className="badge">{mark.badge}</span>}
                    {state && <StateIcon state={state} />}
                  </button>
                );
              })}
            </div>
          </ViewportPortal>
        </ReactFlow>
        <div className="toolbars">
          {onSelect && (
            <div className="toolbar">
              <Search
                whole="machine"
                query={query}
                onQuery={setQuery}
                found={found}
                selected={selected}
                onSelect={onSelect}
              />
            </div>
          )}
          <div className="toolbar last">
            {children}
            <ZoomButtons noun="machine" showAll={showAll} />
          </div>
        </div>
      </div>
      <p className="legend help">
        <span className="to">on request</span>
        <span className="next">after its duration</span>
        <span className="initial">on entry</span>
      </p>
    </div>
  );
}

/** Draws a machine. Give it a key for each machine, since it keeps the view. */
export function MachineDiagram(props: Props) {
  return (
    <ReactFlowProvider>
      <Canvas {...props} />
    </ReactFlowProvider>
  );
}
