import { GitMerge } from "lucide-react";
import { useMemo, useState } from "react";
import { counted } from "../model/describe";
import { changesOf, commonLines, linesOf, merge } from "../model/merge";
import { Button, Section } from "../ui/controls";
import type { OpenFile } from "./files";
import { settle } from "./folder";

const sides = { mine: "Keep mine", theirs: "Take the disk's", both: "Keep both" };
type Side = keyof typeof sides;

const marked = (mark: string, lines: string[]) => lines.map((line) => `${mark} ${line}`).join("\n");

function Changes({ title, ancestor, lines }: { title: string; ancestor: string[]; lines: string[] }) {
  const changes = useMemo(() => changesOf(ancestor, lines), [ancestor, lines]);
  return (
    <Section title={title}>
      {changes.map(({ line, before, removed, added }) => (
        <div className="hunk" key={line}>
          <p className="help">Line {line}</p>
          {before && <pre className="muted">{marked(" ", [before])}</pre>}
          {removed.length > 0 && <pre data-state="error">{marked("−", removed)}</pre>}
          {added.length > 0 && <pre data-state="success">{marked("+", added)}</pre>}
        </div>
      ))}
      {changes.length === 0 && <p className="help">Nothing.</p>}
    </Section>
  );
}

/** Shows what changed here and on disk. Give it a key for each pair of texts, since it keeps the choices. */
export function Merge({ file, text }: { file: OpenFile; text: string }) {
  const { ancestor: began } = file.draft;
  const disk = file.clean.ancestor.text;
  const { mine, ancestor, theirs, pieces } = useMemo(() => {
    const [mine, theirs] = [linesOf(text), linesOf(disk)];
    const ancestor = began.revision ? linesOf(began.text) : commonLines(mine, theirs);
    return { mine, ancestor, theirs, pieces: merge(mine, ancestor, theirs) };
  }, [text, disk, began]);
  const [chosen, setChosen] = useState<Record<number, Side>>({});
  const overlaps = pieces.flatMap((piece, index) => ("agreed" in piece ? [] : { ...piece, index }));
  const open = overlaps.filter(({ index }) => !chosen[index]).length;
  const finish = () => {
    const lines = pieces.flatMap((piece, index) => {
      if ("agreed" in piece) return piece.agreed;
      const side = chosen[index] ?? "both";
      return side === "both" ? [...piece.mine, ...piece.theirs] : piece[side];
    });
    settle(file, lines.join(disk.includes("\r\n") ? "\r\n" : "\n"));
  };
  return (
    <div className="merge scroll">
      <header>
        <span className="grow">
          {overlaps.length === 0
            ? "The changes do not overlap, so a merge keeps them all."
            : `Choose a side in ${counted(open, "place")}. The other changes merge by themselves.`}
        </span>
        <Button icon={GitMerge} label="Merge" primary disabled={open > 0} onClick={finish} />
      </header>
      {overlaps.map(({ index, ...piece }) => (
        <Section key={index} title="Both changed">
          <div className="halves">
            {(["mine", "theirs"] as const).map((side) => (
              <div className="hunk" key={side}>
                <p className="help">{side === "mine" ? "Here" : "On disk"}</p>
                <pre data-state={chosen[index] === side || chosen[index] === "both" ? "success" : "warning"}>
                  {piece[side].join("\n") || "(deleted)"}
                </pre>
              </div>
            ))}
          </div>
          <div className="chips">
            {Object.entries(sides).map(([side, label]) => (
              <button
                type="button"
                className="chip"
                key={side}
                aria-pressed={chosen[index] === side}
                onClick={() => setChosen({ ...chosen, [index]: side as Side })}
              >
                {label}
              </button>
            ))}
          </div>
        </Section>
      ))}
      <div className="halves">
        <Changes title="Changed here" ancestor={ancestor} lines={mine} />
        <Changes title="Changed on disk" ancestor={ancestor} lines={theirs} />
      </div>
    </div>
  );
}
