import { Crosshair } from "lucide-react";
import { describe } from "../model/describe";
import type { TreeNode } from "../types";
import { Section } from "../ui/controls";
import { useLive, watch } from "./live";
import type { Snapshot } from "./types";
import { WorldMap } from "./WorldMap";

/** The ways to choose an agent: on the map, by its entity, or by the node it is in. */
export function Picker({ snapshot, tree, node }: { snapshot: Snapshot; tree?: string; node?: TreeNode }) {
  const watched = snapshot.watched?.entity;
  return (
    <aside className={`side left scroll ${snapshot.map ? "mapped" : "wide"}`}>
      {snapshot.map && <WorldMap map={snapshot.map} watched={watched} />}
      <Section title="Trees">
        <div className="rows">
          {snapshot.trees.map(({ name, agents }) => (
            <button
              type="button"
              className="row"
              key={name}
              aria-current={name === tree}
              onClick={() => useLive.setState({ chosenTree: name, selected: undefined })}
            >
              <span className="grow">{name}</span>
              <span className="muted number">{agents.toLocaleString("en")}</span>
            </button>
          ))}
        </div>
      </Section>
      <Section title={node ? `Agents in ${describe(node).title}` : "Agents"}>
        <label className="search boxed">
          <Crosshair />
          <input
            aria-label="Entity ID"
            placeholder="Entity ID, then Enter"
            inputMode="numeric"
            onKeyDown={({ key, currentTarget: input }) => {
              const digits = /\d+/.exec(input.value);
              if (key === "Enter" && digits) watch(Number(digits[0]));
            }}
          />
        </label>
        <div className="agents">
          {snapshot.agents.map((entity) => (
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
        {snapshot.agents.length === 0 && <p className="help">None just now.</p>}
      </Section>
    </aside>
  );
}
