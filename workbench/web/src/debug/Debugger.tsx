import { Crosshair, Download, EyeOff, Pencil, Unplug } from "lucide-react";
import { useState } from "react";
import { complain, show, useApp } from "../app";
import { open } from "../editor/files";
import { Graph } from "../graph/Graph";
import { MachineDiagram } from "../graph/MachineDiagram";
import { counted } from "../model/describe";
import { Empty, IconButton } from "../ui/controls";
import { Breakpoints } from "./Breakpoints";
import { Crowd, marksOfCrowd } from "./Crowd";
import { breakpointAt, toggleBreakpoint, unwatch } from "./commands";
import { FrameDetails } from "./FrameDetails";
import { Notices } from "./Notices";
import { Picker } from "./Picker";
import { censusOf, saveHistory } from "./recording";
import { gistOf, marksOfFrame } from "./scene";
import { listedPart, liveKey, seek, select, sightOf, useDebug } from "./store";
import { Timeline } from "./Timeline";
import { Transport } from "./Transport";

function EditButton({ tree }: { tree: string }) {
  const home = useApp((app) => app.workspace.files.find((file) => file.native && file.trees.includes(tree)));
  return (
    home && (
      <IconButton
        icon={Pencil}
        label="Edit this tree"
        onClick={() => {
          open(home.path, tree);
          show("edit");
        }}
      />
    )
  );
}

export function Debugger({ crowd }: { crowd: boolean }) {
  const state = useDebug();
  const [subject, setSubject] = useState<"Tree" | "Body">("Tree");
  const { snapshot, graphs, held } = state;
  const sight = sightOf(state, crowd);
  const { history, frames, frame, present, scene, selected } = sight;
  if (!scene) {
    return (
      <main className="stage">
        <Empty icon={Unplug} title="Waiting for the game">
          <p>
            {snapshot && !state.error
              ? "It has added no tree yet."
              : "It answers in each Update. In a pause menu, have it call the workbench's Poll."}
          </p>
        </Empty>
      </main>
    );
  }

  const { name, version } = scene.tree;
  const census = snapshot ?? censusOf(state, frame?.number, version);
  const agents = census.trees.find((tree) => tree.name === name)?.agents ?? 0;
  const marks = crowd ? marksOfCrowd(census.loads, agents) : marksOfFrame(scene, frame);
  for (const [id, part] of snapshot?.breakpoints.length ? scene.parts : []) {
    if (breakpointAt(snapshot?.breakpoints ?? [], part)) marks.set(id, { ...marks.get(id), breakpoint: true });
  }
  const agent = crowd ? undefined : history;
  const watching = !!agent && agent.key === liveKey(snapshot);
  const toggle = (id = "") => snapshot && toggleBreakpoint(scene.parts.get(id), watching && !agent.gone);
  const onSelect = (id?: string) => select(scene, id);
  const machine = agent && state.machines[frame?.body?.version ?? ""];

  return (
    <>
      <Picker census={census} tree={name} node={listedPart(state, sight)?.node} />
      <main className="stage">
        <div className="stage-bar">
          <h1>{agent ? `${name} ${agent.name}` : name}</h1>
          {!agent && <span className="muted">{counted(agents, "agent")}</span>}
          <EditButton tree={name} />
          {agent && agent.frames.length > 0 && (
            <IconButton
              icon={Download}
              label="Save this history"
              onClick={() => saveHistory({ ...agent, frames }, name).catch(complain)}
            />
          )}
          {watching && <IconButton icon={EyeOff} label="Stop watching" onClick={unwatch} />}
          {machine && (
            <span className="segments">
              {(["Tree", "Body"] as const).map((word) => (
                <button type="button" key={word} aria-pressed={word === subject} onClick={() => setSubject(word)}>
                  {word}
                </button>
              ))}
            </span>
          )}
          <span className="grow" />
          {snapshot && (
            <Transport
              paused={snapshot.paused}
              breaks={selected === undefined ? undefined : !!marks.get(selected)?.breakpoint}
              onBreak={() => toggle(selected)}
            />
          )}
        </div>
        <Notices history={agent} />
        {machine && subject === "Body" ? (
          <MachineDiagram key={machine.name} machine={machine} active={frame?.body?.states} />
        ) : (
          <Graph
            key={name}
            root={scene.root}
            marks={marks}
            follow={crowd ? undefined : gistOf(scene, frame)?.node.id}
            selected={selected}
            onSelect={onSelect}
            onOpen={(node) => toggle(node.id)}
          />
        )}
        {(history || !crowd) && <Timeline frames={frames} graphs={graphs} position={held?.position} onSeek={seek} />}
      </main>
      <aside className="side right scroll">
        {snapshot && <Breakpoints snapshot={snapshot} graphs={graphs} />}
        {crowd ? (
          <Crowd scene={scene} census={census} live={!!snapshot} paused={snapshot?.paused} selected={selected} />
        ) : frame ? (
          // What was typed for one agent goes with it.
          <FrameDetails
            key={history?.key}
            frame={frame}
            scene={scene}
            entity={present ? snapshot?.watched?.entity : undefined}
            selected={selected}
            onSelect={onSelect}
          />
        ) : (
          <Empty icon={Crosshair} title={agent ? "No frame yet" : "Pick an agent"}>
            <p>
              {agent
                ? "Recording starts with the game's next frame."
                : "Choose one on the left. Click a node to list the agents that are in it."}
            </p>
          </Empty>
        )}
      </aside>
    </>
  );
}
