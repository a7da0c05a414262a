import { Ban, Check, CircleAlert, Info, Play, TriangleAlert, X } from "lucide-react";

const icons = {
  success: Check,
  failure: X,
  running: Play,
  halted: Ban,
  error: CircleAlert,
  warning: TriangleAlert,
  note: Info,
};

/** Shows a status or a severity by shape as well as by colour. */
export function StateIcon({ state }: { state: keyof typeof icons }) {
  const Icon = icons[state];
  return <Icon className="state-icon" data-state={state} role="img" aria-label={state} />;
}
