import { useState } from "react";
import type { OpenFile } from "./files";
import { typeSource } from "./sync";

/** Shows the text that saving would write, and lets it be edited. */
export function Source({ file }: { file: OpenFile }) {
  // The server's answers lag behind the keys, so what is typed rules while the field has the focus.
  const [typed, setTyped] = useState<string>();
  const text = typed ?? file.broken?.text ?? file.checked?.text ?? file.draft.base;
  const lines = text.split("\n");
  const keepLineEnds = (next: string) => (file.draft.base.includes("\r\n") ? next.replaceAll("\n", "\r\n") : next);
  return (
    <div className="source scroll">
      <pre aria-hidden>{lines.map((_, i) => i + 1).join("\n")}</pre>
      <textarea
        aria-label="YAML source"
        value={text}
        rows={lines.length + 1}
        readOnly={typed === undefined && !file.broken && file.checked?.draft !== file.draft}
        wrap="off"
        spellCheck={false}
        onBlur={() => setTyped(undefined)}
        onChange={(event) => {
          setTyped(event.target.value);
          typeSource(file.path, keepLineEnds(event.target.value));
        }}
      />
    </div>
  );
}
