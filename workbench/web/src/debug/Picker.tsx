import { Crosshair } from "lucide-react";
import { show } from "../app";
import { counted, describe } from "../model/describe";
import type { TreeNode } from "../types";
import { Section } from "../ui/controls";
import { StateIcon } from "../ui/StateIcon";
import { watch, watchTyped } from "./commands";
import { liveKey, showHistory, useDebug } from "./store";
import type { Census, Fault, Snapshot } from "./types";
import { WorldMap } from "./WorldMap";

function Chips({ agents, watched }: { agents: number[]; watched?: number }) {
  return (
    <div className="agents">
      {agents.map((entity) => (
        // The list changes under the pointer, so the press counts and not the release.
        <button
          type="button"
          className="chip"
          key={entity}
          aria-pressed={entity === watched}
          onPointerDown={() => watch(entity)}
          onClick={(event) => event.detail === 0 && watch(entity)}
        >
          #{entity}
        </button>
      ))}
    </div>
  );
}

function Agents({ snapshot, watched, node }: { snapshot: Snapshot; watched?: number; node?: TreeNode }) {
  const passing = !!node && snapshot.agents.length === 0 && snapshot.passers.length > 0;
  const agents = passing ? snapshot.passers : snapshot.agents;
  const unseen =
    node && snapshot.paused ? "None rests here. The next frame shows who passes through." : "None just now.";
  return (
    <Section title={node ? `Agents ${passing ? "passing through" : "in"} ${describe(node).title}` : "Agents"}>
      <label className="search boxed">
        <Crosshair />
        <input
          aria-label="Entity ID"
          placeholder="Entity ID, then Enter"
          inputMode="numeric"
          onKeyDown={({ key, currentTarget: input }) => key === "Enter" && watchTyped(input.value)}
        />
      </label>
      <Chips agents={agents} watched={watched} />
      {agents.length === 0 && <p className="help">{unseen}</p>}
    </Section>
  );
}

function Restarts({ restarts, watched }: { restarts: Snapshot["restarts"]; watched?: number }) {
  if (restarts.length === 0) return null;
  return (
    <Section title="Restarted">
      {restarts.toReversed().map(({ number, reason, agents, entities }, i) => (
        <details className="fault" key={number} open={i === 0}>
          <summary>
            <StateIcon state="halted" />
            <span className="wrap">
              {counted(agents, "agent")}
              <span className="reason">{reason}</span>
            </span>
          </summary>
          <Chips agents={entities} watched={watched} />
          {agents > entities.length && (
            <p className="help">And {(agents - entities.length).toLocaleString("en")} more.</p>
          )}
        </details>
      ))}
    </Section>
  );
}

/** The faults of all agents, watched or not. */
function Faults({ faults }: { faults: Fault[] }) {
  if (faults.length === 0) return null;
  return (
    <Section title="Faults">
      {faults.map(({ where, text, stack, entity, frame, frames }) => (
        <details className="fault" key={where}>
          <summary>
            <StateIcon state="error" />
            <span className="wrap">
              {text}
              <span className="reason">{where}</span>
            </span>
          </summary>
          <p className="help">
            In {counted(frames, "frame")}, last in frame {frame.toLocaleString("en")}, of{" "}
            <button type="button" className="chip" onClick={() => watch(entity)}>
              #{entity}
            </button>
          </p>
          {stack && <pre className="code scroll">{stack}</pre>}
        </details>
      ))}
    </Section>
  );
}

/** The agents of a recording, or those that were watched before. */
function Histories() {
  const { histories, graphs, shown, snapshot } = useDebug();
  if (histories.every(({ key }) => key === liveKey(snapshot))) return null;
  return (
    <Section title={snapshot ? "Histories" : "Recorded agents"}>
      <div className="rows">
        {histories.map((history) => (
          <button
            type="button"
            className="row"
            key={history.key}
            aria-current={history.key === shown}
            onClick={() => {
              showHistory(history);
              show("agent");
            }}
          >
            <span className="grow">
              {graphs[history.frames.at(-1)?.version ?? ""]?.name} {history.name}
            </span>
            <span className="muted number">
              {history.key === liveKey(snapshot) ? "watched" : counted(history.frames.length, "frame")}
            </span>
          </button>
        ))}
      </div>
    </Section>
  );
}

/** The ways to choose an agent: on the map, by its entity, by the node it is in, or by its fault. */
export function Picker({ census, tree, node }: { census: Census; tree: string; node?: TreeNode }) {
  const snapshot = useDebug((state) => state.snapshot);
  // Another entity may have the ID of an agent that is gone.
  const watched = snapshot?.watched?.gone ? undefined : snapshot?.watched?.entity;
  return (
    <aside className={`side left scroll ${snapshot?.map ? "mapped" : "wide"}`}>
      {snapshot?.map && <WorldMap map={snapshot.map} watched={watched} />}
      <Section title="Trees">
        <div className="rows">
          {census.trees.map(({ name, agents }) => (
            <button
              type="button"
              className="row"
              key={name}
              aria-current={name === tree}
              onClick={() => useDebug.setState({ chosenTree: name })}
            >
              <span className="grow">{name}</span>
              <span className="muted number">{agents.toLocaleString("en")}</span>
            </button>
          ))}
        </div>
      </Section>
      {snapshot && <Faults faults={snapshot.faults} />}
      {snapshot && <Agents snapshot={snapshot} watched={watched} node={node} />}
      {snapshot && <Restarts restarts={snapshot.restarts} watched={watched} />}
      <Histories />
    </aside>
  );
}
