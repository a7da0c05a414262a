import { Plus } from "lucide-react";
import { useState } from "react";
import { useApp } from "../app";
import { templateType } from "../graph/dragging";
import { KindIcon } from "../graph/KindIcon";
import type { Template } from "../model/create";
import { familyOf, kindName } from "../model/describe";
import { isMachine } from "../model/fields";
import type { Doc, Workspace } from "../types";
import { add, wrap } from "./edits";
import { useHomes } from "./refactor";

interface Entry extends Template {
  group: string;
  title: string;
  help: string;
}

const groups = ["Composites", "Your game", "Decorators", "Leaves", "Subtrees"];

function entriesOf({ kinds, leaves }: Workspace, trees: Set<string>): Entry[] {
  const groupOf = (kind: string) =>
    familyOf(kind) === "composite" ? "Composites" : familyOf(kind) === "decorator" ? "Decorators" : "Leaves";
  return [
    ...leaves
      .filter((leaf) => kinds.some((kind) => kind.key === leaf.kind))
      .map(({ kind, name }) => ({ group: "Your game", kind, value: name, title: name, help: kind })),
    ...kinds.map(({ key, help }) => ({ group: groupOf(key), kind: key, title: kindName(key), help })),
    ...[...trees].map((name) => ({ group: "Subtrees", kind: "subtree", value: name, title: name, help: "subtree" })),
  ];
}

export function Palette({ doc }: { doc: Doc }) {
  const workspace = useApp((app) => app.workspace);
  const [filter, setFilter] = useState("");
  const others = useHomes().filter((home) => home.doc !== doc && !home.imported && !isMachine(home.doc));

  const wanted = filter.trim().toLowerCase().replaceAll("_", " ");
  const entries = entriesOf(workspace, new Set(others.map(({ name }) => name))).filter(({ title }) =>
    title.toLowerCase().includes(wanted),
  );
  const titled = (test: (title: string) => boolean) => entries.find(({ title }) => test(title.toLowerCase()));
  const best = wanted ? (titled((t) => t === wanted) ?? titled((t) => t.startsWith(wanted)) ?? entries[0]) : undefined;
  const use = (entry: Entry, around: boolean) => (around ? wrap(entry) : add(entry));

  return (
    <div className="palette">
      <label className="search boxed">
        <Plus />
        <input
          aria-label="Add a node"
          placeholder="Add a node"
          value={filter}
          onChange={(event) => setFilter(event.target.value)}
          onKeyDown={(event) => {
            if (event.key !== "Enter" || !best) return;
            event.stopPropagation();
            use(best, event.shiftKey);
            setFilter("");
            event.currentTarget.blur();
          }}
        />
        <kbd>A</kbd>
      </label>
      <div className="scroll">
        {groups
          .filter((group) => entries.some((entry) => entry.group === group))
          .map((group) => (
            <details key={group} className="section" open>
              <summary>
                <h2>{group}</h2>
              </summary>
              <div className="rows">
                {entries
                  .filter((entry) => entry.group === group)
                  .map((entry) => (
                    <button
                      type="button"
                      key={`${entry.kind} ${entry.title}`}
                      className="row"
                      title={entry.help}
                      aria-current={entry === best}
                      draggable
                      onDragStart={(event) => event.dataTransfer.setData(templateType, JSON.stringify(entry))}
                      onClick={(event) => {
                        use(entry, event.shiftKey);
                        if (event.detail > 0) event.currentTarget.blur();
                      }}
                    >
                      <KindIcon kind={entry.kind} />
                      <span className="grow">{entry.title}</span>
                    </button>
                  ))}
              </div>
            </details>
          ))}
      </div>
    </div>
  );
}
