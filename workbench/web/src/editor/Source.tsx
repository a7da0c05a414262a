import { useEffect, useRef } from "react";
import { create } from "zustand";
import { useConnection } from "../api";
import { textOfDraft, useReport } from "./check";
import { commit, type OpenFile, useEditor } from "./files";

const useCaret = create<{ line?: number }>(() => ({}));

export function showLine(line: number) {
  useEditor.setState({ mode: "source" });
  useCaret.setState({ line });
}

/** Shows the text that saving would write, and lets it be edited. */
export function Source({ file }: { file: OpenFile }) {
  const report = useReport((state) => state.report);
  const online = useConnection((state) => state.online);
  const current = textOfDraft(file);
  const known = current ?? report?.texts[file.savePath] ?? file.draft.ancestor.text;
  const lines = known.split(/\r?\n/);
  const faulty = new Set(
    report?.problems.filter((p) => p.file === file.path && p.severity === "error").map((p) => p.line),
  );
  const type = (text: string) => {
    commit(
      { [file.path]: { ...file.draft, typed: known.includes("\r\n") ? text.replaceAll("\n", "\r\n") : text } },
      "source",
    );
    useEditor.setState({ mode: "source" });
  };

  const area = useRef<HTMLTextAreaElement>(null);
  const wanted = useCaret((state) => state.line);
  useEffect(() => {
    const textarea = area.current;
    if (wanted === undefined || !textarea) return;
    const rows = textarea.value.split("\n");
    // What is left open is reported past the last line.
    const index = Math.min(
      wanted - 1,
      rows.findLastIndex((row) => row !== ""),
    );
    const start = rows.slice(0, index).reduce((sum, row) => sum + row.length + 1, 0);
    textarea.focus({ preventScroll: true });
    textarea.setSelectionRange(start, start + (rows[index]?.length ?? 0));
    const page = textarea.parentElement;
    page?.scrollTo({ top: index * Number.parseFloat(getComputedStyle(textarea).lineHeight) - page.clientHeight / 2 });
    useCaret.setState({ line: undefined });
  }, [wanted]);

  return (
    <>
      {current === undefined && !online && (
        <div className="banner" data-state="warning">
          This text lacks your latest edits, since the server writes it. They are kept in this browser until it is back.
        </div>
      )}
      <div className="source scroll">
        <pre aria-hidden>{lines.map((_, i) => `${faulty.has(i + 1) ? "● " : ""}${i + 1}`).join("\n")}</pre>
        <textarea
          ref={area}
          aria-label="YAML source"
          value={lines.join("\n")}
          rows={lines.length + 1}
          readOnly={current === undefined}
          wrap="off"
          spellCheck={false}
          onChange={(event) => type(event.target.value)}
        />
      </div>
    </>
  );
}
