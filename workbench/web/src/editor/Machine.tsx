import { ListTree, Plus, Trash2 } from "lucide-react";
import { useMemo } from "react";
import type { Marks } from "../graph/Card";
import { KindIcon } from "../graph/KindIcon";
import { MachineDiagram } from "../graph/MachineDiagram";
import { names } from "../model/complete";
import { kindName } from "../model/describe";
import { fieldOf, itemsOf, listOf, put, putOptional, textOf } from "../model/fields";
import { type MachineShape, replaceState, shapeOfMachine, statesIn, statesUnder } from "../model/machine";
import type { Doc, Field, Problem } from "../types";
import { Button, IconButton } from "../ui/controls";
import { useKeys } from "../ui/keys";
import { addState, setDocFields } from "./edits";
import { UsesButton } from "./Find";
import { select, useEditor } from "./files";
import { Choice, Complaints, Labelled, NameInput, Pairs, TextInput, Tick, useFreshFocus } from "./inputs";
import { leafOptions } from "./offers";
import { rename } from "./refactor";

export function MachineCanvas({ doc, marks }: { doc: Doc; marks: Marks }) {
  const selected = useEditor((state) => state.selected);
  // Placing the states takes time, and most edits do not change their shape.
  const shape = JSON.stringify(shapeOfMachine(doc));
  const machine = useMemo(() => JSON.parse(shape) as MachineShape, [shape]);
  useKeys({ a: addState, escape: select });
  return (
    <MachineDiagram machine={machine} marks={marks} selected={selected} onSelect={select}>
      <Button icon={Plus} label="Add a state" onClick={addState} />
    </MachineDiagram>
  );
}

const namesIn = (doc: Doc) => statesUnder(doc.fields).map(({ state }) => state.key);

/** Edits a list of a machine's states. */
export function StateChips(props: { label: string; doc: Doc; text: string; onChange: (names: string[]) => void }) {
  const chosen = itemsOf(props.text);
  const toggle = (name: string) =>
    props.onChange(chosen.includes(name) ? chosen.filter((other) => other !== name) : [...chosen, name]);
  return (
    <div className="chips">
      {[...new Set([...namesIn(props.doc), ...chosen])].map((name) => (
        <button
          type="button"
          className="chip"
          key={name}
          aria-label={`${props.label} ${name}`}
          aria-pressed={chosen.includes(name)}
          onClick={() => toggle(name)}
        >
          {name}
        </button>
      ))}
    </div>
  );
}

const hooks = ["enter", "update", "exit"];
const ownKeys = [...hooks, "to", "lock", "duration", "next", "final", "initial", "states"];

export function StateForm({ doc, state, problems }: { doc: Doc; state: Field; problems: Problem[] }) {
  const head = useFreshFocus(state.key);
  const fields = state.fields ?? [];
  const name = { sort: "state", text: state.key, owner: doc.id } as const;
  const replace = (next?: Field, key?: string) =>
    setDocFields(replaceState(doc.fields, state, next), key && `${state.key} ${key}`);
  const setFields = (next: Field[], key?: string) => replace({ ...state, text: "", fields: next }, key);
  const setting = (key: string) => ({
    label: kindName(key),
    value: textOf(fields, key),
    onChange: (text: string) => setFields(putOptional(fields, key, text), key),
  });
  const isTwin = namesIn(doc).filter((other) => other === state.key).length > 1;
  const onRename = (key: string) => {
    if (!isTwin) return rename(name, key);
    replace({ ...state, key });
    select(key);
  };
  const inner = statesIn(fields).map(({ key }) => key);
  const isStray = ({ key }: Field) => !ownKeys.includes(key);
  useKeys({ delete: replace, backspace: replace });
  return (
    <>
      <header className="form-head" ref={head}>
        <KindIcon kind="in_state" />
        <NameInput label="Name of the state" value={state.key} onRename={onRename} />
        <div className="actions">
          <IconButton icon={ListTree} label="Add a state inside" onClick={() => addState(state)} />
          <UsesButton name={name} />
          <span className="grow" />
          <IconButton icon={Trash2} label="Delete" onClick={replace} />
        </div>
      </header>
      <div className="section fields">
        <Labelled label="A request may lead to">
          <Tick
            label="any state"
            on={!fieldOf(fields, "to")}
            onChange={(on) => setFields(put(fields, "to", on ? undefined : "[]"))}
          />
          {fieldOf(fields, "to") && (
            <StateChips
              label="To"
              doc={doc}
              text={textOf(fields, "to")}
              onChange={(to) => setFields(put(fields, "to", listOf(to)))}
            />
          )}
          <Tick
            label="final: it refuses every request"
            on={textOf(fields, "final") === "true"}
            onChange={(on) => setFields(put(fields, "final", on ? "true" : undefined))}
          />
        </Labelled>
        <Labelled label="Lock" help="How long after entry only a forced request may leave.">
          <TextInput {...setting("lock")} />
        </Labelled>
        <Labelled label="Duration, and the next state">
          <div className="halves">
            <TextInput {...setting("duration")} placeholder="forever" />
            <Choice {...setting("next")} suggestions={["", ...namesIn(doc)]} />
          </div>
        </Labelled>
        {(inner.length > 0 || fieldOf(fields, "initial")) && (
          <Labelled label="Initial" help="The inner state that is entered first. By default the first.">
            <Choice {...setting("initial")} suggestions={["", ...inner]} />
          </Labelled>
        )}
        {hooks.map((key) => (
          <Labelled key={key} label={`${kindName(key)} hook`}>
            <TextInput {...setting(key)} complete={names(leafOptions("hook"))} />
          </Labelled>
        ))}
      </div>
      {fields.some(isStray) && (
        <Pairs
          title="Other keys"
          noun="a key"
          fields={fields.filter(isStray)}
          onChange={(strays) => setFields([...fields.filter((field) => !isStray(field)), ...strays], "other")}
        />
      )}
      <Complaints problems={problems} />
    </>
  );
}
