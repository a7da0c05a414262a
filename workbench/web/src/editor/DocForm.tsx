import { Plus, Trash2, X } from "lucide-react";
import { KindIcon } from "../graph/KindIcon";
import { counted } from "../model/describe";
import { fieldOf, freeKey, isMachine, put, putOptional, stemOf, textOf } from "../model/fields";
import { flatten } from "../model/tree";
import type { Doc, Field, Problem } from "../types";
import { IconButton, Section } from "../ui/controls";
import { removeDocument, setDocFields } from "./edits";
import type { OpenFile } from "./files";
import { Choice, Complaints, eachField, Labelled, TextInput } from "./inputs";
import { declare, defaultOf, typeOf, types } from "./variables";

const lists = {
  vars: { title: "Variables", noun: "variable", flag: "scope", on: "shared", word: "shared" },
  params: { title: "Parameters", noun: "parameter", flag: "out", on: "true", word: "out" },
};

function Declarations({ doc, list }: { doc: Doc; list: keyof typeof lists }) {
  const { title, noun, flag, on, word } = lists[list];
  const fields = fieldOf(doc.fields, list)?.fields ?? [];
  const change = (next: Field[]) =>
    setDocFields(putOptional(doc.fields, list, next), next.length === fields.length ? `${doc.id} ${list}` : undefined);
  const append = () => change(put(fields, freeKey(fields, "value"), put([], "type", "float")));
  return (
    <Section title={title} action={<IconButton icon={Plus} label={`Add a ${noun}`} onClick={append} />}>
      {eachField(fields, change, (variable, replace, key) => (
        <div className="declaration" key={key}>
          <TextInput
            label={`Name of a ${noun}`}
            value={variable.key}
            onChange={(name) => replace({ ...variable, key: name })}
          />
          <Choice
            label={`Type of ${variable.key}`}
            value={typeOf(variable)}
            suggestions={types}
            onChange={(type) => replace(declare(variable, "type", type))}
          />
          <IconButton icon={X} label={`Remove ${variable.key}`} onClick={() => replace()} />
          <TextInput
            label={`Default of ${variable.key}`}
            placeholder="default"
            value={defaultOf(variable)}
            onChange={(text) => replace(declare(variable, "default", text))}
          />
          <label className="tick">
            <input
              type="checkbox"
              checked={textOf(variable.fields, flag) === on}
              onChange={(event) => replace(declare(variable, flag, event.target.checked ? on : ""))}
            />
            {word}
          </label>
        </div>
      ))}
    </Section>
  );
}

const treeKeys = [
  { key: "name", label: "Name", help: "The tree's identity in the game and in saves." },
  { key: "include", label: "Include", help: "Files with subtrees, as in [common.bt.yaml]." },
];
const machineKeys = [
  { key: "machine", label: "Name", help: "The machine's identity in the game and in saves." },
  { key: "initial", label: "Initial state", help: "By default the first." },
  { key: "any", label: "From any state", help: "States that can always be requested, as in [dead]." },
];

export function DocForm({ file, doc, problems }: { file: OpenFile; doc: Doc; problems: Problem[] }) {
  const machine = isMachine(doc);
  const size = machine
    ? counted(fieldOf(doc.fields, "states")?.fields?.length ?? 0, "state")
    : counted(doc.root ? flatten(doc.root).length : 0, "node");
  return (
    <>
      <header className="form-head">
        <KindIcon kind={machine ? "in_state" : "subtree"} />
        <h2>
          <span className="grow">{machine ? "State machine" : "Tree"}</span>
          {file.draft.documents.length > 1 && (
            <IconButton icon={Trash2} label="Delete this document" onClick={removeDocument} />
          )}
        </h2>
        <p className="help">{size}</p>
      </header>
      <div className="section fields">
        {(machine ? machineKeys : treeKeys).map(({ key, label, help }) => (
          <Labelled key={key} label={label} help={help}>
            <TextInput
              label={label}
              value={textOf(doc.fields, key)}
              placeholder={key === "name" ? stemOf(file.path) : undefined}
              onChange={(text) =>
                setDocFields((key === "machine" ? put : putOptional)(doc.fields, key, text), `${doc.id} ${key}`)
              }
            />
          </Labelled>
        ))}
      </div>
      {!machine && <Declarations doc={doc} list="vars" />}
      {!machine && <Declarations doc={doc} list="params" />}
      <Complaints problems={problems} />
    </>
  );
}
