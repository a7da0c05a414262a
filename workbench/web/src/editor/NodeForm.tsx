import { ArrowDown, ArrowUp, Copy, ExternalLink, Trash2, Ungroup } from "lucide-react";
import { kindOf, useApp } from "../app";
import { KindIcon } from "../graph/KindIcon";
import { withKind } from "../model/create";
import { kindName } from "../model/describe";
import { fieldOf, put, putOptional, spell, textOf } from "../model/fields";
import { capacityOf, onlyChild, takesMany } from "../model/tree";
import type { Doc, Field, Problem, Setting, TreeNode } from "../types";
import { Button, IconButton } from "../ui/controls";
import * as edits from "./edits";
import { Choice, Complaints, Labelled, Pairs, TextInput } from "./inputs";
import { paramsOf, variablesOf } from "./variables";

interface Props {
  doc: Doc;
  node: TreeNode;
  parent?: TreeNode;
  problems: Problem[];
}

const labelSetting: Setting = { key: "name", type: "name", help: "" };

export function NodeForm({ doc, node, parent, problems }: Props) {
  const { kinds, leaves, files } = useApp((app) => app.workspace);
  const kind = kindOf(node.kind);
  const value = textOf(node.fields, node.kind);
  const variables = variablesOf(doc);
  const references = variables.map(({ name }) => `$${name}`);
  const setFields = (key: string, fields: Field[]) => edits.changeNode({ ...node, fields }, `${node.id} ${key}`);

  const callable = (as: string) =>
    leaves.filter((leaf) => leaf.kind === as || (as === "leaf" && kindOf(leaf.kind)?.shape === "leaf"));
  const suggestionsFor = (setting: Setting) => {
    if (setting.key === "subtree") return files.flatMap((file) => file.trees);
    if (setting.type === "name") return callable(setting.key).map((leaf) => leaf.name);
    const scorers = setting.type === "score" ? callable("scorer").map((leaf) => leaf.name) : [];
    return [...(setting.words ?? []), ...scorers, ...references];
  };

  const input = (setting: Setting) => {
    const { key, type } = setting;
    const label = key === "name" ? "Label" : kindName(key);
    const field = fieldOf(node.fields, key);
    const text = field ? field.text || spell(field) : "";
    const set = (next: string) =>
      setFields(key, key === node.kind ? put(node.fields, key, next) : putOptional(node.fields, key, next));
    const words = type === "bool" ? ["false", "true"] : type === "choice" ? setting.words : undefined;
    return (
      <Labelled key={key} label={label} help={setting.help}>
        {words ? (
          <Choice
            label={label}
            value={text || (setting.default ?? "")}
            suggestions={words}
            onChange={(next) => set(next === setting.default ? "" : next)}
          />
        ) : (
          <TextInput
            label={label}
            value={text}
            placeholder={setting.default}
            suggestions={suggestionsFor(setting)}
            onChange={set}
          />
        )}
      </Labelled>
    );
  };

  const settings = [
    kind?.value,
    ...(kind?.settings ?? []),
    parent && kindOf(parent.kind)?.childSetting,
    labelSetting,
  ].filter((setting) => setting !== undefined);
  const isStray = ({ key }: Field) => !settings.some((s) => s.key === key) && !(key === "with" && kind?.with);
  const strays = node.fields.filter(isStray);
  const siblings = parent && takesMany(parent) ? parent.children : [node];

  return (
    <>
      <header className="form-head">
        <KindIcon kind={node.kind} />
        <select
          aria-label="Kind"
          value={node.kind}
          disabled={node.opaque !== undefined}
          onChange={(event) => {
            const next = kindOf(event.target.value);
            if (next) edits.changeNode(withKind(node, next));
          }}
        >
          {!kind && <option value="">{node.opaque ?? "No kind"}</option>}
          {kinds
            .filter(({ shape }) => capacityOf(shape) >= node.children.length)
            .map(({ key }) => (
              <option key={key} value={key}>
                {kindName(key)}
              </option>
            ))}
        </select>
        <p className="help">{kind?.help}</p>
        <div className="actions">
          <IconButton icon={ArrowUp} label="Move up" disabled={siblings[0] === node} onClick={() => edits.shift(-1)} />
          <IconButton
            icon={ArrowDown}
            label="Move down"
            disabled={siblings.at(-1) === node}
            onClick={() => edits.shift(1)}
          />
          <IconButton icon={Copy} label="Duplicate" onClick={edits.duplicate} />
          <IconButton icon={Ungroup} label="Replace by its child" disabled={!onlyChild(node)} onClick={edits.unwrap} />
          <span className="grow" />
          <IconButton icon={Trash2} label="Delete" onClick={edits.remove} />
        </div>
      </header>
      {!node.opaque && (
        <div className="section fields">
          {settings.filter(({ type }) => type !== "assign").map(input)}
          {node.kind === "subtree" && (
            <Button icon={ExternalLink} label="Open the subtree" onClick={() => edits.openSubtree(node)} />
          )}
        </div>
      )}
      {node.kind === "set" && (
        <Pairs
          title="Assignments"
          noun="an assignment"
          fields={fieldOf(node.fields, "set")?.fields ?? []}
          known={variables}
          suggestions={references}
          onChange={(fields) => setFields("set", put(node.fields, "set", fields))}
        />
      )}
      {kind?.with && (
        <Pairs
          title="Parameters"
          noun="a parameter"
          fields={fieldOf(node.fields, "with")?.fields ?? []}
          known={
            node.kind === "subtree" ? paramsOf(value) : callable(node.kind).find((leaf) => leaf.name === value)?.params
          }
          suggestions={references}
          onChange={(fields) => setFields("with", putOptional(node.fields, "with", fields))}
        />
      )}
      {strays.length > 0 && (
        <Pairs
          title="Other keys"
          noun="a key"
          fields={strays}
          onChange={(fields) => setFields("", [...node.fields.filter((f) => !isStray(f)), ...fields])}
        />
      )}
      <Complaints problems={problems} />
    </>
  );
}
