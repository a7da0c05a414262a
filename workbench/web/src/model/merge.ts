// Compares and merges texts by lines.
import { diff3Merge, diffComm, diffIndices } from "node-diff3";

/** Lines that both sides agree on, or else each side's own. */
export type Piece = { agreed: string[] } | { mine: string[]; theirs: string[] };

export const linesOf = (text: string) => text.split(/\r?\n/);

/** Stands in for the ancestor of two texts that have none. */
export const commonLines = (a: string[], b: string[]) => diffComm(a, b).flatMap((part) => part.common ?? []);

export function merge(mine: string[], ancestor: string[], theirs: string[]): Piece[] {
  return diff3Merge(mine, ancestor, theirs).map(({ ok, conflict }) => {
    if (!conflict) return { agreed: ok };
    const { a, o, b } = conflict;
    // Changes to neighbouring lines count as one conflict, though a line is often a node of its own.
    const apart =
      a.length === o.length && b.length === o.length && o.every((line, i) => a[i] === line || b[i] === line);
    return apart ? { agreed: a.map((line, i) => (line === o[i] ? (b[i] ?? line) : line)) } : { mine: a, theirs: b };
  });
}

/** Lists the places in which a text differs from its ancestor, each with the line before it. */
export const changesOf = (ancestor: string[], text: string[]) =>
  diffIndices(ancestor, text).map(({ buffer1Content, buffer2, buffer2Content }) => ({
    line: buffer2[0] + 1,
    before: text[buffer2[0] - 1],
    removed: buffer1Content,
    added: buffer2Content,
  }));
