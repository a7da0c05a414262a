import { type ReactFlowProps, useReactFlow, type XYPosition } from "@xyflow/react";
import { useState } from "react";
import type { Template } from "../model/create";
import type { Spot } from "../model/tree";
import type { TreeNode } from "../types";
import { cardAt, spotAt } from "./drop";
import type { Layout } from "./layout";

/** The type of the data that is dragged from the palette. */
export const templateType = "application/x-thicket-node";

export interface Editing {
  move: (id: string, spot: Spot) => void;
  add: (template: Template, spot?: Spot) => void;
  /** Asks for a node for an empty slot, which is `aim` meanwhile. */
  fill: (slot: Spot) => void;
  aim?: Spot;
}

type Pointing = { clientX: number; clientY: number } | TouchEvent;

/** Handles dragged cards, links and palette entries. */
export function useDragging(root: TreeNode | undefined, layout: Layout, editing: Editing | undefined) {
  const flow = useReactFlow();
  const [drag, setDrag] = useState<{ id?: string; position?: XYPosition; spot?: Spot }>({});
  const pointOf = (event: Pointing) => {
    const pointer = "clientX" in event ? event : event.changedTouches[0];
    return flow.screenToFlowPosition({ x: pointer?.clientX ?? 0, y: pointer?.clientY ?? 0 });
  };
  const spotUnder = (event: Pointing, moved?: string) => root && spotAt(root, layout, pointOf(event), moved);
  const handlers: ReactFlowProps | undefined = editing && {
    onNodeDrag: (event, { id, position }) => setDrag({ id, position, spot: spotUnder(event, id) }),
    onNodeDragStop(event, { id }) {
      const spot = spotUnder(event, id);
      setDrag({});
      if (spot) editing.move(id, spot);
    },
    onConnectEnd(event, { fromNode }) {
      const child = cardAt(layout.cards, pointOf(event));
      if (child && fromNode) editing.move(child.node.id, { id: fromNode.id, side: "inside" });
    },
    onDragOver(event) {
      if (!event.dataTransfer.types.includes(templateType)) return;
      event.preventDefault();
      setDrag({ spot: spotUnder(event) });
    },
    onDragLeave: () => setDrag({}),
    onDrop(event) {
      event.preventDefault();
      setDrag({});
      editing.add(JSON.parse(event.dataTransfer.getData(templateType)) as Template, spotUnder(event));
    },
  };
  return { drag, handlers };
}
