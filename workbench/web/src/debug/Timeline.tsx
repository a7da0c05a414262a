import { ChevronLeft, ChevronRight, ChevronsRight, CircleAlert, SkipBack, SkipForward } from "lucide-react";
import { useMemo } from "react";
import { shallow } from "zustand/shallow";
import { describe } from "../model/describe";
import { IconButton } from "../ui/controls";
import { useKeys } from "../ui/keys";
import { type Graphs, gistOf, sceneOf } from "./scene";
import type { Frame } from "./types";

interface Props {
  frames: Frame[];
  graphs: Graphs;
  /** The index of the frame in view, or undefined to follow the latest. */
  position?: number;
  onSeek: (position?: number) => void;
}

/** A long recording has more frames than the track has pixels. */
const mostSpans = 1200;
const faultMarks = 200;
const gists = new WeakMap<Frame, { title: string; state?: string }>();

function gistIn(frame: Frame, graphs: Graphs) {
  const known = gists.get(frame);
  if (known) return known;
  const scene = sceneOf(frame, graphs);
  const found = scene && gistOf(scene, frame);
  const gist = { title: found ? describe(found.node).title : "", state: found?.status };
  gists.set(frame, gist);
  return gist;
}

/** Joins the frames in which the agent did the same thing. */
function spansOf(frames: Frame[], graphs: Graphs) {
  const spans: { first: number; length: number; title: string; state?: string }[] = [];
  const stride = Math.ceil(frames.length / mostSpans);
  for (const frame of frames.filter((_, i) => i % stride === 0)) {
    const { title, state } = gistIn(frame, graphs);
    const last = spans.at(-1);
    if (last?.title === title && last.state === state) last.length += stride;
    else spans.push({ first: frame.number, length: stride, title, state });
  }
  return spans;
}

/** Returns the nearest frame in which the agent did something else than in the one before, or else the end of the frames. */
function turnFrom(index: number, by: 1 | -1, frames: Frame[], graphs: Graphs): number {
  for (let i = index + by; ; i += by) {
    const [before, frame] = [frames[i - 1], frames[i]];
    if (!before || !frame) return by < 0 ? 0 : frames.length - 1;
    if (frame.changes || !shallow(gistIn(before, graphs), gistIn(frame, graphs))) return i;
  }
}

export function Timeline({ frames, graphs, position, onSeek }: Props) {
  const spans = useMemo(() => spansOf(frames, graphs), [frames, graphs]);
  const faulty = useMemo(() => frames.flatMap(({ faults }, i) => (faults ? [i] : [])), [frames]);
  const changed = useMemo(() => frames.flatMap(({ changes }, i) => (changes ? [i] : [])), [frames]);
  const spotsOf = (indexes: number[]) => [
    ...new Set(indexes.map((i) => Math.round(((i + 0.5) / frames.length) * faultMarks))),
  ];
  const last = frames.length - 1;
  const index = position ?? last;
  const frame = frames[index];
  const seek = (to: number) => frames[to] && onSeek(to);
  const turn = (by: 1 | -1) => seek(turnFrom(index, by, frames, graphs));
  useKeys({ ",": () => seek(index - 1), ".": () => seek(index + 1), "[": () => turn(-1), "]": () => turn(1) });
  return (
    <footer className="timeline">
      <IconButton icon={SkipBack} label="Previous change" disabled={index <= 0} onClick={() => turn(-1)} />
      <IconButton icon={ChevronLeft} label="Earlier frame" disabled={index <= 0} onClick={() => seek(index - 1)} />
      <IconButton icon={ChevronRight} label="Later frame" disabled={index >= last} onClick={() => seek(index + 1)} />
      <IconButton icon={SkipForward} label="Next change" disabled={index >= last} onClick={() => turn(1)} />
      <div className="track">
        {spans.map(({ first, length, title, state }) => (
          <span key={first} className="span" data-state={state} style={{ flexGrow: length }}>
            {length / frames.length > 0.05 && <span>{title}</span>}
          </span>
        ))}
        {spotsOf(changed).map((spot) => (
          <span key={spot} className="fault-mark change" style={{ left: `${(spot / faultMarks) * 100}%` }} />
        ))}
        {spotsOf(faulty).map((spot) => (
          <span key={spot} className="fault-mark" style={{ left: `${(spot / faultMarks) * 100}%` }} />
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
      {faulty.length > 0 && (
        <IconButton
          icon={CircleAlert}
          label="Go to the previous fault"
          onClick={() => onSeek(faulty.findLast((i) => i < (position ?? Infinity)) ?? faulty.at(-1))}
        />
      )}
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
