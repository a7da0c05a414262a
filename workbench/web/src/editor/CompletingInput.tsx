import { type ComponentProps, type KeyboardEvent, useId, useRef, useState } from "react";
import { flushSync } from "react-dom";
import type { Completer } from "../model/complete";

interface Props extends Omit<ComponentProps<"input">, "onChange"> {
  value: string;
  onChange: (value: string) => void;
  complete: Completer;
}

const mostShown = 60;

/** An input that offers what can follow the caret. Tab takes the first offer, and Enter one that the arrows chose. */
export function CompletingInput({ value, onChange, complete, onKeyDown, ...rest }: Props) {
  const list = useId();
  const input = useRef<HTMLInputElement>(null);
  const [caret, setCaret] = useState<number>();
  const [chosen, setChosen] = useState(-1);
  const offer = caret === undefined ? undefined : complete(value.slice(0, caret));
  const options = offer?.options.slice(0, mostShown) ?? [];
  const offerAt = (at?: number | null) => {
    setCaret(at ?? undefined);
    setChosen(-1);
  };

  const accept = (text: string) => {
    const before = value.slice(0, (caret ?? 0) - (offer?.length ?? 0)) + text;
    flushSync(() => onChange(before + value.slice(caret)));
    input.current?.setSelectionRange(before.length, before.length);
    offerAt(text.endsWith("(") ? before.length : undefined);
  };

  const onKey = (event: KeyboardEvent<HTMLInputElement>) => {
    const { key, shiftKey } = event;
    const started = chosen >= 0 || Boolean(offer?.length);
    const taken =
      key === "Enter" ? options[chosen] : key === "Tab" && !shiftKey && started && options[Math.max(chosen, 0)];
    if (taken) accept(taken.text);
    else if (key === "ArrowDown" && !offer) offerAt(event.currentTarget.selectionStart);
    else if (key === "ArrowDown") setChosen(Math.min(chosen + 1, options.length - 1));
    else if (key === "ArrowUp" && offer) setChosen(Math.max(chosen - 1, -1));
    else if (key === "Escape" && options.length > 0) offerAt();
    else {
      if (["ArrowLeft", "ArrowRight", "Home", "End"].includes(key)) offerAt();
      return onKeyDown?.(event);
    }
    event.preventDefault();
    event.stopPropagation();
  };

  return (
    <div className="completing">
      <input
        {...rest}
        ref={input}
        value={value}
        role="combobox"
        aria-expanded={options.length > 0}
        aria-controls={list}
        aria-activedescendant={chosen < 0 ? undefined : list + chosen}
        onFocus={() => value === "" && offerAt(0)}
        onBlur={() => offerAt()}
        onPointerDown={() => value !== "" && offerAt()}
        onKeyDown={onKey}
        onChange={({ target }) => {
          onChange(target.value);
          offerAt(target.selectionStart);
        }}
      />
      <div id={list} role="listbox" hidden={options.length === 0} onMouseDown={(event) => event.preventDefault()}>
        {options.map(({ text, hint }, i) => (
          <button
            type="button"
            role="option"
            className="row"
            key={text}
            id={list + i}
            tabIndex={-1}
            aria-selected={i === chosen}
            ref={i === chosen ? (row) => void row?.scrollIntoView({ block: "nearest" }) : undefined}
            onClick={() => accept(text)}
          >
            <span className="grow code">{text}</span>
            <span className="help">{hint}</span>
          </button>
        ))}
      </div>
    </div>
  );
}
