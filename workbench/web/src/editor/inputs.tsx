import { Plus, X } from "lucide-react";
import { type ReactNode, useId } from "react";
import { freeKey, spell } from "../model/fields";
import type { Field, Problem } from "../types";
import { IconButton, Section } from "../ui/controls";
import { StateIcon } from "../ui/StateIcon";

interface TextProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
  placeholder?: string;
  suggestions?: string[];
}

export function TextInput({ label, value, onChange, placeholder, suggestions = [] }: TextProps) {
  const list = useId();
  return (
    <>
      <input
        className="code"
        aria-label={label}
        value={value}
        placeholder={placeholder}
        list={suggestions.length > 0 ? list : undefined}
        spellCheck={false}
        autoComplete="off"
        onChange={(event) => onChange(event.target.value)}
      />
      <datalist id={list}>
        {[...new Set(suggestions)].map((word) => (
          <option key={word} value={word} />
        ))}
      </datalist>
    </>
  );
}

export function Choice({ label, value, onChange, suggestions = [] }: TextProps) {
  return (
    <select aria-label={label} value={value} onChange={(event) => onChange(event.target.value)}>
      {[...new Set([...suggestions, value])].map((word) => (
        <option key={word}>{word}</option>
      ))}
    </select>
  );
}

export function Labelled({ label, help, children }: { label: string; help?: string; children: ReactNode }) {
  return (
    <div className="labelled">
      <span className="label">{label}</span>
      {children}
      {help && <p className="help">{help}</p>}
    </div>
  );
}

export function Complaints({ problems }: { problems: Problem[] }) {
  return problems.map(({ severity, message, position }) => (
    <p key={position + message} className="complaint" data-state={severity}>
      <StateIcon state={severity} />
      <span>{message}</span>
    </p>
  ));
}

/** Calls render for each field, with a function that replaces it or, given nothing, removes it. */
export function eachField(
  fields: Field[],
  onChange: (fields: Field[]) => void,
  render: (field: Field, replace: (next?: Field) => void, key: number) => ReactNode,
) {
  return fields.map((field, i) =>
    render(field, (next) => onChange(next ? fields.with(i, next) : fields.toSpliced(i, 1)), i),
  );
}

interface PairsProps {
  title: string;
  noun: string;
  fields: Field[];
  onChange: (fields: Field[]) => void;
  /** Keys that are expected, with their types. Those not given yet are offered. */
  known?: { name: string; type: string }[];
  suggestions?: string[];
}

/** Edits a mapping, such as a leaf's parameters. */
export function Pairs({ title, noun, fields, onChange, known = [], suggestions }: PairsProps) {
  const fold = (name: string) => name.toLowerCase().replace(/[_-]/g, "");
  const missing = known.filter(({ name }) => !fields.some((field) => fold(field.key) === fold(name)));
  const append = (key: string) => onChange([...fields, { key, text: "" }]);
  return (
    <Section
      title={title}
      action={<IconButton icon={Plus} label={`Add ${noun}`} onClick={() => append(freeKey(fields, "key"))} />}
    >
      {eachField(fields, onChange, (field, replace, key) => (
        <div className="pair" key={key}>
          <TextInput
            label={`Name of ${noun}`}
            value={field.key}
            suggestions={missing.map((m) => m.name)}
            onChange={(name) => replace({ ...field, key: name })}
          />
          <TextInput
            label={`Value of ${field.key}`}
            value={field.text || spell(field)}
            placeholder={known.find(({ name }) => fold(name) === fold(field.key))?.type}
            suggestions={suggestions}
            onChange={(text) => replace({ ...field, text, fields: undefined })}
          />
          <IconButton icon={X} label={`Remove ${field.key}`} onClick={() => replace()} />
        </div>
      ))}
      {missing.length > 0 && (
        <div className="chips">
          {missing.map(({ name, type }) => (
            <button type="button" className="chip" key={name} onClick={() => append(name)}>
              + {name} <span className="muted">{type}</span>
            </button>
          ))}
        </div>
      )}
    </Section>
  );
}
