import { ListTree, Plus, X } from "lucide-react";
import { KindIcon } from "../graph/KindIcon";
import { fieldOf, freeKey, put, putOptional, textOf } from "../model/fields";
import type { Doc, Field } from "../types";
import { Button, IconButton } from "../ui/controls";
import { setDocFields } from "./edits";
import { eachField, TextInput } from "./inputs";

/** A state's keys, and what each starts as. */
const keys = { to: "[]", lock: "1s", duration: "1s", next: "", final: "true", enter: "", update: "", exit: "" };

const statesIn = (fields: Field[] | undefined) => fieldOf(fields, "states")?.fields ?? [];

const withNewState = (fields: Field[]) =>
  put(fields, "states", put(statesIn(fields), freeKey(statesIn(fields), "state"), []));

function States({ owner, onChange }: { owner: Field[]; onChange: (owner: Field[]) => void }) {
  const states = statesIn(owner);
  const initial = textOf(owner, "initial") || states[0]?.key;
  const change = (next: Field[]) => onChange(putOptional(owner, "states", next));
  return (
    <div className="states">
      {eachField(states, change, (state, replace, index) => {
        const fields = state.fields ?? [];
        const setFields = (next: Field[]) => replace({ ...state, text: "", fields: next });
        const nested = statesIn(fields).length > 0;
        return (
          <article className={nested ? "state nested" : "state"} key={index}>
            <header>
              <KindIcon kind="in_state" />
              <TextInput label="Name of a state" value={state.key} onChange={(key) => replace({ ...state, key })} />
              {state.key === initial && <span className="chip">initial</span>}
              <IconButton
                icon={ListTree}
                label={`Nest a state in ${state.key}`}
                onClick={() => setFields(withNewState(fields))}
              />
              <IconButton icon={X} label={`Remove ${state.key}`} onClick={() => replace()} />
            </header>
            <div className="keys">
              {eachField(
                fields,
                setFields,
                (field, replaceField, key) =>
                  field.key !== "states" && (
                    <div key={key}>
                      <span className="muted">{field.key}</span>
                      <TextInput
                        label={`${field.key} of ${state.key}`}
                        value={field.text}
                        onChange={(text) => replaceField({ ...field, text })}
                      />
                      <IconButton
                        icon={X}
                        label={`Remove ${field.key} of ${state.key}`}
                        onClick={() => replaceField()}
                      />
                    </div>
                  ),
              )}
            </div>
            <div className="chips">
              {Object.entries(nested ? { ...keys, initial: "" } : keys)
                .filter(([key]) => !fieldOf(fields, key))
                .map(([key, text]) => (
                  <button
                    type="button"
                    className="chip muted"
                    key={key}
                    onClick={() => setFields(put(fields, key, text))}
                  >
                    + {key}
                  </button>
                ))}
            </div>
            {nested && <States owner={fields} onChange={setFields} />}
          </article>
        );
      })}
    </div>
  );
}

export function Machine({ doc }: { doc: Doc }) {
  const change = (fields: Field[]) => {
    const typing = document.activeElement instanceof HTMLInputElement;
    setDocFields(fields, typing ? `${doc.id} ${document.activeElement?.ariaLabel}` : undefined);
  };
  return (
    <div className="machine scroll">
      <States owner={doc.fields} onChange={change} />
      <Button icon={Plus} label="Add a state" onClick={() => setDocFields(withNewState(doc.fields))} />
    </div>
  );
}
