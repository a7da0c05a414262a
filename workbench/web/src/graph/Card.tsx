import { Handle, type Node, type NodeProps, Position } from "@xyflow/react";
import { createContext, useContext } from "react";
import { describe } from "../model/describe";
import { hasRoom, isDisabled, type Spot } from "../model/tree";
import type { Problem, Status } from "../types";
import { StateIcon } from "../ui/StateIcon";
import { KindIcon } from "./KindIcon";
import type { Placed, Slot } from "./layout";

/** What a view has to say about a node. */
export interface Mark {
  state?: Status | Problem["severity"];
  /** Takes the place of the card's second line. */
  note?: string;
  badge?: string;
  /** From 0 to 1, drawn as a bar and as the width of the link. */
  share?: number;
  breakpoint?: boolean;
}

export type Marks = ReadonlyMap<string, Mark>;

export interface CardScene {
  marks: Marks;
  selected?: string;
  found: ReadonlySet<string>;
  drop?: Spot;
  editable: boolean;
  toggle: (id: string) => void;
}

export const SceneContext = createContext<CardScene>({
  marks: new Map(),
  found: new Set(),
  editable: false,
  toggle() {},
});

export type CardNode = Node<{ placed: Placed }, "card">;

export type SlotNode = Node<{ slot: Slot }, "slot">;

export function EmptySlot({ data: { slot } }: NodeProps<SlotNode>) {
  const { drop } = useContext(SceneContext);
  return (
    <button type="button" className="slot" aria-pressed={drop?.id === slot.spot.id && drop.aside === slot.spot.aside}>
      Add the {slot.noun}
    </button>
  );
}

const tailLength = 10;

/** Long checks often differ only at their ends, so a title that does not fit loses its middle. */
function Title({ text }: { text: string }) {
  const letters = [...text];
  if (letters.length <= 1.5 * tailLength) return <span className="title">{text}</span>;
  return (
    <span className="title long">
      <span>{letters.slice(0, -tailLength).join("")}</span>
      {letters.slice(-tailLength).join("")}
    </span>
  );
}

export function Card({ id, data }: NodeProps<CardNode>) {
  const { marks, selected, found, drop, editable, toggle } = useContext(SceneContext);
  const { node, role, hidden, off } = data.placed;
  const { title, detail } = describe(node);
  const mark = marks.get(id) ?? {};
  const second = mark.note || detail;
  return (
    <div
      className="card"
      title={[title, detail, mark.note].filter(Boolean).join("\n")}
      data-state={mark.state}
      data-off={off || undefined}
      data-selected={selected === id || undefined}
      data-found={found.has(id) || undefined}
      data-drop={drop?.id === id && drop.aside === undefined ? drop.side : undefined}
      data-busy={mark.share ? true : undefined}
    >
      {role && <span className="role">{role}</span>}
      {mark.share ? <span className="share" style={{ width: `${Math.max(mark.share * 100, 1)}%` }} /> : null}
      <KindIcon kind={node.kind} />
      <span className="words">
        <Title text={title} />
        {second && <span className={mark.note ? "detail note" : "detail"}>{second}</span>}
      </span>
      {isDisabled(node) && <span className="chip">off</span>}
      {mark.badge && <span className="badge">{mark.badge}</span>}
      {mark.state && <StateIcon state={mark.state} />}
      {mark.breakpoint && <span className="breakpoint" title="Breakpoint" />}
      {node.children.length > 0 && (
        <button
          type="button"
          className="fold nodrag"
          data-folded={hidden > 0 || undefined}
          aria-label={`${hidden > 0 ? "Expand" : "Collapse"} ${title}`}
          tabIndex={-1}
          onClick={() => toggle(id)}
          onDoubleClick={(event) => event.stopPropagation()}
        >
          {hidden > 0 ? `+${hidden}` : "−"}
        </button>
      )}
      <Handle type="target" position={Position.Left} isConnectable={editable} isConnectableStart={false} />
      <Handle
        type="source"
        position={Position.Right}
        className={editable && hasRoom(node) ? "plug" : ""}
        isConnectable={editable && hasRoom(node)}
      />
    </div>
  );
}
