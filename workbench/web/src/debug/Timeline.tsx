import { ChevronLeft, ChevronRight, ChevronsRight } from "lucide-react";
import { describe } from "../model/describe";
import { flatten } from "../model/tree";
import type { TreeNode } from "../types";
import { IconButton } from "../ui/controls";
import { useKeys } from "../ui/keys";
import type { Frame } from "./types";

interface Props {
  frames: Frame[];
  rootOf: (frame: Frame) => TreeNode | undefined;
  /** The index of the frame in view, or undefined to follow the latest. */
  position?: number;
  onSeek: (position?: number) => void;
}

/** Joins the frames in which the agent did the same thing. */
function spansOf({ frames, rootOf }: Props) {
  const spans: { first: number; length: number; title: string; state?: string }[] = [];
  const trees = new Map<string, TreeNode[]>();
  for (const frame of frames) {
    const root = rootOf(frame);
    const nodes = trees.get(frame.version) ?? (root ? flatten(root) : []);
    trees.set(frame.version, nodes);
    const halted = new Set(frame.visits.filter(({ status }) => status === "halted").map(({ node }) => node));
    const leaves = frame.visits.filter(({ node }) => !halted.has(node) && nodes[node]?.children.length === 0);
    const visit = leaves.findLast(({ status }) => status === "running") ?? leaves.at(-1);
    const node = visit && nodes[visit.node];
    const title = node ? describe(node).title : "";
    const last = spans.at(-1);
    if (last?.title === title && last.state === visit?.status) last.length++;
    else spans.push({ first: frame.number, length: 1, title, state: visit?.status });
  }
  return spans;
}

export function Timeline(props: Props) {
  const { frames, position, onSeek } = props;
  const last = frames.length - 1;
  const index = position ?? last;
  const frame = frames[index];
  const seek = (to: number) => frames[to] && onSeek(to);
  useKeys({ ",": () => seek(index - 1), ".": () => seek(index + 1) });
  return (
    <footer className="timeline">
      <IconButton icon={ChevronLeft} label="Earlier frame" disabled={index <= 0} onClick={() => seek(index - 1)} />
      <IconButton icon={ChevronRight} label="Later frame" disabled={index >= last} onClick={() => seek(index + 1)} />
      <div className="track">
        {spansOf(props).map(({ first, length, title, state }) => (
          <span key={first} className="span" data-state={state} style={{ flexGrow: length }}>
            {length / frames.length > 0.05 && <span>{title}</span>}
          </span>
        ))}
        {frame && <span className="cursor" style={{ left: `${((index + 0.5) / frames.length) * 100}%` }} />}
        <input
          type="range"
          aria-label="Frame"
          max={Math.max(last, 0)}
          value={Math.max(index, 0)}
          onChange={(event) => seek(event.target.valueAsNumber)}
        />
      </div>
      <span className="clock">
        <b>{frame ? `Frame ${frame.number.toLocaleString("en")}` : "No frames"}</b>
        {frame && <span className="muted">{frame.seconds.toFixed(2)} s</span>}
      </span>
      <IconButton
        icon={ChevronsRight}
        label="Follow the latest frame"
        pressed={position === undefined}
        onClick={() => onSeek(undefined)}
      />
    </footer>
  );
}
