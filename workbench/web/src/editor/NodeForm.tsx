import { ArrowDown, ArrowUp, Copy, ExternalLink, Network, Power, Trash2, Ungroup } from "lucide-react";
import { useState } from "react";
import { kindOf, useApp } from "../app";
import { KindIcon } from "../graph/KindIcon";
import { expressions, names, referencesIn, valuesOf } from "../model/complete";
import { withKind } from "../model/create";
import { kindName } from "../model/describe";
import { fieldOf, put, putOptional, spell, textOf } from "../model/fields";
import { calleeOf, declarationsOf, type Home, isSame, referenceTo, usesInNode } from "../model/names";
import { capacityOf, isDisabled, onlyChild, takesMany } from "../model/tree";
import { declaredIn, types } from "../model/variables";
import type { Field, Param, Problem, Setting, TreeNode } from "../types";
import { Button, IconButton, Section } from "../ui/controls";
import { useKeys } from "../ui/keys";
import * as edits from "./edits";
import { UsesChip } from "./Find";
import { Choice, Complaints, Labelled, NamePrompt, Pairs, TextInput, useFreshFocus } from "./inputs";
import { callable, completerOf, useScope } from "./offers";
import { extractSubtree, useHomes } from "./refactor";

interface Props {
  home: Home;
  node: TreeNode;
  parent?: TreeNode;
  problems: Problem[];
}

const labelSetting: Setting = { key: "name", type: "name", help: "" };

function Head({ node, parent }: Pick<Props, "node" | "parent">) {
  const kinds = useApp((app) => app.workspace.kinds);
  const kind = kindOf(node.kind);
  const siblings = parent && takesMany(parent) ? parent.children : [node];
  const [naming, setNaming] = useState(false);
  useKeys({ m: () => setNaming(true) });
  return (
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
        <IconButton icon={Network} label="Move into a subtree" onClick={() => setNaming(true)} />
        <IconButton
          icon={Power}
          label={isDisabled(node) ? "Switch on" : "Switch off"}
          pressed={isDisabled(node)}
          disabled={node.opaque !== undefined}
          onClick={edits.toggleDisabled}
        />
        <span className="grow" />
        <IconButton icon={Trash2} label="Delete" onClick={edits.remove} />
      </div>
      {naming && <NamePrompt label="Name of the subtree" onName={extractSubtree} onClose={() => setNaming(false)} />}
    </header>
  );
}

/** Leads to the other uses of the node's names, and declares the variables that are missing. */
function Names({ home, node }: Pick<Props, "home" | "node">) {
  const { doc } = home;
  const all = usesInNode(node, home, useHomes()).map((use) => use.name);
  const used = all.filter((name, i) => all.findIndex((other) => isSame(other, name)) === i);
  const variables = declarationsOf(doc, "vars");
  const missing = used.filter(
    ({ owner, text }) => owner === doc.id && !fieldOf([...variables, ...declarationsOf(doc, "params")], text),
  );
  const declareAs = (name: string, type: string) =>
    edits.setDocFields(put(doc.fields, "vars", put(variables, name, put([], "type", type))));
  if (used.length === 0) return null;
  return (
    <Section title="Find uses or rename">
      <div className="chips">
        {used.map((name) => (
          <UsesChip key={`${name.sort} ${name.owner} ${name.text}`} name={name} />
        ))}
      </div>
      {missing.map(({ text }) => (
        <div className="control" key={text}>
          <span className="grow">Declare {referenceTo(text)} as</span>
          <Choice label={`Declare ${text}`} value="" suggestions={types} onChange={(type) => declareAs(text, type)} />
        </div>
      ))}
    </Section>
  );
}

export function NodeForm({ home, node, parent, problems }: Props) {
  const homes = useHomes();
  const scope = useScope(home.doc);
  const form = useFreshFocus(node.id);
  const kind = kindOf(node.kind);
  const setFields = (key: string, fields: Field[]) => edits.changeNode({ ...node, fields }, `${node.id} ${key}`);

  const input = (setting: Setting) => {
    const { key, type } = setting;
    const label = key === "name" ? "Label" : kindName(key);
    const field = fieldOf(node.fields, key);
    const text = field ? field.text || spell(field) : "";
    const set = (next: string) => setFields(key, (key === node.kind ? put : putOptional)(node.fields, key, next));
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
            complete={setting === labelSetting ? undefined : completerOf(setting, parent, scope, homes)}
            onChange={set}
          />
        )}
      </Labelled>
    );
  };

  const childSetting = parent && kindOf(parent.kind)?.childSetting;
  const settings = [kind?.value, ...(kind?.settings ?? []), childSetting, labelSetting].filter((s) => s !== undefined);
  const ownKeys = [...settings.map(({ key }) => key), "disabled", ...(kind?.with ? ["with", "bind"] : [])];
  const isStray = ({ key }: Field) => !ownKeys.includes(key);
  const strays = node.fields.filter(isStray);

  const callee = calleeOf(node, home.path, homes);
  const leaf = callable(node.kind).find(({ name }) => name === textOf(node.fields, node.kind));
  const params: Param[] = callee ? declaredIn(callee.doc, "params") : (leaf?.params ?? []);
  const mapping = (key: string) => ({
    fields: fieldOf(node.fields, key)?.fields ?? [],
    onChange: (fields: Field[]) => setFields(key, (key === node.kind ? put : putOptional)(node.fields, key, fields)),
  });
  const expression = (of?: Param) => expressions(scope, valuesOf(of, scope));

  return (
    <>
      <Head node={node} parent={parent} />
      {!node.opaque && (
        <div className="section fields" ref={node.kind === "set" ? undefined : form}>
          {settings.filter(({ type }) => type !== "assign").map(input)}
          {callee && <Button icon={ExternalLink} label="Open the subtree" onClick={() => edits.openSubtree(node)} />}
        </div>
      )}
      {node.kind === "set" && (
        <div ref={form}>
          <Pairs
            title="Assignments"
            noun="an assignment"
            {...mapping("set")}
            known={scope.variables}
            complete={expression}
          />
        </div>
      )}
      {kind?.with && (
        <>
          <Pairs
            title="Parameters"
            noun="a parameter"
            {...mapping("with")}
            known={params}
            elsewhere={mapping("bind").fields}
            complete={(param) => names([...valuesOf(param, scope), ...referencesIn(scope)])}
          />
          <Pairs
            title="Bound to expressions"
            noun="a bound parameter"
            {...mapping("bind")}
            known={params.filter((param) => !param.out)}
            elsewhere={mapping("with").fields}
            complete={expression}
          />
        </>
      )}
      {strays.length > 0 && (
        <Pairs
          title="Other keys"
          noun="a key"
          fields={strays}
          onChange={(fields) => setFields("", [...node.fields.filter((f) => !isStray(f)), ...fields])}
        />
      )}
      <Names home={home} node={node} />
      <Complaints problems={problems} />
    </>
  );
}
