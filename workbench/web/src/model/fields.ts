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

/** Whether a YAML alias stands for a field's value, or for a part of it. */
export const holdsAlias = (field: Field): boolean =>
  field.fields ? field.fields.some(holdsAlias) : /^(?:\[(?:.*[[,:]\s*)?)?\*\S/.test(field.text);

export function freeName(taken: string[], stem: string): string {
  for (let n = 1; ; n++) {
    const name = n === 1 ? stem : `${stem}${n}`;
    if (!taken.includes(name)) return name;
  }
}

export const freeKey = (fields: Field[], stem: string) =>
  freeName(
    fields.map(({ key }) => key),
    stem,
  );

/** Drops what makes no difference to a key. */
export const foldKey = (key: string) => key.toLowerCase().replace(/[_-]/g, "");

/** Like map, but it returns the same list if no item changed. */
export function mapSame<T>(items: T[], change: (item: T) => T): T[] {
  const changed = items.map((item) => change(item));
  return changed.every((item, i) => item === items[i]) ? items : changed;
}

const unquote = (item: string) =>
  item.startsWith("'")
    ? item.slice(1, -1).replaceAll("''", "'")
    : item.replace(/^"|"$/g, "").replace(/\\(["\\])/g, "$1");

/** Reads the text of a list of names, or of one name. */
export function itemsOf(text: string): string[] {
  if (!text.startsWith("[")) return text === "" ? [] : [unquote(text)];
  const items = text.slice(1, -1).match(/"(?:\\.|[^"\\])*"|'(?:''|[^'])*'|[^,\s][^,]*/g) ?? [];
  return items.map((item) => unquote(item.trim()));
}

export const listOf = (items: string[]) =>
  `[${items.map((item) => (/^[\p{L}\p{N}_./][\p{L}\p{N}_./ -]*$/u.test(item) ? item : JSON.stringify(item))).join(", ")}]`;

export const isMachine = (doc: Doc) => fieldOf(doc.fields, "machine") !== undefined;

export const stemOf = (path: string) => path.split("/").at(-1)?.split(".")[0] ?? "";

export const nameOf = (doc: Doc, path: string) =>
  textOf(doc.fields, "machine") || textOf(doc.fields, "name") || stemOf(path);
