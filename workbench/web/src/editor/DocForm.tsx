import { Plus, Trash2, X } from "lucide-react";
import { useRef } from "react";
import { KindIcon } from "../graph/KindIcon";
import { counted } from "../model/describe";
import { fieldOf, freeKey, isMachine, listOf, put, putOptional, textOf } from "../model/fields";
import { statesIn, statesUnder } from "../model/machine";
import { declarationsOf, type Home, variableOf } from "../model/names";
import { flatten } from "../model/tree";
import { declare, defaultOf, typeOf, types } from "../model/variables";
import type { Doc, Field, Problem } from "../types";
import { IconButton, Section } from "../ui/controls";
import { removeDocument, setDocFields } from "./edits";
import { UsesButton } from "./Find";
import { addRow, Choice, Complaints, eachField, Labelled, NameInput, TextInput, Tick } from "./inputs";
import { StateChips } from "./Machine";
import { rename, useHomes } from "./refactor";
import { Constants, TemplateField } from "./Template";

const lists = {
  vars: { title: "Variables", noun: "variable", flag: "scope", on: "shared", word: "shared" },
  params: { title: "Parameters", noun: "parameter", flag: "out", on: "true", word: "out" },
};

function Declarations({ doc, list }: { doc: Doc; list: keyof typeof lists }) {
  const { title, noun, flag, on, word } = lists[list];
  const fields = declarationsOf(doc, list);
  const all = [...declarationsOf(doc, "params"), ...declarationsOf(doc, "vars")];
  const change = (next: Field[]) =>
    setDocFields(putOptional(doc.fields, list, next), next.length === fields.length ? `${doc.id} ${list}` : undefined);
  const section = useRef<HTMLElement>(null);
  const append = () => addRow(section, () => change(put(fields, freeKey(all, "value"), put([], "type", "float"))));
  // A template brings its own.
  if (fieldOf(doc.fields, "like") && fields.length === 0) return null;
  return (
    <Section ref={section} title={title} action={<IconButton icon={Plus} label={`Add a ${noun}`} onClick={append} />}>
      {eachField(fields, change, (variable, replace, index) => {
        const { key } = variable;
        const isTwin = all.some((other) => other !== variable && other.key === key);
        return (
          <div className="declaration" key={index}>
            <NameInput
              label={`Name of the ${noun} ${key}`}
              value={key}
              onRename={(text) => (isTwin ? replace({ ...variable, key: text }) : rename(variableOf(doc, key), text))}
            />
            <Choice
              label={`Type of ${key}`}
              value={typeOf(variable)}
              suggestions={types}
              onChange={(type) => replace(declare(variable, "type", type))}
            />
            <IconButton icon={X} label={`Remove ${key}`} onClick={() => replace()} />
            <TextInput
              label={`Default of ${key}`}
              placeholder="default"
              value={defaultOf(variable)}
              onChange={(text) => replace(declare(variable, "default", text))}
            />
            <Tick
              label={word}
              on={textOf(variable.fields, flag) === on}
              onChange={(checked) => replace(declare(variable, flag, checked ? on : ""))}
            />
            <UsesButton name={variableOf(doc, key)} />
            {(typeOf(variable) === "symbol" || fieldOf(variable.fields, "values")) && (
              <TextInput
                label={`Values of ${key}`}
                placeholder="[all, its, values]"
                value={textOf(variable.fields, "values")}
                onChange={(text) => replace(declare(variable, "values", text))}
              />
            )}
          </div>
        );
      })}
    </Section>
  );
}

function settingOf(doc: Doc, key: string, label: string, store = putOptional) {
  const onChange = (text: string) => setDocFields(store(doc.fields, key, text), `${doc.id} ${key}`);
  return { label, value: textOf(doc.fields, key), onChange };
}

function TreeSettings({ home }: { home: Home }) {
  const { doc, name } = home;
  // Of two trees with one name, only this one is meant, and the callers are not.
  const isTwin = useHomes().some((other) => other.name === name && other.doc !== doc && !isMachine(other.doc));
  const onRename = (text: string) =>
    isTwin ? setDocFields(put(doc.fields, "name", text)) : rename({ sort: "tree", text: name }, text);
  return (
    <>
      <div className="section fields">
        <Labelled label="Name" help="The tree's identity in the game and in saves.">
          <NameInput label="Name" value={name} onRename={onRename} />
        </Labelled>
        <Labelled label="Include" help="Files with subtrees, as in [common.bt.yaml].">
          <TextInput {...settingOf(doc, "include", "Include")} />
        </Labelled>
        <TemplateField home={home} />
      </div>
      <Constants home={home} />
      <Declarations doc={doc} list="vars" />
      <Declarations doc={doc} list="params" />
    </>
  );
}

function MachineSettings({ doc }: { doc: Doc }) {
  const setAny = (names: string[]) =>
    setDocFields(put(doc.fields, "any", names.length > 0 ? listOf(names) : undefined));
  return (
    <div className="section fields">
      <Labelled label="Name" help="The machine's identity in the game and in saves.">
        <TextInput {...settingOf(doc, "machine", "Name", put)} />
      </Labelled>
      <Labelled label="Initial state" help="By default the first.">
        <Choice
          {...settingOf(doc, "initial", "Initial state")}
          suggestions={["", ...statesIn(doc.fields).map(({ key }) => key)]}
        />
      </Labelled>
      <Labelled label="From any state" help="States that can always be requested.">
        <StateChips label="From any state to" doc={doc} text={textOf(doc.fields, "any")} onChange={setAny} />
      </Labelled>
    </div>
  );
}

export function DocForm({ home, alone, problems }: { home: Home; alone: boolean; problems: Problem[] }) {
  const { doc } = home;
  const machine = isMachine(doc);
  const like = textOf(doc.fields, "like");
  const size = machine
    ? counted(statesUnder(doc.fields).length, "state")
    : counted(doc.root ? flatten(doc.root).length : 0, "node");
  return (
    <>
      <header className="form-head">
        <KindIcon kind={machine ? "in_state" : "subtree"} />
        <h2>
          <span className="grow">{machine ? "State machine" : "Tree"}</span>
          {!machine && <UsesButton name={{ sort: "tree", text: home.name }} />}
          {!alone && <IconButton icon={Trash2} label="Delete this document" onClick={removeDocument} />}
        </h2>
        <p className="help">{like && !doc.root ? `The nodes of ${like}` : size}</p>
      </header>
      {machine ? <MachineSettings doc={doc} /> : <TreeSettings home={home} />}
      <Complaints problems={problems} />
    </>
  );
}
