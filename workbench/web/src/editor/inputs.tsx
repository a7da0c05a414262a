import { Plus, X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, type RefObject, useLayoutEffect, useRef, useState } from "react";
import { flushSync } from "react-dom";
import { type Completer, names } from "../model/complete";
import { foldKey, freeKey, spell } from "../model/fields";
import type { Field, Param, Problem } from "../types";
import { IconButton, Section } from "../ui/controls";
import { StateIcon } from "../ui/StateIcon";
import { CompletingInput } from "./CompletingInput";
import { useAttention } from "./edits";

interface TextProps {
  label: string;
  value: string;
  onChange: (value: string) => void;
  placeholder?: string;
}

const asCode = { className: "code", spellCheck: false, autoComplete: "off" };

/** Gives the keys back to the shortcuts. */
const leaveOnEnter = ({ key, currentTarget }: KeyboardEvent<HTMLElement>) => key === "Enter" && currentTarget.blur();

export const keepInSight = (element: HTMLElement | null) =>
  void element?.scrollIntoView({ block: "nearest", inline: "nearest" });

/** Returns a ref for a form, whose first field takes the focus if the form's subject was just added. */
export function useFreshFocus(subject: string) {
  const form = useRef<HTMLDivElement>(null);
  const isFresh = useAttention((state) => state.fresh === subject);
  useLayoutEffect(() => {
    if (!isFresh) return;
    const field =
      form.current?.querySelector<HTMLElement>("input, select, .chip") ?? form.current?.querySelector("button");
    field?.focus();
    if (field instanceof HTMLInputElement) field.select();
    useAttention.setState({ fresh: undefined });
  }, [isFresh]);
  return form;
}

/** Adds a row to a section, and gives one of the row's fields the focus. */
export function addRow(section: RefObject<HTMLElement | null>, add: () => void, column = 0) {
  flushSync(add);
  const row = [...(section.current?.querySelectorAll(".pair, .declaration") ?? [])].at(-1);
  selectAll(row?.querySelectorAll("input")[column] ?? null);
}

export function TextInput({ label, value, onChange, placeholder, complete }: TextProps & { complete?: Completer }) {
  const rows = value.split("\n").length;
  const [wasTall] = useState(rows > 1);
  const common = { ...asCode, "aria-label": label, value, placeholder };
  if (wasTall || rows > 1)
    return <textarea {...common} rows={rows} onChange={(event) => onChange(event.target.value)} />;
  if (complete) return <CompletingInput {...common} complete={complete} onChange={onChange} onKeyDown={leaveOnEnter} />;
  return <input {...common} onChange={(event) => onChange(event.target.value)} onKeyDown={leaveOnEnter} />;
}

/** A name whose change reaches far, and so waits for Enter or for the focus to leave. */
export function NameInput({
  label,
  value,
  onRename,
}: {
  label: string;
  value: string;
  onRename: (name: string) => unknown;
}) {
  const [typed, setTyped] = useState<string>();
  return (
    <input
      {...asCode}
      aria-label={label}
      value={typed ?? value}
      onChange={(event) => setTyped(event.target.value)}
      onBlur={() => {
        setTyped(undefined);
        if (typed?.trim() && typed.trim() !== value) onRename(typed.trim());
      }}
      onKeyDown={(event) => {
        const saves = event.key === "s" && (event.ctrlKey || event.metaKey);
        if (event.key === "Escape") setTyped(undefined);
        if (event.key === "Enter" || saves) event.currentTarget.blur();
      }}
    />
  );
}

const selectAll = (input: HTMLInputElement | null) => {
  input?.focus();
  input?.select();
};

interface PromptProps {
  label: string;
  initial?: string;
  onName: (name: string) => void;
  onClose: () => void;
}

export function NamePrompt({ label, initial, onName, onClose }: PromptProps) {
  return (
    <input
      ref={selectAll}
      className="prompt"
      aria-label={label}
      placeholder="name, then Enter"
      defaultValue={initial}
      onBlur={onClose}
      onKeyDown={({ key, currentTarget: input }) => {
        if (key === "Enter" && input.value.trim()) onName(input.value.trim());
        if (key === "Enter" || key === "Escape") input.blur();
      }}
    />
  );
}

export function Tick({ label, on, onChange }: { label: string; on: boolean; onChange: (on: boolean) => void }) {
  return (
    <label className="tick">
      <input type="checkbox" checked={on} onChange={(event) => onChange(event.target.checked)} />
      {label}
    </label>
  );
}

export function Choice({ label, value, onChange, suggestions }: TextProps & { suggestions: string[] }) {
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
  known?: Param[];
  /** Fields of another mapping, which give some of the known keys. */
  elsewhere?: Field[];
  complete?: (known?: Param) => Completer;
}

/** Edits a mapping, such as a leaf's parameters. */
export function Pairs({ title, noun, fields, onChange, known = [], elsewhere = [], complete }: PairsProps) {
  const knownAs = ({ key }: Field) => known.find(({ name }) => foldKey(name) === foldKey(key));
  const missing = known.filter((param) => ![...fields, ...elsewhere].some((field) => knownAs(field) === param));
  const section = useRef<HTMLElement>(null);
  const append = (key: string, column: number) =>
    addRow(section, () => onChange([...fields, { key, text: "" }]), column);
  return (
    <Section
      ref={section}
      title={title}
      action={<IconButton icon={Plus} label={`Add ${noun}`} onClick={() => append(freeKey(fields, "key"), 0)} />}
    >
      {eachField(fields, onChange, (field, replace, key) => (
        <div className="pair" key={key}>
          <TextInput
            label={`Name of ${noun}`}
            value={field.key}
            complete={names(missing.map(({ name, type }) => ({ text: name, hint: type })))}
            onChange={(name) => replace({ ...field, key: name })}
          />
          <TextInput
            label={`Value of ${field.key}`}
            value={field.text || spell(field)}
            placeholder={knownAs(field)?.type}
            complete={complete?.(knownAs(field))}
            onChange={(text) => replace({ ...field, text, fields: undefined })}
          />
          <IconButton icon={X} label={`Remove ${field.key}`} onClick={() => replace()} />
        </div>
      ))}
      {missing.length > 0 && (
        <div className="chips">
          {missing.map(({ name, type }) => (
            <button type="button" className="chip" key={name} onClick={() => append(name, 1)}>
              + {name} <span className="muted">{type}</span>
            </button>
          ))}
        </div>
      )}
    </Section>
  );
}
