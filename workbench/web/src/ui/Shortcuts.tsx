import { Keyboard, X } from "lucide-react";
import { useRef } from "react";
import { IconButton, Section } from "./controls";
import { useKeys } from "./keys";

const shortcuts = {
  Looking: [
    ["← ↑ → ↓", "Select a neighbour"],
    ["Space", "Collapse or expand"],
    ["/", "Find a node"],
    ["F", "Show the whole tree"],
    ["1 2 3 4", "Change the view"],
  ],
  Running: [
    ["T", "Run one tick"],
    ["R", "Restart the stepping"],
    ["P", "Pause or resume the game"],
    ["B", "Break on the node"],
    [", .", "Earlier or later frame"],
    ["[ ]", "Previous or next change"],
  ],
  Editing: [
    ["A", "Add a node by name"],
    ["Shift", "With a palette entry: wrap the node"],
    ["Enter", "Edit the node, or open a subtree"],
    ["Alt ↑ ↓", "Reorder"],
    ["M", "Move into a subtree"],
    ["O", "Switch off or on"],
    ["Del", "Delete"],
  ],
  Files: [
    ["Ctrl C X V", "Copy, cut, paste"],
    ["Ctrl D", "Duplicate"],
    ["Ctrl Z Y", "Undo, redo"],
    ["Ctrl Shift F", "Find in the folder"],
    ["Ctrl S", "Save"],
  ],
};

export function Shortcuts() {
  const dialog = useRef<HTMLDialogElement>(null);
  const open = () => dialog.current?.showModal();
  useKeys({ "?": open });
  return (
    <>
      <IconButton icon={Keyboard} label="Keyboard shortcuts" onClick={open} />
      <dialog ref={dialog} aria-label="Keyboard shortcuts">
        <header>
          <h1 className="grow">Keyboard shortcuts</h1>
          <IconButton icon={X} label="Close" onClick={() => dialog.current?.close()} />
        </header>
        <div className="shortcuts">
          {Object.entries(shortcuts).map(([title, rows]) => (
            <Section key={title} title={title}>
              {rows.map(([keys, action]) => (
                <div className="control" key={action}>
                  <span className="grow">{action}</span>
                  {keys?.split(" ").map((key) => (
                    <kbd key={key}>{key}</kbd>
                  ))}
                </div>
              ))}
            </Section>
          ))}
        </div>
      </dialog>
    </>
  );
}
