// Compares and merges texts by lines, and follows the branches that have moved in their list.
import { diff3Merge, diffComm, diffIndices } from "node-diff3";
import { type Branch, branchesIn, partnersOf } from "./branches";

/** Lines that both sides agree on, or else each side's own. */
export type Piece = { agreed: string[] } | { mine: string[]; theirs: string[] };

export const linesOf = (text: string) => text.split(/\r?\n/);

/** Stands in for the ancestor of two texts that have none. */
export const commonLines = (a: string[], b: string[]) => diffComm(a, b).flatMap((part) => part.common ?? []);

function mergeLines(mine: string[], ancestor: string[], theirs: string[]): Piece[] {
  return diff3Merge(mine, ancestor, theirs).map(({ ok, conflict }) => {
    if (!conflict) return { agreed: ok };
    const { a, o, b } = conflict;
    // Changes to neighbouring lines count as one conflict, though a line is often a node of its own.
    const apart =
      a.length === o.length && b.length === o.length && o.every((line, i) => a[i] === line || b[i] === line);
    return apart ? { agreed: a.map((line, i) => (line === o[i] ? (b[i] ?? line) : line)) } : { mine: a, theirs: b };
  });
}

/** No line of YAML holds this. */
const mark = "\0";

/** Puts one line, with its number, in the place of each branch. */
function folded(lines: string[], branches: Branch[]): string[] {
  const rest: (string | undefined)[] = [...lines];
  for (const [number, { start, indent, lines: own }] of branches.entries()) {
    rest.fill(undefined, start, start + own.length)[start] = indent + mark + number;
  }
  return rest.filter((line) => line !== undefined);
}

const indented = (indent: string, lines: string[]) => lines.map((line) => line && indent + line);

/** Merges the order of the branches that both sides have kept, and then each of them by itself. */
export function merge(mine: string[], ancestor: string[], theirs: string[], inBranch = false): Piece[] {
  if (inBranch && mine.join("\n") === ancestor.join("\n")) return [{ agreed: theirs }];
  if (inBranch && theirs.join("\n") === ancestor.join("\n")) return [{ agreed: mine }];
  const within = (lines: string[]) => branchesIn(lines, inBranch ? lines.findIndex((line) => line[0] === "-") + 1 : 0);
  const old = within(ancestor);
  const [inMine, inTheirs] = [partnersOf(old, within(mine)), partnersOf(old, within(theirs))];
  const kept = old.flatMap((was) => {
    const [a, b] = [inMine.get(was), inTheirs.get(was)];
    return a && b ? [{ was, mine: a, theirs: b, pieces: merge(a.lines, was.lines, b.lines, true) }] : [];
  });
  const unfolded = (line: string): Piece[] => {
    const [indent = "", number] = line.split(mark);
    const pieces = kept[Number(number)]?.pieces;
    if (!pieces) return [{ agreed: [line] }];
    return pieces.map((piece) =>
      "agreed" in piece
        ? { agreed: indented(indent, piece.agreed) }
        : { mine: indented(indent, piece.mine), theirs: indented(indent, piece.theirs) },
    );
  };
  const sideOf = (lines: string[], side: "mine" | "theirs") =>
    lines.flatMap(unfolded).flatMap((piece) => ("agreed" in piece ? piece.agreed : piece[side]));
  const fold = (lines: string[], side: "mine" | "was" | "theirs") =>
    folded(
      lines,
      kept.map((branch) => branch[side]),
    );
  return mergeLines(fold(mine, "mine"), fold(ancestor, "was"), fold(theirs, "theirs")).flatMap((piece) =>
    "agreed" in piece
      ? piece.agreed.flatMap(unfolded)
      : { mine: sideOf(piece.mine, "mine"), theirs: sideOf(piece.theirs, "theirs") },
  );
}

/** Lists the places in which a text differs from its ancestor, each with the line before it. */
export const changesOf = (ancestor: string[], text: string[]) =>
  diffIndices(ancestor, text).map(({ buffer1Content, buffer2, buffer2Content }) => ({
    line: buffer2[0] + 1,
    before: text[buffer2[0] - 1],
    removed: buffer1Content,
    added: buffer2Content,
  }));
