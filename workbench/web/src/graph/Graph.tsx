import { Background, MiniMap, type Node, ReactFlow, ReactFlowProvider, useReactFlow } from "@xyflow/react";
import { ChevronsDownUp, ChevronsUpDown, Maximize, ZoomIn, ZoomOut } from "lucide-react";
import { type ReactNode, useMemo, useRef, useState } from "react";
import { familyOf, matches } from "../model/describe";
import { find, flatten } from "../model/tree";
import type { TreeNode } from "../types";
import { IconButton } from "../ui/controls";
import { useKeys } from "../ui/keys";
import { Card, type CardNode, type Marks, SceneContext } from "./Card";
import { minZoom, useCamera } from "./camera";
import { type Editing, useDragging } from "./dragging";
import { edgesOf, nodesOf } from "./elements";
import { useFolding } from "./folding";
import { layOut } from "./layout";
import { type Direction, neighbour } from "./navigate";
import { Search } from "./Search";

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

const nodeTypes = { card: Card, stack: () => null };
const cardsForMinimap = 45;
const cardsToCull = 300;

function Canvas({ root, marks, selected, onSelect, onOpen, editing, follow, children }: Props) {
  const frame = useRef<HTMLDivElement>(null);
  const flow = useReactFlow();
  const [query, setQuery] = useState("");
  const { collapsed, toggle, toggleAll } = useFolding(root, selected, onSelect);
  const layout = useMemo(() => layOut(root, collapsed), [root, collapsed]);
  const [steered, setSteered] = useState(false);
  const [openings, setOpenings] = useState(0);
  const fit = useCamera(frame, layout, openings, selected ?? (steered ? undefined : follow));
  const { drag, handlers } = useDragging(root, layout, editing);

  const resting = useMemo(() => nodesOf(layout), [layout]);
  const nodes = useMemo(() => {
    const { id, position } = drag;
    return position ? resting.map((node) => (node.id === id ? { ...node, position, zIndex: 9 } : node)) : resting;
  }, [resting, drag]);
  const edges = useMemo(() => edgesOf(layout, marks), [layout, marks]);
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
  const editable = editing !== undefined;
  const scene = useMemo(
    () => ({ marks, selected, found, drop: drag.spot, editable, toggle }),
    [marks, selected, found, drag.spot, editable, toggle],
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
    f: fit,
  });

  const minimapClass = (node: Node) =>
    node.type === "card" ? (marks.get(node.id)?.state ?? familyOf((node as CardNode).data.placed.node.kind)) : "stack";
  return (
    <div className="graph" ref={frame} data-fade={(!editable && marks.size > 0) || undefined}>
      <SceneContext value={scene}>
        <ReactFlow
          {...handlers}
          nodes={nodes}
          edges={edges}
          nodeTypes={nodeTypes}
          onlyRenderVisibleElements={layout.cards.length > cardsToCull}
          minZoom={minZoom}
          maxZoom={1.6}
          nodesDraggable={editable}
          nodeDragThreshold={5}
          panOnScroll
          panOnScrollSpeed={1}
          connectOnClick={false}
          elementsSelectable={false}
          nodesFocusable={false}
          edgesFocusable={false}
          zoomOnDoubleClick={false}
          deleteKeyCode={null}
          selectionKeyCode={null}
          panActivationKeyCode={null}
          attributionPosition="bottom-right"
          onNodeClick={(_, node) => node.type === "card" && onSelect(node.id)}
          onNodeDoubleClick={(_, node) => open(node.id)}
          onMove={(event) => event && setSteered(true)}
          onPaneClick={() => onSelect(undefined)}
        >
          <Background gap={22} size={1.3} />
          {layout.cards.length > cardsForMinimap && (
            <MiniMap position="bottom-left" pannable zoomable width={110} height={190} nodeClassName={minimapClass} />
          )}
        </ReactFlow>
      </SceneContext>
      <div className="toolbars">
        <div className="toolbar">
          <Search query={query} onQuery={setQuery} found={[...found]} selected={selected} onSelect={onSelect} />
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
          <IconButton icon={ZoomOut} label="Zoom out" onClick={() => flow.zoomOut({ duration: 150 })} />
          <IconButton icon={ZoomIn} label="Zoom in" onClick={() => flow.zoomIn({ duration: 150 })} />
          <IconButton icon={Maximize} label="Show the whole tree" onClick={fit} />
        </div>
      </div>
      {children}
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
