import { X } from "lucide-react";
import { complain, useApp } from "../app";
import { expressions } from "../model/complete";
import { describe } from "../model/describe";
import { IconButton, Section } from "../ui/controls";
import { setBreakpoint } from "./commands";
import { Entry } from "./Entry";
import { type Graphs, sceneOf } from "./scene";
import { useDebug } from "./store";
import type { Breakpoint, Snapshot } from "./types";

export function titleOf({ version, node }: Breakpoint, graphs: Graphs) {
  const part = sceneOf({ version }, graphs)?.parts.get(String(node));
  return part ? describe(part.node).title : `node ${node}`;
}

function Row({ breakpoint, graphs, watching }: { breakpoint: Breakpoint; graphs: Graphs; watching: boolean }) {
  const { tree, version, node, scope, condition } = breakpoint;
  const vocabulary = useApp((app) => app.workspace.vocabulary);
  const title = titleOf(breakpoint, graphs);
  const variables = graphs[version]?.variables?.map((variable) => ({ ...variable, values: [] })) ?? [];
  const problem = breakpoint.problem ?? (scope === "watched" && !watching && "No living agent is watched.");
  return (
    <fieldset className="breakpoint-row" aria-label={title}>
      <div className="control">
        <button
          type="button"
          className="wrap"
          onClick={() => useDebug.setState({ chosenTree: tree, selection: { version, id: String(node) } })}
        >
          {title} <span className="muted">in {tree}</span>
        </button>
        <IconButton icon={X} label="Remove" onClick={() => setBreakpoint(breakpoint, false).catch(complain)} />
      </div>
      <span className="segments">
        {(["any", "watched"] as const).map((whom) => (
          <button
            type="button"
            key={whom}
            aria-pressed={whom === scope}
            onClick={() => setBreakpoint({ ...breakpoint, scope: whom }).catch(complain)}
          >
            {whom === "any" ? "Any agent" : "The watched agent"}
          </button>
        ))}
      </span>
      <Entry
        label="Only if"
        placeholder="Only if, such as Health.HP < 10"
        value={condition}
        complete={vocabulary && expressions({ ...vocabulary, variables })}
        onEnter={(text) => setBreakpoint({ ...breakpoint, condition: text })}
      />
      {problem && (
        <p className="complaint" data-state="warning">
          {problem}
        </p>
      )}
    </fieldset>
  );
}

export function Breakpoints({ snapshot: { breakpoints, watched }, graphs }: { snapshot: Snapshot; graphs: Graphs }) {
  if (breakpoints.length === 0) return null;
  return (
    <Section title="Breakpoints">
      {breakpoints.map((breakpoint) => (
        <Row
          key={`${breakpoint.version} ${breakpoint.node}`}
          breakpoint={breakpoint}
          graphs={graphs}
          watching={!!watched && !watched.gone}
        />
      ))}
    </Section>
  );
}
