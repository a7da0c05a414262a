import { type KeyboardEvent, useState } from "react";
import { messageOf } from "../api";
import { CompletingInput } from "../editor/CompletingInput";
import type { Completer } from "../model/complete";

interface Props {
  label: string;
  value: string;
  placeholder?: string;
  complete?: Completer;
  onEnter: (text: string) => Promise<unknown>;
  /** A second use of what was typed. */
  other?: { label: string; use: (text: string) => Promise<unknown> };
}

/** A value of the game's, which shows live until the user types over it. Enter sends it, and Escape takes it back. */
export function Entry({ label, value, placeholder, complete, onEnter, other }: Props) {
  const [typed, setTyped] = useState<string>();
  const [error, setError] = useState<string>();
  const reset = () => {
    setTyped(undefined);
    setError(undefined);
  };
  const send = (use: Props["onEnter"]) => use(typed ?? value).then(reset, (why: unknown) => setError(messageOf(why)));
  const common = {
    className: "code",
    "aria-label": label,
    value: typed ?? value,
    placeholder,
    spellCheck: false,
    autoComplete: "off",
    onKeyDown: ({ key }: KeyboardEvent) => (key === "Enter" ? send(onEnter) : key === "Escape" && reset()),
  };
  return (
    <div className="entry-box">
      {complete ? (
        <CompletingInput {...common} complete={complete} onChange={setTyped} />
      ) : (
        <input
          {...common}
          onFocus={({ target }) => target.select()}
          onChange={({ target }) => setTyped(target.value)}
        />
      )}
      {typed !== undefined && (
        <span className="chips">
          <button type="button" className="chip" aria-pressed onClick={() => send(onEnter)}>
            Set
          </button>
          {other && (
            <button type="button" className="chip" onClick={() => send(other.use)}>
              {other.label}
            </button>
          )}
          <button type="button" className="chip" aria-label="Cancel" onClick={reset}>
            ×
          </button>
        </span>
      )}
      {error && (
        <p className="complaint" data-state="error" role="alert">
          {error}
        </p>
      )}
    </div>
  );
}
