import type { Doc, Field } from "../types";

export const fieldOf = (fields: Field[] | undefined, key: string) => fields?.find((field) => field.key === key);

export const textOf = (fields: Field[] | undefined, key: string) => fieldOf(fields, key)?.text ?? "";

/** Gives a key a text or a mapping, or with undefined removes it. */
export function put(fields: Field[], key: string, value: string | Field[] | undefined): Field[] {
  const old = fieldOf(fields, key);
  if (value === undefined) return fields.filter((field) => field !== old);
  const next: Field =
    typeof value === "string"
      ? { ...old, key, text: value, fields: undefined }
      : { ...old, key, text: "", fields: value };
  return old ? fields.map((field) => (field === old ? next : field)) : [...fields, next];
}

/** Like put, but an empty value removes the key. */
export const putOptional = (fields: Field[], key: string, value: string | Field[]) =>
  put(fields, key, value.length > 0 ? value : undefined);

export const spell = (field: Field): string => (field.fields ? `{${spellAll(field.fields)}}` : field.text);

export const spellAll = (fields: Field[], between = ": ") =>
  fields.map((field) => field.key + between + spell(field)).join(", ");

export function freeKey(fields: Field[], stem: string): string {
  for (let n = 1; ; n++) {
    const key = n === 1 ? stem : `${stem}${n}`;
    if (!fieldOf(fields, key)) return key;
  }
}

export const isMachine = (doc: Doc) => fieldOf(doc.fields, "machine") !== undefined;

export const stemOf = (path: string) => path.split("/").at(-1)?.split(".")[0] ?? "";

export const nameOf = (doc: Doc, path: string) =>
  textOf(doc.fields, "machine") || textOf(doc.fields, "name") || stemOf(path);
