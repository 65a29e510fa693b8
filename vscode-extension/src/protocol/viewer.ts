/** The panel's requests. psl_lsp/server/viewer/protocol.py and psl_lsp/explain/views.py say what each field means. */

export type Direction = "up" | "down";
export type DecisionKind = "fix" | "prefer" | "reject" | "add" | "release" | "remove";

/** Lines and columns count from 1. */
export interface Place {
  path: string;
  line: number;
  column: number;
}

export type Text = { text: string; atom: string | null }[];

export interface Page<Item> {
  items: Item[];
  total: number;
}

export interface Atom {
  atom: string;
  predicate: string;
  arguments: string[];
  label: string;
  kind: "target" | "observed" | "unlisted";
  value: number;
  words: string;
  truth: number | null;
  undecided: boolean | null;
  place: Place | null;
  decision: DecisionKind | null;
}

export interface Rule {
  number: number;
  label: string;
  text: string;
  description: string;
  weight: number | null;
  place: Place | null;
}

export interface GroundRule {
  row: number;
  rule: Rule;
  state: "violated" | "binding" | "slack";
  active: boolean;
  distance: number;
  raw: Text;
  arithmetic: string;
}

export interface Reason {
  ground: GroundRule;
  direction: Direction;
  force: number;
  opening: string;
  particulars: Text;
}

export interface ReasonGroup {
  rule: Rule;
  count: number;
  active: number;
  force: number;
  reasons: Reason[];
}

export interface Side {
  direction: Direction;
  question: string;
  answer: string;
  force: number;
  boundForce: number;
  groups: ReasonGroup[];
}

export interface Range {
  low: number;
  high: number;
  undecided: boolean;
  sentence: string;
}

export interface Explanation {
  atom: Atom;
  sentence: string;
  down: Side;
  up: Side;
  pushes: Page<{ atom: Atom; direction: Direction; force: number }>;
}

export interface Chain {
  direction: Direction;
  links: { atom: Atom; reason: Reason }[];
  observations: Atom[];
  ending: Text;
}

export interface Edge {
  row: number;
  atom: string;
  direction: Direction;
  both: boolean;
  force: number;
  active: boolean;
}

export interface Graph {
  atoms: Atom[];
  groundRules: GroundRule[];
  edges: Edge[];
  omitted: Record<string, number>;
}

export interface Predicate {
  name: string;
  parameters: string[];
  targets: number;
  observations: number;
  hasTruth: boolean;
  hidden: boolean;
}

export interface RuleSummary {
  rule: Rule;
  groundings: number;
  active: number;
  violated: number;
  distance: number;
  meanDistance: number;
  cost: number;
}

export interface AtomQuery {
  search: string;
  predicate: string;
  arguments: string[];
  kind: "all" | "targets" | "observations" | "undecided";
  sort: "name" | "belief" | "error";
  descending: boolean;
}

export interface RunSummary {
  status: string;
  objective: number | null;
  targets: number;
  groundRules: number;
  seconds: number;
  decisions: number;
}

export interface Trial {
  values: Record<string, number>;
  weights: Record<string, number>;
  off: number[];
}

/** A run is named `current`, `previous`, `trial`, or `saved:` and a name. */
export interface Overview {
  shown: string | null;
  summary: RunSummary | null;
  trial: Trial | null;
  predicates: Predicate[];
  hasPrevious: boolean;
  canUndo: boolean;
  canRedo: boolean;
}

export interface Decision {
  kind: DecisionKind;
  atom: string;
  value: number | null;
}

export interface Move {
  atom: string;
  before: number | null;
  after: number | null;
}

export interface Comparison {
  before: RunSummary;
  after: RunSummary;
  moves: Page<Move>;
  undecided: number;
}

export interface SavedRun {
  name: string;
  savedAt: string;
  summary: RunSummary;
}

export interface Problem {
  message: string;
  place: Place | null;
  related: Problem[];
}

export interface Failure {
  kind: "no-run" | "usage" | "conflict" | "model";
  message: string;
  problems: Problem[];
}

export interface Reply<Result> {
  result?: Result;
  failure?: Failure;
}

export interface Score {
  predicate: string;
  family: string;
  metric: string;
  value: number;
  before: number | null;
  lowerIsBetter: boolean;
  primary: boolean;
}

export interface Contribution {
  rule: Rule;
  metric: string;
  without: number;
  gain: number;
}

export interface Paging {
  offset: number;
  limit: number;
}

export interface RunPair {
  before?: string;
  after?: string;
}

type Nothing = Record<string, never>;

/** For each name, its parameters and its result. The editor adds the model. */
interface Requests {
  overview: [Nothing, Overview];
  atoms: [AtomQuery & Paging, Page<Atom>];
  explanation: [{ atom: string }, Explanation];
  reasons: [{ atom: string; rule: number; direction: Direction } & Paging, Page<Reason>];
  range: [{ atom: string }, Range];
  chains: [{ atom: string }, Chain[]];
  graph: [{ atoms: string[]; limit: number }, Graph];
  graphml: [{ atoms: string[]; limit: number }, string];
  rules: [Nothing, RuleSummary[]];
  groundRules: [{ rule: number } & Paging, Page<GroundRule>];
  subject: [{ uri: string; line: number; character: number }, { rule: number | null; atom: string | null }];
  decisions: [Paging, Page<Decision & { atoms: number | null }>];
  decide: [Decision, Overview];
  undo: [Nothing, Overview];
  redo: [Nothing, Overview];
  whatIf: [Trial, Overview];
  compare: [RunPair & Paging, Comparison];
  scores: [Nothing, Score[]];
  contributions: [{ metric: string }, Contribution[]];
  show: [{ run: string }, Overview];
  runs: [Nothing, SavedRun[]];
  saveRun: [{ name: string }, SavedRun[]];
  deleteRun: [{ name: string }, SavedRun[]];
  export: [{ folder: string }, string];
}

export type RequestName = keyof Requests;
export type Params<Name extends RequestName> = Requests[Name][0];
export type Result<Name extends RequestName> = Requests[Name][1];
