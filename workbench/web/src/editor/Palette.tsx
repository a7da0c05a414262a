import { Plus } from "lucide-react";
import { memo, useMemo, useState } from "react";
import { useShallow } from "zustand/shallow";
import { useApp } from "../app";
import { templateType } from "../graph/dragging";
import { KindIcon } from "../graph/KindIcon";
import type { Template } from "../model/create";
import { familyOf, kindName } from "../model/describe";
import { isMachine } from "../model/fields";
import type { Workspace } from "../types";
import { add, wrap } from "./edits";
import { docIn, type EditorState, homesIn, useEditor } from "./files";

interface Entry extends Template {
  group: string;
  title: string;
  help: string;
}

const groups = ["Composites", "Your game", "Decorators", "Leaves", "Subtrees"];
const mostRows = 100;

const plain = (text: string) => text.trim().toLowerCase().replaceAll("_", " ");

function entriesOf({ kinds, leaves }: Workspace, trees: string[]): Entry[] {
  const groupOf = (kind: string) =>
    familyOf(kind) === "composite" ? "Composites" : familyOf(kind) === "decorator" ? "Decorators" : "Leaves";
  return [
    ...leaves
      .filter((leaf) => kinds.some((kind) => kind.key === leaf.kind))
      .map(({ kind, name }) => ({ group: "Your game", kind, value: name, title: name, help: kind })),
    ...kinds.map(({ key, help }) => ({ group: groupOf(key), kind: key, title: kindName(key), help })),
    ...trees.map((name) => ({ group: "Subtrees", kind: "subtree", value: name, title: name, help: "subtree" })),
  ];
}

const Group = memo(function Group({ title, entries, best }: { title: string; entries: Entry[]; best?: Entry }) {
  const own = entries.filter((entry) => entry.group === title);
  if (own.length === 0) return null;
  return (
    <details className="section" open>
      <summary>
        <h2>{title}</h2>
      </summary>
      <div className="rows">
        {own.slice(0, mostRows).map((entry) => (
          <button
            type="button"
            key={`${entry.kind} ${entry.title}`}
            className="row"
            title={entry.help}
            aria-current={entry === best}
            draggable
            onDragStart={(event) => event.dataTransfer.setData(templateType, JSON.stringify(entry))}
            onClick={(event) => {
              if (event.detail > 0) event.currentTarget.blur();
              (event.shiftKey ? wrap : add)(entry);
            }}
          >
            <KindIcon kind={entry.kind} />
            <span className="grow">{entry.title}</span>
          </button>
        ))}
      </div>
      {own.length > mostRows && <p className="help">Type to find the other {own.length - mostRows}.</p>}
    </details>
  );
});

function otherTrees(state: EditorState): string[] {
  const others = homesIn(state.files).filter(
    ({ doc, imported }) => doc !== docIn(state) && !imported && !isMachine(doc),
  );
  return [...new Set(others.map(({ name }) => name))];
}

export function Palette() {
  const workspace = useApp((app) => app.workspace);
  const trees = useEditor(useShallow(otherTrees));
  const [filter, setFilter] = useState("");
  const wanted = plain(filter);
  const entries = useMemo(
    () => entriesOf(workspace, trees).filter(({ title }) => plain(title).includes(wanted)),
    [workspace, trees, wanted],
  );
  const titled = (test: (title: string) => boolean) => entries.find(({ title }) => test(plain(title)));
  // `wait` is the node, even if the game has a leaf named `Wait`.
  const spelt = entries.find(({ kind, value }) => value === undefined && kind === filter.trim().replaceAll(" ", "_"));
  const best = wanted
    ? (spelt ?? titled((t) => t === wanted) ?? titled((t) => t.startsWith(wanted)) ?? entries[0])
    : undefined;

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
            event.preventDefault();
            event.stopPropagation();
            event.currentTarget.blur();
            (event.shiftKey ? wrap : add)(best);
            setFilter("");
          }}
        />
        <kbd>A</kbd>
      </label>
      <div className="scroll">
        {groups.map((title) => (
          <Group key={title} title={title} entries={entries} best={best} />
        ))}
      </div>
    </div>
  );
}
