import { Search, TextSearch, X } from "lucide-react";
import { type ReactNode, useDeferredValue, useMemo, useRef } from "react";
import { create } from "zustand";
import { KindIcon } from "../graph/KindIcon";
import { counted, describe, matches } from "../model/describe";
import { type Home, isSame, type Name, referenceTo, type Use, usesIn } from "../model/names";
import { flatten } from "../model/tree";
import { IconButton, Section } from "../ui/controls";
import { useKeys } from "../ui/keys";
import { goTo, useEditor } from "./files";
import { NameInput } from "./inputs";
import { rename, useHomes } from "./refactor";

/** `names` are those that one thing has had, the latest first, since undo may bring any of them back. */
const useFind = create<{ query: string; names: Name[] }>(() => ({ query: "", names: [] }));

const mostRows = 200;
const mostNames = 20;

const showUses = (name: Name) => useFind.setState({ names: [name] });

const spellName = ({ sort, text }: Name) => (sort === "variable" ? referenceTo(text) : text);

export function UsesChip({ name, of }: { name: Name; of?: string }) {
  return (
    <button
      type="button"
      className="chip"
      title={`Find the uses of the ${name.sort} ${name.text}`}
      onClick={() => showUses(name)}
    >
      {spellName(name)} <span className="muted">{of ? `${name.sort} of ${of}` : name.sort}</span>
    </button>
  );
}

export function UsesButton({ name }: { name: Name }) {
  return <IconButton icon={TextSearch} label={`Find the uses of ${name.text}`} onClick={() => showUses(name)} />;
}

type Hit = Omit<Use, "name"> & { home: Home };

function Hits({ hits }: { hits: Hit[] }) {
  const current = useEditor((state) => state.selected);
  const rows = new Map(hits.map((hit) => [`${hit.home.path} ${hit.home.doc.id} ${hit.node?.id ?? hit.state}`, hit]));
  const shown = [...rows].slice(0, mostRows);
  return (
    <div className="rows">
      {shown.map(([key, { home, node, state, declares }], i) => (
        <div key={key} className="hit">
          {home !== shown[i - 1]?.[1].home && (
            <p className="help grow" title={home.path}>
              <b>{home.name}</b> {home.path}
            </p>
          )}
          <button
            type="button"
            className="row"
            aria-current={current !== undefined && current === (node?.id ?? state)}
            title={node && `${describe(node).title}\n${describe(node).detail}`}
            onClick={() => goTo({ path: home.path, document: home.doc.id, selected: node?.id ?? state })}
          >
            <KindIcon kind={node?.kind ?? (state ? "in_state" : "subtree")} />
            <span className="grow">
              {node ? describe(node).title : (state ?? (declares ? "Declaration" : "Settings"))}
            </span>
          </button>
        </div>
      ))}
      {rows.size > mostRows && <p className="help">And {rows.size - mostRows} more.</p>}
    </div>
  );
}

function Uses({ name, hits }: { name: Name; hits: Hit[] }) {
  return (
    <Section
      title={`Uses of the ${name.sort}`}
      action={<IconButton icon={X} label="Close the uses" onClick={() => useFind.setState({ names: [] })} />}
    >
      <NameInput
        label="Rename everywhere"
        value={name.text}
        onRename={(text) =>
          rename(name, text) && useFind.setState(({ names }) => ({ names: [{ ...name, text }, ...names] }))
        }
      />
      <p className="help">{counted(hits.length, "use")}. Change the name to rename them all.</p>
      <Hits hits={hits} />
    </Section>
  );
}

function Results({ query }: { query: string }) {
  const homes = useHomes();
  const known = useMemo(() => {
    const byKey = new Map(usesIn(homes).map(({ name }) => [`${name.sort} ${name.owner} ${name.text}`, name]));
    return [...byKey];
  }, [homes]);
  const named = known.filter(([, name]) => spellName(name).toLowerCase().includes(query.toLowerCase()));
  const hits = homes.flatMap((home) =>
    (home.doc.root ? flatten(home.doc.root) : [])
      .filter((node) => matches(node, query))
      .map((node) => ({ home, node })),
  );
  return (
    <>
      {named.length > 0 && (
        <Section title="Names">
          <div className="chips">
            {named.slice(0, mostNames).map(([key, name]) => (
              <UsesChip key={key} name={name} of={homes.find(({ doc }) => doc.id === name.owner)?.name} />
            ))}
          </div>
        </Section>
      )}
      <Section title={counted(hits.length, "node")}>
        <Hits hits={hits} />
      </Section>
    </>
  );
}

/** Searches the whole folder. Its children stand in the place of the results while there are none to show. */
export function Find({ children }: { children: ReactNode }) {
  const { query, names } = useFind();
  const homes = useHomes();
  const uses = useMemo(() => {
    const all = names.length > 0 ? usesIn(homes) : [];
    const each = names.map((name) => ({ name, hits: all.filter((use) => isSame(use.name, name)) }));
    return each.find(({ hits }) => hits.length > 0);
  }, [homes, names]);
  const wanted = useDeferredValue(query.trim());
  const input = useRef<HTMLInputElement>(null);
  useKeys({ "mod+shift+f": () => input.current?.select() });
  return (
    <>
      <label className="search boxed find">
        <Search />
        <input
          ref={input}
          aria-label="Find in the folder"
          placeholder="Find in the folder"
          value={query}
          onChange={(event) => useFind.setState({ query: event.target.value, names: [] })}
          onKeyDown={(event) => event.key === "Escape" && closeFind()}
        />
      </label>
      {uses || wanted ? (
        <div className="scroll found">{uses ? <Uses {...uses} /> : <Results query={wanted} />}</div>
      ) : (
        children
      )}
    </>
  );
}

export const closeFind = () => useFind.setState({ query: "", names: [] });
