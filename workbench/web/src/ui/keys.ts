import { useEffectEvent, useLayoutEffect } from "react";

/** These act even while a field has the focus. */
const everywhere = ["mod+s", "mod+f", "mod+shift+f", "mod+k"];

function chordOf(event: KeyboardEvent): string {
  const mod = event.ctrlKey || event.metaKey;
  return [mod && "mod", event.altKey && "alt", mod && event.shiftKey && "shift", event.key.toLowerCase()]
    .filter(Boolean)
    .join("+");
}

/** Whether the focused element has a use of its own for a chord. */
function uses(target: HTMLElement, chord: string): boolean {
  if (target.matches("[type=range]")) return /^(arrow|page|home|end)/.test(chord);
  if (target.matches("[type=checkbox], [type=radio]")) return chord === " ";
  // Whoever types on a button of a form means to fill the form in.
  if (target.matches(".form .section button")) return /^(.|backspace|delete)$/u.test(chord);
  if (target.matches("select")) return !chord.startsWith("mod+");
  return target.matches("input, textarea") && !everywhere.includes(chord);
}

/** The field that the user is in, even if the page has taken it away since. */
let field: Element | undefined;

for (const type of ["focusin", "input"]) {
  addEventListener(type, ({ target }) => {
    field = target instanceof Element && target.matches("input, textarea") ? target : undefined;
  });
}
addEventListener(
  "click",
  () => {
    if (field !== document.activeElement) field = undefined;
  },
  { capture: true },
);
// The rest of what was being typed for a lost field goes nowhere.
addEventListener(
  "keydown",
  (event) => {
    if (field && !field.isConnected && !event.ctrlKey && !event.metaKey) event.stopImmediatePropagation();
    if (event.key === "Enter" || event.key === "Escape") field = undefined;
  },
  { capture: true },
);

/** Binds chords such as "mod+z" while the component is shown. */
export function useKeys(bindings: Record<string, () => unknown>) {
  const onKey = useEffectEvent((event: KeyboardEvent) => {
    const chord = chordOf(event);
    const target = event.target instanceof HTMLElement ? event.target : document.body;
    if (chord === "escape" && target.matches("input, textarea, select")) target.blur();
    if (uses(target, chord)) return;
    if (target.closest("dialog") || (target.matches("button") && (chord === " " || chord === "enter"))) return;
    if (chord === "mod+c" && getSelection()?.toString()) return;
    const action = bindings[chord];
    if (!action) return;
    event.preventDefault();
    action();
  });
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent) => onKey(event);
    addEventListener("keydown", listener);
    return () => removeEventListener("keydown", listener);
  }, []);
}
