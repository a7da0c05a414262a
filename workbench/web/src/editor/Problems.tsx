import { counted } from "../model/describe";
import type { Problem } from "../types";
import { StateIcon } from "../ui/StateIcon";
import { type OpenFile, useEditor } from "./files";

export function problemsOf(file: OpenFile): Problem[] {
  if (file.broken) return [{ severity: "error", message: file.broken.why, position: file.path }];
  return [...(file.checked?.problems ?? []), ...file.notes];
}

export function Problems({ file, name }: { file: OpenFile; name: string }) {
  const problems = problemsOf(file);
  const hash = file.broken ? undefined : file.checked?.hashes[name];
  const tally = (["error", "warning", "note"] as const)
    .map((severity) => ({ severity, count: problems.filter((p) => p.severity === severity).length }))
    .filter(({ count }) => count > 0);
  const goTo = ({ document, node }: Problem) => {
    const documentIndex = file.draft.documents.findIndex((doc) => doc.id === document);
    if (documentIndex >= 0) useEditor.setState({ documentIndex, selected: node });
  };
  return (
    <footer className="problems">
      {problems.length > 0 && (
        <div className="rows scroll">
          {problems.map((problem) => (
            <button
              type="button"
              className="row"
              key={problem.position + problem.message}
              title={problem.message}
              onClick={() => goTo(problem)}
            >
              <StateIcon state={problem.severity} />
              <span className="grow">{problem.message}</span>
              <span className="muted code">{problem.position}</span>
            </button>
          ))}
        </div>
      )}
      <div className="status">
        {file.checked && tally.length === 0 && (
          <span>
            <StateIcon state="success" /> No problems
          </span>
        )}
        {tally.map(({ severity, count }) => (
          <span key={severity}>
            <StateIcon state={severity} /> {counted(count, severity)}
          </span>
        ))}
        <span className="grow" />
        {hash && (
          <span className="muted code" title={hash} data-testid="hash">
            hash {hash.slice(0, 12)}
          </span>
        )}
      </div>
    </footer>
  );
}
