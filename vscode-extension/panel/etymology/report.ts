/** The report of soinen_model/etymology/report.py. */

export interface Language {
  id: string;
  name: string;
  parent: string | null;
}

export interface Origin {
  kind: "inherited" | "borrowed" | "unknown";
  source: string | null;
  belief: number;
  atom: string;
}

/** An ancestor's has no `form`. The strongest of the `origins` comes first. */
export interface Etymology {
  language: string;
  form: string | null;
  word: string;
  cognate_set: string;
  belief: number;
  atom: string;
  origins: Origin[];
  history: string;
  undecided: boolean;
}

export interface Concept {
  id: string;
  name: string;
  etymologies: Etymology[];
}

export interface Report {
  phase: string;
  languages: Language[];
  concepts: Concept[];
}
