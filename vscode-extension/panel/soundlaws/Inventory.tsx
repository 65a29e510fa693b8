/** The proto-sounds on the chart of the International Phonetic Alphabet. */

import { Button, Empty } from "../parts/controls";
import { belief } from "../parts/format";
import { BELIEVED, ClaimHeader, explain, shade } from "../project/claims";
import { kept, tab } from "../project/state";
import { Sites } from "./Alignments";
import { type ProtoSound, protoSound, report } from "./report";

/** In each cell, the sounds with the first feature of `pair` stand left of the others. */
interface Chart {
  title: string;
  rows: string[];
  columns: string[];
  pair: string[];
}

export const CHARTS: Chart[] = [
  {
    title: "Consonants",
    rows: "stop affricate nasal trill tap fricative approximant".split(" "),
    columns: `bilabial labio-dental dental alveolar post-alveolar retroflex alveolo-palatal palatal labio-palatal
      velar labio-velar uvular pharyngeal epiglottal glottal`.split(/\s+/),
    pair: ["voiceless", "voiced"],
  },
  {
    title: "Vowels",
    rows: "close near-close close-mid mid open-mid near-open open".split(" "),
    columns: "front near-front central near-back back".split(" "),
    pair: ["unrounded", "rounded"],
  },
];

const choice = kept("inventory.choice", "");

export function Inventory() {
  const { inventory } = report.value;
  const chosen = inventory.find(({ sound }) => sound === choice.value) ?? inventory[0];
  if (!chosen) {
    return <Empty icon="table" title="No proto-sound was found" />;
  }
  const others = inventory.filter((one) => !CHARTS.some((chart) => isOn(chart, one)));
  const open = (title: string) => () => {
    protoSound.value = chosen.sound;
    tab.value = title;
  };
  return (
    <div class="browser inventory">
      <div class="page listing">
        {CHARTS.map((chart) => (
          <ChartTable
            key={chart.title}
            chart={chart}
            sounds={inventory.filter((one) => isOn(chart, one))}
            chosen={chosen}
          />
        ))}
        {others.length > 0 && (
          <section>
            <h2>Other sounds</h2>
            <Sounds sounds={others} chosen={chosen} />
          </section>
        )}
        <p class="legend">
          Belief 0 <span /> 1
        </p>
      </div>
      <article key={chosen.atom} class="page" aria-label="Details" onFocusIn={() => (choice.value = chosen.sound)}>
        <ClaimHeader claim={chosen} note={chosen.features.join(" ")}>
          *{chosen.sound}
        </ClaimHeader>
        <p class="notes">
          <Button look="link" onClick={open("Laws")}>
            Its laws
          </Button>
          <Button look="link" onClick={open("Correspondences")}>
            Its correspondences
          </Button>
        </p>
        <Sites title="Examples" sites={chosen.support} />
      </article>
    </div>
  );
}

function ChartTable({ chart, sounds, chosen }: { chart: Chart; sounds: ProtoSound[]; chosen: ProtoSound }) {
  const having = (...wanted: string[]) =>
    sounds.filter(({ features }) => wanted.every((one) => features.includes(one)));
  const [rows = [], columns = []] = [chart.rows, chart.columns].map((axis) => axis.filter((one) => having(one).length));
  return (
    <section>
      <h2>{chart.title}</h2>
      <div class="chart">
        <table>
          <thead>
            <tr>
              <th />
              {columns.map((column) => (
                <th key={column} scope="col">
                  {column}
                </th>
              ))}
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <tr key={row}>
                <th scope="row">{row}</th>
                {columns.map((column) => (
                  <td key={column}>
                    <div>
                      {chart.pair.map((half) => (
                        <Sounds key={half} sounds={having(row, column, half)} chosen={chosen} />
                      ))}
                    </div>
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
    </section>
  );
}

function Sounds({ sounds, chosen }: { sounds: ProtoSound[]; chosen: ProtoSound }) {
  return (
    <div class="sounds">
      {sounds.map((one) => (
        <button
          key={one.atom}
          type="button"
          class={one.belief < BELIEVED ? "shaded doubtful" : "shaded"}
          style={shade(one.belief)}
          title={`*${one.sound}: belief ${belief(one.belief)}`}
          aria-pressed={one === chosen}
          onClick={() => (choice.value = one.sound)}
          onDblClick={() => explain(one)}
        >
          {one.sound}
        </button>
      ))}
    </div>
  );
}

function isOn({ rows, columns, pair }: Chart, { features }: ProtoSound): boolean {
  return [rows, columns, pair].every((axis) => features.some((feature) => axis.includes(feature)));
}
