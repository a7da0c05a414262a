import { Bell, CircleAlert, RotateCcw, StepForward } from "lucide-react";
import { useEffect, useMemo, useState } from "react";
import { call, messageOf } from "../api";
import { docIn, fileIn, type OpenFile, useEditor } from "../editor/files";
import { TextInput } from "../editor/inputs";
import { Graph } from "../graph/Graph";
import { KindIcon } from "../graph/KindIcon";
import { isMachine, nameOf } from "../model/fields";
import type { Control, Status, Stepped, Tick } from "../types";
import { Button, Empty, Section } from "../ui/controls";
import { useKeys } from "../ui/keys";
import { StateIcon } from "../ui/StateIcon";
import { FrameDetails } from "./FrameDetails";
import { marksOfFrame } from "./marks";
import { Timeline } from "./Timeline";

function ControlRow({
  control,
  value,
  onChange,
}: {
  control: Control;
  value: string;
  onChange: (value: string) => void;
}) {
  return (
    <div className="control" title={control.name}>
      <KindIcon kind={control.kind} />
      <span className="grow">{control.name}</span>
      {control.choices ? (
        <span className="segments">
          {control.choices.map((choice) => (
            <button
              type="button"
              key={choice}
              data-state={choice}
              title={choice}
              aria-label={`${control.name}: ${choice}`}
              aria-pressed={choice === value}
              onClick={() => onChange(choice)}
            >
              <StateIcon state={choice as Status} />
            </button>
          ))}
        </span>
      ) : (
        <TextInput label={control.name} value={value} onChange={onChange} />
      )}
    </div>
  );
}

/** The server keeps nothing: it runs all the ticks anew, so the past can be branched from. */
function useRun({ savePath, draft }: OpenFile, tree: string) {
  const [ticks, setTicks] = useState<Tick[]>([]);
  const [answer, setAnswer] = useState<{ run?: Stepped; error?: string }>({});
  useEffect(() => {
    let current = true;
    call<Stepped>("step", { path: savePath, ...draft, tree, ticks }).then(
      (run) => current && setAnswer({ run, error: run.fault }),
      (error: unknown) => current && setAnswer(({ run }) => ({ run, error: messageOf(error) })),
    );
    return () => {
      current = false;
    };
  }, [savePath, draft, tree, ticks]);
  return { ticks, setTicks, ...answer };
}

function Session({ file, tree }: { file: OpenFile; tree: string }) {
  const { ticks, setTicks, run, error } = useRun(file, tree);
  const [next, setNext] = useState<Tick>({ dt: "100ms", results: {}, variables: {}, signals: [] });
  const [position, setPosition] = useState<number>();
  const [selected, setSelected] = useState<string>();
  const frame = run?.frames.at(position ?? -1);
  const marks = useMemo(() => marksOfFrame(frame), [frame]);

  const replace = (history: Tick[]) => {
    setTicks(history);
    setPosition(undefined);
  };
  const tick = () => {
    // A tick that the server refused has no frame, and is dropped.
    const kept = position !== undefined ? position + 1 : error ? run?.frames.length : undefined;
    replace([...ticks.slice(0, kept), next]);
    setNext({ ...next, variables: {}, signals: [] });
  };
  useKeys({ t: tick, r: () => replace([]) });
  const toggleSignal = (name: string) =>
    setNext({
      ...next,
      signals: next.signals.includes(name) ? next.signals.filter((s) => s !== name) : [...next.signals, name],
    });

  if (!run) {
    return (
      <main className="stage">
        {error && (
          <Empty icon={CircleAlert} title="This tree cannot run yet">
            <pre>{error}</pre>
          </Empty>
        )}
      </main>
    );
  }
  return (
    <>
      <aside className="side left wide scroll">
        <Section title="Results in the next tick">
          {run.controls.map((control) => (
            <ControlRow
              key={control.name}
              control={control}
              value={next.results[control.name] ?? control.default}
              onChange={(value) => setNext({ ...next, results: { ...next.results, [control.name]: value } })}
            />
          ))}
          {run.controls.length === 0 && <p className="help">This tree asks nothing of the game.</p>}
        </Section>
        {run.variables.length > 0 && (
          <Section title="Set before the next tick">
            {run.variables.map((name) => (
              <div className="control" key={name}>
                <span className="grow code">${name}</span>
                <TextInput
                  label={`Set ${name}`}
                  value={next.variables[name] ?? ""}
                  placeholder="keep"
                  onChange={(text) => setNext({ ...next, variables: { ...next.variables, [name]: text } })}
                />
              </div>
            ))}
          </Section>
        )}
        {run.signals.length > 0 && (
          <Section title="Send before the next tick">
            <div className="chips">
              {run.signals.map((name) => (
                <Button
                  key={name}
                  icon={Bell}
                  label={name}
                  pressed={next.signals.includes(name)}
                  onClick={() => toggleSignal(name)}
                />
              ))}
            </div>
          </Section>
        )}
      </aside>
      <main className="stage">
        <div className="stage-bar">
          <h1>{tree}</h1>
          <span className="grow" />
          <span className="muted">A tick lasts</span>
          <TextInput label="Length of a tick" value={next.dt} onChange={(dt) => setNext({ ...next, dt })} />
          <Button icon={RotateCcw} label="Restart" disabled={ticks.length === 0} onClick={() => replace([])} />
          <Button icon={StepForward} label="Tick" primary onClick={tick} />
        </div>
        {error && (
          <div className="banner" data-state="error" role="alert">
            {error}
          </div>
        )}
        <Graph root={run.tree.root} marks={marks} selected={selected} onSelect={setSelected} />
        <Timeline frames={run.frames} rootOf={() => run.tree.root} position={position} onSeek={setPosition} />
      </main>
      <aside className="side right scroll">
        {frame ? (
          <FrameDetails frame={frame} root={run.tree.root} selected={selected} onSelect={setSelected} />
        ) : (
          <Empty icon={StepForward} title="Try it without the game">
            <p>
              Choose what each leaf gives, then press <kbd>T</kbd> to tick.
            </p>
          </Empty>
        )}
      </aside>
    </>
  );
}

export function Stepper() {
  const file = useEditor(fileIn);
  const doc = useEditor(docIn);
  if (file && doc && !isMachine(doc)) return <Session file={file} tree={nameOf(doc, file.path)} />;
  return (
    <main className="stage">
      <Empty icon={StepForward} title="No tree to step">
        <p>Open one in the editor first.</p>
      </Empty>
    </main>
  );
}
