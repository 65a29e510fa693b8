/** Which views show the report of which pipeline. */

import { etymologyViews } from "../etymology/Etymologies";
import { soundLawViews } from "../soundlaws/views";
import type { View } from "./state";
import { type Layout, tableViews } from "./Tables";

const LOANS: Record<string, Layout> = {
  pairs: {
    columns: ["concept", "word_1", "word_2", "inherited"],
    statement: (row) => `${row.word_1} and ${row.word_2} are linked by borrowing`,
    beliefTitle: "Borrowed",
    showsAll: true,
  },
  loans: {
    columns: ["word", "language", "concept"],
    statement: (row) => `${row.word} is a loan, or the source of one`,
  },
  correspondences: {
    columns: ["language_1", "sound_1", "language_2", "sound_2"],
    statement: (row) => `${row.language_1} ${row.sound_1} corresponds to ${row.language_2} ${row.sound_2}`,
  },
};

const MORPHOLOGY: Record<string, Layout> = {
  suffixes: {
    columns: ["suffix", "language", "words", "examples"],
    statement: (row) => `-${row.suffix} is a suffix`,
  },
  splits: {
    columns: ["word", "concept", "stem", "suffix"],
    statement: (row) => (row.suffix ? `${row.word} is ${row.stem} + ${row.suffix}` : `${row.word} has no suffix`),
  },
};

const VIEWS = new Map<string, (report: never) => View[]>([
  ["soundlaws", soundLawViews],
  ["etymology", etymologyViews],
  ["loans", (report) => tableViews(report, LOANS)],
  ["morphology", (report) => tableViews(report, MORPHOLOGY)],
]);

export function viewsOf(pipeline: string, report: unknown): View[] {
  return (VIEWS.get(pipeline) ?? tableViews)(report as never);
}
