// Turns a layout into React Flow's nodes and edges.
import { type Edge, type Node, Position } from "@xyflow/react";
import type { CardNode, Marks } from "./Card";
import { cardHeight, type Layout } from "./layout";

const stackPadding = 4;

// Sizes and handles are given in advance, so that nothing waits to be measured.
const sized = (width: number, height: number) => ({ width, height, measured: { width, height } });

export function nodesOf(layout: Layout): Node[] {
  const stacks = layout.stacks.map(
    ({ id, x, y, width, height }): Node => ({
      id,
      type: "stack",
      data: {},
      position: { x: x - stackPadding, y: y - stackPadding },
      ...sized(width + 2 * stackPadding, height + 2 * stackPadding),
      draggable: false,
      zIndex: -1,
    }),
  );
  const cards = layout.cards.map(
    (placed): CardNode => ({
      id: placed.node.id,
      type: "card",
      data: { placed },
      position: { x: placed.x, y: placed.y },
      ...sized(placed.width, cardHeight),
      handles: [
        { type: "target", position: Position.Left, x: 0, y: cardHeight / 2 },
        { type: "source", position: Position.Right, x: placed.width, y: cardHeight / 2 },
      ],
    }),
  );
  return [...stacks, ...cards];
}

export function edgesOf(layout: Layout, marks: Marks): Edge[] {
  return layout.links.map(({ from, to, aside }) => {
    const { state, share } = marks.get(to) ?? {};
    return {
      id: `${from}-${to}`,
      type: "smoothstep",
      pathOptions: { borderRadius: 12, offset: 10 },
      // Links share their trunk, so the one that matters goes on top.
      zIndex: state === "running" || share ? 0 : -1,
      source: from,
      target: to,
      className: [aside && "aside", state, share && "busy"].filter(Boolean).join(" "),
      style: share ? { strokeWidth: 1.5 + 9 * share } : undefined,
    };
  });
}
