import { counted } from "../model/describe";
import type { Problem } from "../types";
import { StateIcon } from "../ui/StateIcon";
import { useReport } from "./check";
import { fileAt, goTo, isImported, useEditor } from "./files";
import { showLine } from "./Source";

const severities = ["error", "warning", "note"] as const;
const mostRows = 200;

function reveal({ file: path, line, document, node, state }: Problem) {
  const file = fileAt(path);
  if (file.draft.removed) return;
  goTo({ path, document, selected: node ?? state });
  const inText = useEditor.getState().mode === "source" || file.draft.typed !== undefined || !document;
  if (line && inText && !file.failure && (document || !isImported(file))) showLine(line);
}

/** Lists the problems of the whole folder, those of the shown file first. */
export function Problems({ name }: { name?: string }) {
  const report = useReport((state) => state.report);
  const path = useEditor((state) => state.path);
  const rank = (p: Problem) => (p.file === path ? 0 : severities.length) + severities.indexOf(p.severity);
  const problems = report?.problems.toSorted((a, b) => rank(a) - rank(b)) ?? [];
  const hash = report?.hashes[name ?? ""];
  const tally = severities
    .map((severity) => ({ severity, count: problems.filter((p) => p.severity === severity).length }))
    .filter(({ count }) => count > 0);
  return (
    <footer className="problems">
      {problems.length > 0 && (
        <div className="rows scroll">
          {problems.slice(0, mostRows).map((problem) => (
            <button
              type="button"
              className="row"
              key={problem.position + problem.message}
              title={`${problem.position}\n${problem.message}`}
              onClick={() => reveal(problem)}
            >
              <StateIcon state={problem.severity} />
              <span className="grow">
                {problem.state && <b>{problem.state}: </b>}
                {problem.message}
              </span>
              <span className="muted code">{problem.position.split("/").at(-1)}</span>
            </button>
          ))}
        </div>
      )}
      <div className="status">
        {report && tally.length === 0 && (
          <span>
            <StateIcon state="success" /> No problems
          </span>
        )}
        {tally.map(({ severity, count }) => (
          <span key={severity}>
            <StateIcon state={severity} /> {counted(count, severity)}
          </span>
        ))}
        {report && <span className="muted">in the folder</span>}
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
