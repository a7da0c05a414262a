import { Background, type Node, ReactFlow, ReactFlowProvider, ViewportPortal } from "@xyflow/react";
import { ChevronsDownUp, ChevronsUpDown } from "lucide-react";
import { type ReactNode, useMemo, useRef, useState } from "react";
import { matches } from "../model/describe";
import { find, flatten } from "../model/tree";
import type { TreeNode } from "../types";
import { IconButton } from "../ui/controls";
import { useKeys } from "../ui/keys";
import { Card, EmptySlot, type Marks, SceneContext, type SlotNode } from "./Card";
import { steering, useCamera } from "./camera";
import { type Editing, useDragging } from "./dragging";
import { nodesOf } from "./elements";
import { useFolding } from "./folding";
import { Links } from "./Links";
import { boundsOf, layOut } from "./layout";
import { type Direction, neighbour } from "./navigate";
import { FromAfar, Minimap } from "./Overview";
import { Search } from "./Search";
import { useSight } from "./sight";
import { ZoomButtons } from "./ZoomButtons";

interface Props {
  root?: TreeNode;
  marks: Marks;
  selected?: string;
  onSelect: (id?: string) => void;
  onOpen?: (node: TreeNode) => void;
  /** Without it the tree is only shown, and unmarked nodes fade. */
  editing?: Editing;
  /** A node to keep in sight until the user selects one or moves the view. */
  follow?: string;
  children?: ReactNode;
}

const nodeTypes = { card: Card, slot: EmptySlot, stack: () => null };
const cardsForMinimap = 45;

function Canvas({ root, marks, selected, onSelect, onOpen, editing, follow, children }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const [query, setQuery] = useState("");
  const { collapsed, toggle, toggleAll } = useFolding(root, selected, onSelect);
  const editable = editing !== undefined;
  const layout = useMemo(() => layOut(root, collapsed, editable), [root, collapsed, editable]);
  const { top, bottom, far, look } = useSight(layout);
  const [steered, setSteered] = useState(false);
  const [openings, setOpenings] = useState(0);
  const subject = useMemo(
    () => ({
      bounds: boundsOf(layout.cards),
      cards: layout.cards.map(({ node: { id }, x, y, width }) => ({ id, x, y, width })),
    }),
    [layout],
  );
  const { showAll, pointAt } = useCamera(frame, subject, openings, selected ?? (steered ? undefined : follow));
  const { drag, handlers } = useDragging(root, layout, editing);

  const resting = useMemo(
    () => (far ? [] : nodesOf(layout, { top, bottom }, drag.id)),
    [layout, top, bottom, far, drag.id],
  );
  const nodes = useMemo(() => {
    const { id, position } = drag;
    return position ? resting.map((node) => (node.id === id ? { ...node, position, zIndex: 9 } : node)) : resting;
  }, [resting, drag]);
  const found = useMemo(
    () =>
      new Set(
        root && query.trim()
          ? flatten(root)
              .filter((n) => matches(n, query))
              .map((n) => n.id)
          : [],
      ),
    [root, query],
  );
  const drop = drag.spot ?? editing?.aim;
  const scene = useMemo(
    () => ({ marks, selected, found, drop, editable, toggle }),
    [marks, selected, found, drop, editable, toggle],
  );

  const go = (direction: Direction) => () => onSelect(neighbour(root, layout, selected, direction));
  const open = (id?: string) => {
    const node = find(root, id);
    if (node) onOpen?.(node);
  };
  useKeys({
    arrowup: go("up"),
    arrowdown: go("down"),
    arrowleft: go("left"),
    arrowright: go("right"),
    " ": () => selected !== undefined && find(root, selected)?.children[0] && toggle(selected),
    enter: () => open(selected),
    escape: () => onSelect(undefined),
  });

  const click = (node: Node) => {
    if (node.type === "slot") editing?.fill((node as SlotNode).data.slot.spot);
    if (node.type !== "card") return;
    pointAt(node.id);
    onSelect(node.id);
  };

  return (
    <div className="graph-row">
      <div className="graph" ref={frame} data-fade={(!editable && marks.size > 0) || undefined}>
        <SceneContext value={scene}>
          <ReactFlow
            {...handlers}
            nodes={nodes}
            nodeTypes={nodeTypes}
            {...steering}
            nodesDraggable={editable}
            nodeDragThreshold={5}
            connectOnClick={false}
            elementsSelectable={false}
            nodesFocusable={false}
            onNodeClick={(_, node) => click(node)}
            onNodeDoubleClick={(_, node) => open(node.id)}
            onMove={(event, viewport) => {
              look(viewport);
              if (event) setSteered(true);
            }}
            onPaneClick={() => onSelect(undefined)}
          >
            {!far && <Background gap={22} size={1.3} />}
            <ViewportPortal>
              <svg className="links" role="presentation">
                {far ? (
                  <FromAfar layout={layout} marks={marks} onPick={onSelect} />
                ) : (
                  <Links links={layout.links} marks={marks} band={{ top, bottom }} />
                )}
              </svg>
            </ViewportPortal>
          </ReactFlow>
        </SceneContext>
        <div className="toolbars">
          <div className="toolbar">
            <Search
              whole="tree"
              query={query}
              onQuery={setQuery}
              found={[...found]}
              selected={selected}
              onSelect={onSelect}
            />
          </div>
          <div className="toolbar last">
            <IconButton
              icon={collapsed.size > 0 ? ChevronsUpDown : ChevronsDownUp}
              label={collapsed.size > 0 ? "Expand all" : "Collapse all"}
              onClick={() => {
                toggleAll();
                setOpenings(openings + 1);
              }}
            />
            <ZoomButtons noun="tree" showAll={showAll} />
          </div>
        </div>
        {children}
      </div>
      {layout.cards.length > cardsForMinimap && <Minimap layout={layout} marks={marks} frame={frame} />}
    </div>
  );
}

/** Draws a tree. Give it a key for each tree, since it keeps the view and what is collapsed. */
export function Graph(props: Props) {
  return (
    <ReactFlowProvider>
      <Canvas {...props} />
    </ReactFlowProvider>
  );
}
