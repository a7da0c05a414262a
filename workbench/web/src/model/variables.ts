import type { Doc, Field } from "../types";
import { itemsOf, put, putOptional, textOf } from "./fields";
import { declarationsOf } from "./names";

export const types = ["bool", "int", "float", "duration", "entity", "symbol", "vec2", "vec3", "auto"];

/** Tells the type of a variable that is written as just its default. */
function impliedType(text: string): string {
  if (/^(true|false)$/.test(text)) return "bool";
  if (/^[-+]?\d+$/.test(text)) return "int";
  if (text !== "" && Number.isFinite(Number(text))) return "float";
  if (/^([\d.]+(ns|us|µs|ms|s|m|h))+$/.test(text)) return "duration";
  if (text.startsWith("[")) return `vec${text.split(",").length}`;
  return "symbol";
}

export const defaultOf = (variable: Field) => (variable.fields ? textOf(variable.fields, "default") : variable.text);

export const typeOf = (variable: Field) => textOf(variable.fields, "type") || impliedType(defaultOf(variable));

/** Sets one key of a declaration. Unless the file has the long form, the short one stands wherever it says the same. */
export function declare(variable: Field, key: string, text: string): Field {
  const long = variable.fields ?? putOptional(put([], "type", typeOf(variable)), "default", variable.text);
  const fields = putOptional(long, key, text);
  const initial = textOf(fields, "default");
  const implied = fields.length === 2 && initial !== "" && impliedType(initial) === textOf(fields, "type");
  if (implied && !fields.some(({ origin }) => origin)) return { ...variable, text: initial, fields: undefined };
  return { ...variable, text: "", fields };
}

export const declaredIn = (doc: Doc | undefined, list: "vars" | "params") =>
  declarationsOf(doc, list).map((variable) => ({
    name: variable.key,
    type: typeOf(variable),
    out: textOf(variable.fields, "out") === "true",
    values: itemsOf(textOf(variable.fields, "values")),
  }));

export const variablesOf = (doc: Doc) => [...declaredIn(doc, "params"), ...declaredIn(doc, "vars")];
