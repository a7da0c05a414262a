// Turns a layout into React Flow's nodes.
import { type Node, Position } from "@xyflow/react";
import type { CardNode, SlotNode } from "./Card";
import { cardHeight, type Layout } from "./layout";
import { type Band, within } from "./sight";

const stackPadding = 4;

// Sizes and handles are given in advance, so that nothing waits to be measured.
const sized = (width: number, height: number) => ({ width, height, measured: { width, height } });

/** Returns the nodes in a band, and the held one wherever it is. */
export function nodesOf(layout: Layout, band: Band, held?: string): Node[] {
  const stacks = layout.stacks
    .filter(({ y, height }) => y + height >= band.top && y <= band.bottom)
    .map(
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
  const slots = layout.slots
    .filter((slot) => within(band, slot))
    .map(
      (slot): SlotNode => ({
        id: `${slot.spot.id} ${slot.noun}`,
        type: "slot",
        data: { slot },
        position: { x: slot.x, y: slot.y },
        ...sized(slot.width, cardHeight),
        draggable: false,
      }),
    );
  const cards = layout.cards
    .filter((placed) => within(band, placed) || placed.node.id === held)
    .map(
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
  return [...stacks, ...slots, ...cards];
}
