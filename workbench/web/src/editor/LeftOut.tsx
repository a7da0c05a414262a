import { X } from "lucide-react";
import { describe } from "../model/describe";
import { IconButton } from "../ui/controls";
import { goTo, open } from "./files";
import { useLeftOut } from "./refactor";

/** Leads to each place that may still use a name that was changed. */
export function LeftOut() {
  const left = useLeftOut((state) => state.left);
  if (!left) return null;
  return (
    <section className="banner" data-state="warning" aria-label="Not renamed">
      <div className="notice chips">
        <span>The rename could not follow these, which may still use "{left.name}":</span>
        {left.calls.map(({ home: { path, doc, name }, node }) => (
          <button
            type="button"
            className="chip"
            key={node.id}
            onClick={() => goTo({ path, document: doc.id, selected: node.id })}
          >
            {describe(node).title} <span className="muted">in {name}</span>
          </button>
        ))}
        {left.files.map(({ path, why }) => (
          <button type="button" className="chip" key={path} onClick={() => open(path)}>
            {path} <span className="muted">{why}</span>
          </button>
        ))}
      </div>
      <IconButton icon={X} label="Close this list" onClick={() => useLeftOut.setState({ left: undefined })} />
    </section>
  );
}
