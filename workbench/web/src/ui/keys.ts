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
  if (target.matches("select")) return !chord.startsWith("mod+");
  return target.matches("input, textarea") && !everywhere.includes(chord);
}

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
