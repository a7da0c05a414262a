import { ExternalLink } from "lucide-react";
import { names, valuesOf } from "../model/complete";
import { fieldOf, isMachine, putOptional, textOf } from "../model/fields";
import { type Home, likenessOf, templateOf } from "../model/names";
import { declaredIn } from "../model/variables";
import type { Field } from "../types";
import { Button } from "../ui/controls";
import { descendTo, setDocFields } from "./edits";
import { Labelled, Pairs, TextInput } from "./inputs";
import { useScope } from "./offers";
import { useHomes } from "./refactor";

const setter =
  ({ doc }: Home, key: string) =>
  (value: string | Field[]) =>
    setDocFields(putOptional(doc.fields, key, value), `${doc.id} ${key}`);

/** Names the template of a tree that has no nodes of its own. */
export function TemplateField({ home }: { home: Home }) {
  const homes = useHomes();
  const like = textOf(home.doc.fields, "like");
  if (home.doc.root && !like) return null;
  const template = likenessOf(home, homes);
  const others = homes.filter(({ doc }) => doc !== home.doc && !isMachine(doc));
  return (
    <>
      <Labelled label="Like" help="A template, whose nodes and variables this tree has.">
        <TextInput
          label="Like"
          value={like}
          complete={names(others.map(({ name }) => ({ text: name })))}
          onChange={setter(home, "like")}
        />
      </Labelled>
      {template && <Button icon={ExternalLink} label="Open the template" onClick={() => descendTo(template)} />}
    </>
  );
}

/** Edits the values that a tree gives its template's parameters. */
export function Constants({ home }: { home: Home }) {
  const template = templateOf(home, useHomes());
  const scope = useScope(template.doc);
  const fields = fieldOf(home.doc.fields, "with")?.fields ?? [];
  if (!fieldOf(home.doc.fields, "like") && fields.length === 0) return null;
  return (
    <Pairs
      title="Constants"
      noun="a constant"
      fields={fields}
      onChange={setter(home, "with")}
      known={declaredIn(template.doc, "params").filter((param) => !param.out)}
      complete={(param) => names(valuesOf(param, scope))}
    />
  );
}
