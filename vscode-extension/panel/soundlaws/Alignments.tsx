/** Aligned cognate sets, under their reconstruction. */

import type { ComponentChildren } from "preact";
import { Button, Some } from "../parts/controls";
import { belief, counted } from "../parts/format";
import { shade } from "../project/claims";
import { tab } from "../project/state";
import {
  type Alignment,
  chosenConcept,
  chosenForm,
  GAP,
  glossOf,
  grouped,
  index,
  languageName,
  type Site,
  type Word,
  wordSearch,
  wordsOf,
} from "./report";

interface CardProps {
  alignment: Alignment;
  columns?: number[];
  isFocal?(word: Word): boolean;
  children?: ComponentChildren;
}

/** The cognate sets in which a claim is borne out, or is not. The row of `language` stands out. */
export function Sites({ title, sites, language }: { title: string; sites: Site[]; language?: string }) {
  const sets = [...grouped(sites, ([id]) => [id])];
  const card = ([id, own]: [string, Site[]]) => {
    const alignment = index.value.alignments.get(id);
    const columns = own.map(([, column]) => column);
    const isFocal = language === undefined ? undefined : (word: Word) => word.language === language;
    return alignment && <AlignmentCard key={id} alignment={alignment} columns={columns} isFocal={isFocal} />;
  };
  return (
    <section aria-label={title}>
      <h2>
        {title}
        <span class="muted">{sets.length > 0 ? `in ${counted(sets.length, "cognate set")}` : "none"}</span>
      </h2>
      <div class="cards">
        <Some items={sets} few={8} show={card} />
      </div>
    </section>
  );
}

export function AlignmentCard({ alignment, columns = [], isFocal, children }: CardProps) {
  const words = wordsOf(alignment);
  const marked = (column: number) => (columns.includes(column) ? "marked" : "");
  return (
    <figure class="alignment">
      <figcaption>
        <Button
          look="link"
          title="Show among the words"
          onClick={() => showWord(words.find((word) => isFocal?.(word)) ?? words[0])}
        >
          {glossOf(alignment)}
        </Button>
        {children}
      </figcaption>
      <table>
        <tbody>
          <tr class="proto">
            <th>*</th>
            {alignment.proto.map((sound, column) => {
              const value = alignment.beliefs[column] ?? 0;
              return (
                <td
                  key={column}
                  class={`shaded ${marked(column)}`}
                  style={shade(value)}
                  title={`Belief ${belief(value)}`}
                >
                  {sound}
                </td>
              );
            })}
          </tr>
          {alignment.rows.map(({ form, sounds }) => {
            const word = index.value.forms.get(form);
            return (
              <tr key={form} class={word && isFocal?.(word) ? "focal" : undefined}>
                <th title={word?.spelling}>{word && languageName(word.language)}</th>
                {sounds.map((sound, column) => (
                  <td key={column} class={`${marked(column)} ${sound === GAP ? "gap" : ""}`}>
                    {sound}
                  </td>
                ))}
              </tr>
            );
          })}
        </tbody>
      </table>
    </figure>
  );
}

function showWord(word: Word | undefined): void {
  chosenConcept.value = word?.concept ?? "";
  chosenForm.value = word?.id ?? "";
  wordSearch.value = "";
  tab.value = "Words";
}
