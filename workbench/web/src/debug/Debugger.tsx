import { CircleDot, Crosshair, EyeOff, Pause, Pencil, Play, StepForward, Unplug } from "lucide-react";
import { complain, show, useApp } from "../app";
import { open } from "../editor/files";
import { Graph } from "../graph/Graph";
import { counted, describe } from "../model/describe";
import { find } from "../model/tree";
import { Button, Empty, IconButton } from "../ui/controls";
import { useKeys } from "../ui/keys";
import { FrameDetails } from "./FrameDetails";
import { control, hasBreakpoint, seek, selectNode, toggleBreakpoint, treeIn, unwatch, useLive } from "./live";
import { busiestIn, marksOfFrame } from "./marks";
import { Picker } from "./Picker";
import { marksOfCrowd, Profile } from "./Profile";
import { Timeline } from "./Timeline";
import type { Snapshot } from "./types";

function Transport({ snapshot: { paused } }: { snapshot: Snapshot }) {
  const state = useLive();
  const togglePause = () => control(paused ? "resume" : "pause");
  useKeys({ p: togglePause, t: () => control("step"), b: () => toggleBreakpoint(state.selected) });
  return (
    <>
      <Button
        icon={CircleDot}
        label="Break"
        disabled={state.selected === undefined}
        pressed={hasBreakpoint(state, state.selected)}
        onClick={() => toggleBreakpoint(state.selected)}
      />
      <Button icon={StepForward} label="Next frame" onClick={() => control("step")} />
      <Button icon={paused ? Play : Pause} label={paused ? "Resume" : "Pause"} primary={paused} onClick={togglePause} />
    </>
  );
}

function EditButton({ tree }: { tree: string }) {
  const home = useApp((app) => app.workspace.files.find((file) => file.native && file.trees.includes(tree)));
  return (
    home && (
      <IconButton
        icon={Pencil}
        label="Edit this tree"
        onClick={() => open(home.path, tree).then(() => show("edit"), complain)}
      />
    )
  );
}

export function Debugger({ crowd }: { crowd: boolean }) {
  const state = useLive();
  const { snapshot, error, graphs, held, selected } = state;
  const tree = treeIn(state);
  const itsTree = graphs[state.frames.at(-1)?.version ?? ""]?.name ?? tree?.name;
  const watched = !crowd && itsTree === tree?.name ? snapshot?.watched : undefined;
  const frames = watched ? (held?.frames ?? state.frames) : [];
  const frame = frames.at(held?.position ?? -1);
  const root = graphs[frame?.version ?? tree?.version ?? ""]?.root;
  if (!snapshot || !tree || !root) {
    return (
      <main className="stage">
        <Empty icon={Unplug} title="Waiting for the game">
          <p>{error ?? (snapshot && "It has added no tree yet.")}</p>
        </Empty>
      </main>
    );
  }

  const marks = crowd ? marksOfCrowd(snapshot.loads, tree.agents) : marksOfFrame(frame);
  for (const { node } of snapshot.breakpoints.filter((b) => b.tree === tree.name)) {
    marks.set(String(node), { ...marks.get(String(node)), breakpoint: true });
  }
  const stoppedAt = snapshot.stoppedAt?.tree === tree.name ? find(root, String(snapshot.stoppedAt.node)) : undefined;
  if (stoppedAt && !crowd && !frame) marks.set(stoppedAt.id, { state: "running", breakpoint: true });
  const notice =
    error ??
    (stoppedAt && `Paused: the agent reached ${describe(stoppedAt).title}.`) ??
    (watched?.gone && "This agent is gone. These are its last frames.");

  return (
    <>
      <Picker snapshot={snapshot} tree={tree.name} node={find(root, selected)} />
      <main className="stage">
        <div className="stage-bar">
          <h1>{watched ? `${tree.name} #${watched.entity}` : tree.name}</h1>
          {!watched && <span className="muted">{counted(tree.agents, "agent")}</span>}
          <EditButton tree={tree.name} />
          {watched && <IconButton icon={EyeOff} label="Stop watching" onClick={unwatch} />}
          <span className="grow" />
          <Transport snapshot={snapshot} />
        </div>
        {notice && (
          <div className="banner" data-state={error ? "error" : "warning"} role="status">
            {notice}
          </div>
        )}
        <Graph
          key={tree.name}
          root={root}
          marks={marks}
          follow={busiestIn(frame)}
          selected={selected}
          onSelect={selectNode}
          onOpen={(node) => toggleBreakpoint(node.id)}
        />
        {!crowd && (
          <Timeline
            frames={frames}
            rootOf={({ version }) => graphs[version]?.root}
            position={held?.position}
            onSeek={seek}
          />
        )}
      </main>
      <aside className="side right scroll">
        {crowd ? (
          <Profile root={root} loads={snapshot.loads} selected={selected} />
        ) : frame ? (
          <FrameDetails frame={frame} root={root} selected={selected} onSelect={selectNode} />
        ) : (
          <Empty icon={Crosshair} title={watched ? "No frame yet" : "Pick an agent"}>
            <p>
              {watched
                ? "Recording starts with the game's next frame."
                : "Choose one on the left. Click a node to list the agents that are in it."}
            </p>
          </Empty>
        )}
      </aside>
    </>
  );
}
