/** The report of soinen_model/soundlaws/report.py, and the look-ups that its views share. */

import { computed } from "@preact/signals";
import { type Claim, findings, kept } from "../project/state";

export interface Named {
  id: string;
  name: string;
}

export interface Word {
  id: string;
  language: string;
  concept: string;
  sounds: string[];
  spelling: string;
  loan: boolean;
  path: string | null;
  line: number | null;
}

export interface Alignment {
  id: string;
  rows: { form: string; sounds: string[] }[];
  proto: string[];
  beliefs: number[];
}

export type Site = [alignment: string, column: number];
export type Supported = Claim & { support: Site[] };
export type ProtoSound = Supported & { sound: string; kind: string; features: string[] };
export type Correspondence = Supported & { id: string; sounds: string[]; frequency: number };
export type Reconstruction = Supported & { correspondence: string; proto: string };
export type Context = Supported & { correspondence: string; left: string; right: string };

export interface Law extends Supported {
  language: string;
  proto: string;
  reflex: string;
  left: string;
  right: string;
  text: string;
  examples: string[];
  counterexamples: Site[];
}

export interface Report {
  languages: Named[];
  concepts: Named[];
  forms: Word[];
  alignments: Alignment[];
  inventory: ProtoSound[];
  correspondences: Correspondence[];
  reconstructions: Reconstruction[];
  contexts: Context[];
  laws: Law[];
}

export const GAP = "-";
export const ANYTHING = "anything";

/** The filter that laws and correspondences share, and that the inventory sets. */
export const protoSound = kept("proto", "");
export const chosenForm = kept("form", "");
export const chosenConcept = kept("concept", "");
export const wordSearch = kept("words.search", "");

export const report = computed(() => findings.value?.report as Report);

export const index = computed(() => {
  const { languages, concepts, forms, alignments, correspondences, reconstructions, contexts } = report.value;
  return {
    languages: new Map(languages.map(({ id, name }) => [id, name])),
    concepts: new Map(concepts.map(({ id, name }) => [id, name])),
    forms: byId(forms),
    alignments: byId(alignments),
    correspondences: byId(correspondences),
    formsOf: grouped(forms, ({ concept }) => [concept]),
    alignmentsOf: grouped(alignments, ({ rows }) => rows.map(({ form }) => form)),
    reconstructionsOf: grouped(reconstructions, ({ correspondence }) => [correspondence]),
    contextsOf: grouped(contexts, ({ correspondence }) => [correspondence]),
  };
});

export function languageName(id: string): string {
  return index.value.languages.get(id) ?? id;
}

export function wordsOf({ rows }: Alignment): Word[] {
  return rows.flatMap(({ form }) => index.value.forms.get(form) ?? []);
}

export function glossOf(alignment: Alignment): string {
  const concepts = new Set(wordsOf(alignment).map(({ concept }) => index.value.concepts.get(concept) ?? concept));
  return `‘${[...concepts].join(", ")}’`;
}

export function shown(sound: string): string {
  return sound === GAP ? "∅" : sound;
}

export function protoSoundOptions(): [string, string][] {
  const sounds = report.value.inventory.map(({ sound }) => sound).sort((a, b) => a.localeCompare(b));
  return [...sounds, GAP].map((sound) => [sound, `*${shown(sound)}`]);
}

export function grouped<Item>(items: Item[], keysOf: (item: Item) => string[]): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) {
    for (const key of keysOf(item)) {
      groups.get(key)?.push(item) ?? groups.set(key, [item]);
    }
  }
  return groups;
}

function byId<Item extends { id: string }>(items: Item[]): Map<string, Item> {
  return new Map(items.map((item) => [item.id, item]));
}
