// Generated from psl_lsp.server.viewer.protocol by tests/vscode/test_protocol.py. Do not edit.

export interface Params {
  model: string;
}

export interface Overview {
  shown: string | null;
  summary: RunSummary | null;
  trial: Trial | null;
  predicates: PredicateSummary[];
  hasPrevious: boolean;
  canUndo: boolean;
  canRedo: boolean;
}

export interface AtomsParams {
  model: string;
  offset?: number;
  limit?: number;
  search?: string;
  predicate?: string;
  arguments?: string[];
  kind?: "all" | "targets" | "observations" | "undecided";
  sort?: "name" | "belief" | "error";
  descending?: boolean;
}

export interface Page<Item> {
  items: Item[];
  offset: number;
  total: number;
}

export interface AtomParams {
  model: string;
  atom: string;
}

export interface Explanation {
  atom: Atom;
  sentence: string;
  range: Range | null;
  down: Side;
  up: Side;
  pushes: Page<Push>;
}

export interface ReasonsParams {
  model: string;
  offset?: number;
  limit?: number;
  atom: string;
  rule: number;
  direction: "up" | "down";
}

export interface Range {
  low: number;
  high: number;
  undecided: boolean;
  sentence: string;
}

export interface GraphParams {
  model: string;
  atoms: string[];
  limit?: number;
}

export interface Graph {
  atoms: Atom[];
  groundRules: GroundRule[];
  edges: Edge[];
  omitted: Record<string, number>;
}

export interface GroundRulesParams {
  model: string;
  offset?: number;
  limit?: number;
  rule: number;
}

export interface CursorParams {
  model: string;
  uri: string;
  line: number;
  character?: number;
}

export interface Subject {
  rule: number | null;
  atom: string | null;
}

export interface Paged {
  model: string;
  offset?: number;
  limit?: number;
}

export interface DecideParams {
  model: string;
  kind: "fix" | "prefer" | "reject" | "add" | "release" | "remove";
  atom: string;
  value?: number | null;
}

export interface WhatIfParams {
  model: string;
  values?: Record<string, number>;
  weights?: Record<string, number>;
  off?: number[];
}

export interface CompareParams {
  model: string;
  offset?: number;
  limit?: number;
  before?: string;
  after?: string;
}

export interface Comparison {
  before: RunSummary;
  after: RunSummary;
  moves: Page<Move>;
  undecided: number;
}

export interface MetricParams {
  model: string;
  metric?: string;
}

export interface ShowParams {
  model: string;
  run: string;
}

export interface NameParams {
  model: string;
  name: string;
}

export interface ExportParams {
  model: string;
  folder: string;
}

export interface AtomQuery {
  search: string;
  predicate: string;
  arguments: string[];
  kind: "all" | "targets" | "observations" | "undecided";
  sort: "name" | "belief" | "error";
  descending: boolean;
}

export interface Failure {
  kind: "no-run" | "usage" | "conflict" | "model";
  message: string;
  problems: Problem[];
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
  decision: "fix" | "prefer" | "reject" | "add" | "release" | "remove" | null;
}

export interface Side {
  direction: "up" | "down";
  question: string;
  answer: string;
  force: number;
  boundForce: number;
  groups: ReasonGroup[];
}

export interface Reason {
  ground: GroundRule;
  direction: "up" | "down";
  force: number;
  opening: string;
  particulars: Piece[];
}

export interface Chain {
  direction: "up" | "down";
  links: Link[];
  observations: Atom[];
  ending: Piece[];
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

export interface GroundRule {
  row: number;
  rule: Rule;
  state: "violated" | "binding" | "slack";
  active: boolean;
  distance: number;
  cost: number;
  raw: Piece[];
  arithmetic: string;
  atoms: Atom[];
}

export interface Decision {
  kind: "fix" | "prefer" | "reject" | "add" | "release" | "remove";
  atom: string;
  value: number | null;
  atoms: number | null;
}

export interface RunSummary {
  status: string;
  objective: number | null;
  targets: number;
  groundRules: number;
  seconds: number;
  decisions: number;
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

export interface SavedRun {
  name: string;
  savedAt: string;
  summary: RunSummary;
}

export interface Trial {
  values: Record<string, number>;
  weights: Record<string, number>;
  off: number[];
}

export interface PredicateSummary {
  name: string;
  parameters: string[];
  description: string;
  targets: number;
  observations: number;
  hasTruth: boolean;
  hidden: boolean;
}

export interface Push {
  atom: Atom;
  direction: "up" | "down";
  force: number;
}

export interface Edge {
  row: number;
  atom: string;
  direction: "up" | "down";
  both: boolean;
  force: number;
  active: boolean;
}

export interface Rule {
  number: number;
  name: string;
  label: string;
  text: string;
  description: string;
  weight: number | null;
  squared: boolean;
  place: Place | null;
}

export interface Move {
  atom: string;
  before: number | null;
  after: number | null;
}

export interface Problem {
  message: string;
  place: Place | null;
  related: Problem[];
}

export interface Place {
  path: string;
  line: number;
  column: number;
}

export interface ReasonGroup {
  rule: Rule;
  count: number;
  active: number;
  violated: number;
  force: number;
  cost: number;
  reasons: Reason[];
}

export interface Piece {
  text: string;
  atom: string | null;
}

export interface Link {
  atom: Atom;
  reason: Reason;
}

export interface Requests {
  overview: [Params, Overview];
  atoms: [AtomsParams, Page<Atom>];
  explanation: [AtomParams, Explanation];
  reasons: [ReasonsParams, Page<Reason>];
  range: [AtomParams, Range];
  chains: [AtomParams, Chain[]];
  graph: [GraphParams, Graph];
  graphml: [GraphParams, string];
  rules: [Params, RuleSummary[]];
  groundRules: [GroundRulesParams, Page<GroundRule>];
  subject: [CursorParams, Subject];
  decisions: [Paged, Page<Decision>];
  decide: [DecideParams, Overview];
  undo: [Params, Overview];
  redo: [Params, Overview];
  whatIf: [WhatIfParams, Overview];
  compare: [CompareParams, Comparison];
  scores: [Params, Score[]];
  contributions: [MetricParams, Contribution[]];
  show: [ShowParams, Overview];
  runs: [Params, SavedRun[]];
  saveRun: [NameParams, SavedRun[]];
  deleteRun: [NameParams, SavedRun[]];
  export: [ExportParams, string];
}
