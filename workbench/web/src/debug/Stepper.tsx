import { CircleAlert, RotateCcw, StepForward } from "lucide-react";
import { useMemo, useState } from "react";
import { docIn, fileIn, type OpenFile, useEditor } from "../editor/files";
import { Choice, TextInput } from "../editor/inputs";
import { Graph } from "../graph/Graph";
import { KindIcon } from "../graph/KindIcon";
import { isMachine, nameOf } from "../model/fields";
import { Button, Empty, Section } from "../ui/controls";
import { useKeys } from "../ui/keys";
import { StateIcon } from "../ui/StateIcon";
import { FrameDetails } from "./FrameDetails";
import { gistOf, marksOfFrame, sceneOf } from "./scene";
import { useStepping } from "./stepping";
import { byVersion } from "./store";
import { Timeline } from "./Timeline";
import type { Control, Tick } from "./types";

const results = { S: "success", F: "failure", R: "running" } as const;

const icons: Record<string, string> = { scorer: "utility", value: "set" };

function ControlRow({
  control: { name, role, letters },
  value,
  onChange,
}: {
  control: Control;
  value: string;
  onChange: (value: string) => void;
}) {
  return (
    <div className="control" title={name}>
      <KindIcon kind={icons[role] ?? role} />
      <span className="wrap">{name}</span>
      {role === "scorer" || role === "value" ? (
        <Choice label={name} value={value} suggestions={[...letters]} onChange={onChange} />
      ) : role === "signal" ? (
        <button
          type="button"
          className="chip"
          aria-label={`Send ${name}`}
          aria-pressed={value === "S"}
          onClick={() => onChange(value === "S" ? "F" : "S")}
        >
          send
        </button>
      ) : (
        <span className="segments">
          {(["S", "F", "R"] as const)
            .filter((letter) => letters.includes(letter))
            .map((letter) => (
              <button
                type="button"
                key={letter}
                data-state={results[letter]}
                title={results[letter]}
                aria-label={`${name}: ${results[letter]}`}
                aria-pressed={letter === value}
                onClick={() => onChange(letter)}
              >
                <StateIcon state={results[letter]} />
              </button>
            ))}
        </span>
      )}
    </div>
  );
}

function Session({ file, tree }: { file: OpenFile; tree: string }) {
  const { ticks, next, setTicks, setNext, run, error } = useStepping(file, tree);
  const [position, setPosition] = useState<number>();
  const [selected, setSelected] = useState<string>();
  const frame = run?.frames.at(position ?? -1);
  const graphs = useMemo(() => byVersion(run ? [run.tree, ...run.called] : []), [run]);
  const scene = run && sceneOf(frame ?? run.tree, graphs);
  const marks = useMemo(() => scene && marksOfFrame(scene, frame), [scene, frame]);

  const replace = (history: Tick[]) => {
    setTicks(history);
    setPosition(undefined);
  };
  const tick = () => {
    // A tick that the server refused has no frame, and this one takes its place.
    const kept = position !== undefined ? position + 1 : error ? run?.frames.length : undefined;
    replace([...ticks.slice(0, kept), next]);
    const sent = run?.controls.filter(({ role }) => role === "signal").map(({ key }) => [key, "F"]) ?? [];
    setNext({ ...next, variables: {}, results: { ...next.results, ...Object.fromEntries(sent) } });
  };
  useKeys({ t: tick, r: () => replace([]) });

  if (!run || !scene || !marks) {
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
              key={control.key}
              control={control}
              value={[...control.letters].find((letter) => letter === next.results[control.key]) ?? control.default}
              onChange={(value) => setNext({ ...next, results: { ...next.results, [control.key]: value } })}
            />
          ))}
          {run.controls.length === 0 && <p className="help">This tree asks nothing of the game.</p>}
        </Section>
        {run.variables.length > 0 && (
          <Section title="Set before the next tick">
            {run.variables.map((name) => (
              <div className="control" key={name}>
                <span className="grow code" title={name}>
                  ${name}
                </span>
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
        {run.notes?.map((note) => (
          <p className="complaint" data-state="note" key={note}>
            {note}
          </p>
        ))}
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
        <Graph
          root={scene.root}
          marks={marks}
          follow={gistOf(scene, frame)?.node.id}
          selected={selected}
          onSelect={setSelected}
        />
        <Timeline frames={run.frames} graphs={graphs} position={position} onSeek={setPosition} />
      </main>
      <aside className="side right scroll">
        {frame ? (
          <FrameDetails frame={frame} scene={scene} selected={selected} onSelect={setSelected} />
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
  if (file && doc && !isMachine(doc))
    return <Session key={nameOf(doc, file.path)} file={file} tree={nameOf(doc, file.path)} />;
  return (
    <main className="stage">
      <Empty icon={StepForward} title="No tree to step">
        <p>Open one in the editor first.</p>
      </Empty>
    </main>
  );
}
