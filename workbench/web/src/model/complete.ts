// What can follow the text that has been typed into a field.
import type { GameField, Vocabulary } from "../types";
import { referenceTo } from "./names";

export interface Option {
  text: string;
  hint?: string;
}

/** Takes the text before the caret, and returns what may replace the last `length` characters of it. */
export type Completer = (before: string) => { length: number; options: Option[] };

export interface Scope extends Vocabulary {
  variables: { name: string; type: string; values: string[] }[];
}

type Term = GameField & { values?: string[] };

const keywords = ["and", "or", "not", "in", "true", "false", "nil"];

const chain = String.raw`(?:(?:resource|target|self)\([^()]*\)|\$?[\p{L}\p{N}_]+)(?:\[[^\[\]]*\]|\.[\p{L}\p{N}_]+)*`;
const afterDot = new RegExp(`(${chain})\\.$`, "u");
const afterComparison = new RegExp(`(${chain})(?:\\s*[=!]=\\s*|\\s+in\\s*\\[[^\\]]*)$`, "u");
const lastWord = /\$?[\p{L}\p{N}_]*$/u;

function partsOf(term: Term | undefined, scope: Scope): GameField[] {
  if (term?.type === "entity") return scope.components ?? [];
  const axes = term?.type === "vec2" ? "XY" : term?.type === "vec3" ? "XYZ" : "";
  return term?.fields ?? [...axes].map((name) => ({ name, type: "float" }));
}

/** Returns what a chain such as `$foe.Route.Points[0]` stands for. */
function termOf(text: string, scope: Scope): Term | undefined {
  const [first = "", ...steps] = text.match(/\w+\([^()]*\)|\[[^\]]*\]|[^.[]+/g) ?? [];
  const named = (fields: GameField[] | undefined, name: string | undefined) =>
    fields?.find((field) => field.name === name);
  const [, call, argument] = /^(\w+)\((.*)\)$/.exec(first) ?? [];
  let term: Term | undefined = named(scope.components, first);
  if (call) term = call === "resource" ? named(scope.resources, argument?.trim()) : { type: "entity" };
  if (first.startsWith("$")) term = named(scope.variables, first.slice(1));
  for (const step of steps) term = step.startsWith("[") ? term?.element : named(partsOf(term, scope), step);
  return term;
}

const hintOf = (field: GameField) => field.enum ?? field.type ?? (field.element ? "list" : undefined);

const optionsOf = (fields: GameField[] = [], hint?: string): Option[] =>
  fields.map((field) => ({ text: field.name ?? "", hint: hintOf(field) ?? hint }));

/** Returns the names of the values that a term can have, if it is an enum or lists them. */
export function valuesOf(term: Term | string | undefined, scope: Scope): Option[] {
  const { enum: name, values = [] } = (typeof term === "string" ? termOf(term.trim(), scope) : term) ?? {};
  const numbered = Object.entries(scope.enums?.find((known) => known.name === name)?.values ?? {});
  return [
    ...values.map((text) => ({ text })),
    ...numbered.sort((a, b) => a[1] - b[1]).map(([text]) => ({ text, hint: name })),
  ];
}

export const referencesIn = ({ variables }: Scope): Option[] =>
  variables.map(({ name, type }) => ({ text: referenceTo(name), hint: type }));

function termsAfter(before: string, scope: Scope, own: Option[]): Option[] {
  const owner = afterDot.exec(before)?.[1];
  if (before.endsWith(".")) return optionsOf(partsOf(termOf(owner ?? "", scope), scope));
  const call = /\b(resource|target|has)\(\s*$/.exec(before)?.[1];
  if (call === "resource") return optionsOf(scope.resources, "resource");
  const components = optionsOf(
    scope.components?.filter((field) => call !== "target" || field.relation),
    "component",
  );
  const references = referencesIn(scope);
  if (call) return [...components, ...references.filter(({ hint }) => hint === "entity")];
  const values = valuesOf(afterComparison.exec(before)?.[1], scope);
  if (values.length > 0) return [...values, ...references];
  const words = [...(scope.functions ?? []).map((name) => `${name}(`), ...keywords].map((text) => ({ text }));
  return [...(before === "" ? own : []), ...references, ...components, ...words];
}

function narrowed(typed: string, options: Option[]) {
  const wanted = typed.toLowerCase();
  const bare = (text: string) => (wanted.startsWith("$") ? text : text.replace(/^\$/, "")).toLowerCase();
  const distinct = [...new Map(options.map((option) => [option.text, option])).values()];
  const fitting = distinct.filter(({ text }) => text !== typed && bare(text).startsWith(wanted));
  return { length: typed.length, options: fitting };
}

/** Completes an expression. `own` are words that may stand alone in its place. */
export const expressions =
  (scope: Scope, own: Option[] = []): Completer =>
  (before) => {
    const typed = lastWord.exec(before)?.[0] ?? "";
    return narrowed(typed, termsAfter(before.slice(0, before.length - typed.length), scope, own));
  };

/** Completes a name, or each name of a list. */
export const names =
  (options: Option[]): Completer =>
  (before) =>
    narrowed(before.startsWith("[") ? (/[^,[]*$/.exec(before)?.[0] ?? "").trimStart() : before, options);
