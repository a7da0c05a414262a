// Keeps the `include` lists right while files move.
import type { Doc } from "../types";
import { fieldOf, isMachine, itemsOf, listOf, put, stemOf, textOf } from "./fields";

const folderOf = (path: string) => path.split("/").slice(0, -1);

function resolve(file: string, relative: string): string {
  const parts = folderOf(file);
  for (const part of relative.split(/[/\\]/)) {
    if (part === "..") parts.pop();
    else if (part !== ".") parts.push(part);
  }
  return parts.join("/");
}

function relative(file: string, target: string): string {
  const [from, to] = [folderOf(file), target.split("/")];
  const differs = from.findIndex((part, i) => part !== to[i]);
  const shared = differs < 0 ? from.length : differs;
  return [...from.slice(shared).map(() => ".."), ...to.slice(shared)].join("/");
}

/** Keeps a document's includes, and its name, as they were before a file moved. */
export function afterMove(doc: Doc, home: string, moved: (path: string) => string): Doc {
  const before = itemsOf(textOf(doc.fields, "include"));
  const after = before.map((include) => {
    const target = moved(resolve(home, include));
    return resolve(moved(home), include) === target ? include : relative(moved(home), target);
  });
  let { fields } = doc;
  if (after.some((include, i) => include !== before[i])) fields = put(fields, "include", listOf(after));
  if (stemOf(moved(home)) !== stemOf(home) && !isMachine(doc) && !fieldOf(fields, "name")) {
    fields = [{ key: "name", text: stemOf(home) }, ...fields];
  }
  return fields === doc.fields ? doc : { ...doc, fields };
}
