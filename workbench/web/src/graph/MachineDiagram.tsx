import { useId, useMemo } from "react";
import type { MachineShape } from "../model/machine";
import { StateIcon } from "../ui/StateIcon";
import type { Marks } from "./Card";
import { KindIcon } from "./KindIcon";
import { layOutMachine } from "./machineLayout";

interface Props {
  /** Keep it the same object while the machine is, since placing it takes time. */
  machine: MachineShape;
  /** The names of the states that an agent is in: the innermost and those around it. */
  active?: readonly string[];
  /** By the name of the state. */
  marks?: Marks;
  selected?: string;
  onSelect?: (name?: string) => void;
}

export function MachineDiagram({ machine, active = [], marks, selected, onSelect }: Props) {
  const { width, height, cards, frames, arrows } = useMemo(() => layOutMachine(machine), [machine]);
  const head = useId();
  const initial = machine.initial || machine.states[0]?.name;
  return (
    <div className="machine scroll">
      <div className="diagram" style={{ width, height }}>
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
              className="card"
              style={{ left: box.x, top: box.y, width: box.width, height: box.height }}
              title={[name, detail, mark.note].filter(Boolean).join("\n")}
              data-state={state}
              data-selected={name === selected || undefined}
              onClick={() => onSelect?.(name === selected ? undefined : name)}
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
      <p className="legend help">
        <span className="to">on request</span>
        <span className="next">after its duration</span>
        <span className="initial">on entry</span>
      </p>
    </div>
  );
}
