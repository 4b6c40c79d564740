// The types that the front end's JSDoc comments name. docs/dashboard-api.md describes the API's.

declare const Chart: any;

type Child = Node | string | number | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | Function>;
type Query = Record<string, string | number | null | undefined>;
type Path = (string | number)[];
type KeyHandler = (key: string) => unknown;
type Cursor = string | number | null;
type Tone = 'plain' | 'accent' | 'good' | 'bad' | 'warn';

/** Where a page goes, and what its address says. The signal fires when the page is left. */
interface View {
  root: HTMLElement; names: string[]; query: Record<string, string>; signal: AbortSignal;
  drawn: () => void;
}
/** `keys` gives the order that each heading first asks for, with '-' before one that falls. */
interface Sorting { keys: Record<string, string>; now: string; change: (query: Record<string, string>) => void }
interface FormField { label: string; input: Attributes; engine?: boolean; lines?: boolean; choices?: string[] }
interface FormKind { purpose: string; engines: FormField[]; fields: FormField[]; plays?: boolean; nodes?: string }

interface Caller { name: string; role: string }
interface Session {
  live: boolean; games: {name: string, layouts: string[]}[]; kinds: string[]; caller: Caller | null;
}

/** From the name of a theme's variable to its colour. */
type Palette = (name: string) => string;
type Plot = (palette: Palette) => {
  type: string; height?: number; data: object; options: {scales: Record<string, any>, [name: string]: unknown};
};
/** `texts` stand for the points' values in tooltips. `marks` are dots with no line. */
interface Series {
  label: string; points: number[][]; texts?: string[]; colour?: string; dashed?: boolean; dots?: boolean;
  marks?: boolean;
}
interface LineOptions {
  x: string; y: string; range?: object; pick?: (x: number) => void; names?: string[]; lazy?: boolean;
}

interface Job {
  job: number; kind: string; state: string; game: string; title: string; engines: string[];
  limit: string; games: number; progress: number; seconds: number; seconds_left: number | null;
  created: number; headline: string; waiting: string; error: string; suspect: boolean;
  command: string; parent: number; step: string; queued: boolean; report: any;
  document: (string | {headings: string[], rows: string[][]})[];
  priority: number; submitter?: string; note?: string; seed: string; players: Engine[]; openings: string;
  blocked: string; start: string; book_sha256: string; data: DataSource[]; rerun: string | null; not_repeatable: string;
  reproducible: boolean; explains: boolean;
}
/** Lays out a kind's report around `result`, which is what its command prints. */
type Drawing<Report> = (report: Report, job: Job, result: Node) => Child;
interface DataSource { job?: number; path?: string }
interface Task {
  job: number; kind: string; first_unit: number; units: number; threads: number; attempt: number;
  seconds: number;
}
interface WorkerStatus {
  name: string; state: string; threads: number; simd: string; games: number; busy: number;
  games_per_second: number; leases: number; faults: number; forfeits: number; quarantine: string;
  platform: string; memory_mb: number; tasks: Task[];
}
interface Cluster { live: boolean; time: number; games_stored: number; running: Job[]; workers: WorkerStatus[] }

interface Estimate { elo: number; elo95: number; bound?: string }
interface MatchEstimate extends Estimate {
  elo95_is_unsound: boolean; elo_low: number | null; elo_high: number | null;
}
interface Commit { repository: string; hash: string; subject: string; committed: number; modified: boolean }
interface Build { machine: string; worker: string; seconds: number; error: string; log: string; bench: number }
interface Player extends Estimate {
  name: string; games: number; points: number; pool: string; group?: number; identity: string;
  version?: number; previous?: string; change?: number; change95?: number; regression?: boolean;
  other_names?: string[]; family?: string; commit?: Commit; order?: number;
}
interface Ratings { pending?: boolean; players: Player[]; notes: string[]; time: number }
interface Weight { name: string; value: number; error: number }
interface Engine {
  name: string; identity: string; kind: string; created: number; game?: string; parent?: string;
  job?: number; limit?: string; model?: string; hidden_units?: number; weights_sha256?: string;
  options: Record<string, string | number>; arguments?: string[]; weights?: Weight[];
  files?: {path: string, sha256: string}[];
  ancestors: {name: string, registered: boolean}[]; children: string[]; other_names: string[];
  aliases?: string[]; family?: string; commit?: Commit; builds?: Build[]; book_sha256?: string; data: DataSource[];
}
interface Comparison {
  pending?: boolean; a: Engine; b: Engine;
  pools: {pool: string, difference: Estimate, head_to_head: Estimate & {games: number, points: number} | null}[];
}

interface MatchReport extends MatchEstimate {
  games: number; engines: string[]; wins: number; draws: number; losses: number; penta: number[]; los: number;
  nelo: number; nelo95: number; trace: number[][]; verdict: string;
  llr: number; llr_lower: number; llr_upper: number; elo0: number; elo1: number; elo_model: string;
}
interface TournamentReport {
  format: string; notes: string[];
  players: (Player & {buchholz: number, sonneborn_berger: number})[];
  cross_table: ({points: number, games: number} | null)[][];
  rounds?: {pairings: string[][], bye: string | null}[];
}
interface BisectReport {
  culprit: string | null; verdict: string; confidence: number; no_loss_chance: number;
  versions: {name: string, chance: number}[];
  steps: (Estimate & {earlier: string, later: string, games: number})[];
}
interface Generation extends Estimate {
  generation: number; name: string; games: number; nodes: number; loss: number;
  validation_loss: number; gate_elo: number; promoted: boolean; seconds: number;
}
interface TrainReport { best: string; generations: Generation[]; players: Player[] }
interface RaceReport {
  best: string; decided: boolean; margin: number; confidence: number; games: number;
  players: (Estimate & {name: string, dropped_after: number | null})[];
}
interface ExploreReport {
  name: string; positions: number; value: number; solved: string | null; imported: {games: number} | null;
}
interface AnalysedLine { move: string; score: number; depth: number; pv: string[]; mate?: number }

interface Marked { name: string; low: number; high: number; marked: boolean }
interface GameGroup extends Marked {
  games: number; score: number; losses: number[]; side?: number; min_plies?: number; max_plies?: number;
}
type GroupKey = 'colour' | 'opponent' | 'length' | 'termination' | 'opening' | 'worker';
type Effort = 'moves' | 'depth' | 'nodes' | 'nps' | 'ms_per_move' | 'seconds_per_game';
interface Explanation extends Record<GroupKey, GameGroup[]> {
  pending?: boolean; job: number; engine: string; games: number; score: number; low: number; high: number;
  findings: {text: string}[]; notes: string[]; collapsed: number;
  phase: (Marked & {ahead: number, change: number, losses: number[]})[];
  speed: (Marked & {games: number, speed: number})[];
  engines: ({name: string} & Record<Effort, number | null>)[];
  collapses: {game: number, ply: number, engine: string, fen: string, move: string, before: number, after: number}[];
}

interface FitReport {
  model: string; loss: number; validation_loss: number | null; positions: number;
  positions_per_second: number; curve: number[]; weights?: Weight[]; engine?: string;
}
interface SpsaReport {
  parameters: {name: string, start: number, theta: number, min: number, max: number}[];
  trace: number[][]; engine?: string; games: number;
}
interface Effect {
  name: string; start: number; value: number; low: number; high: number; elo: number;
  elo95: number; effective: boolean; choices?: string[]; curve: number[][];
}
interface TuneReport {
  effects: Effect[]; check?: MatchEstimate; check_games: number;
  model_games: number; overrides: string; engine?: string;
}
interface SelfPlayReport {
  positions: number; first_player_wins: number; draws: number; first_player_score: number;
  first_player_score95: number; plies: number; plies95: number;
}

type Place = [x: number, y: number];
interface Board {
  game: string; hexagonal: boolean; size: number; ejects: boolean; seats: number; sides: number;
  cells: {name: string, at: Place}[];
}
interface Position { cells: string; seat: number; material: number[]; fen: string }
interface Step { kind: 'clone' | 'jump' | 'move' | 'push' | 'eject'; seat: number; from: Place; to: Place }
interface Draft { cells: string; seat: number; brush: string }
interface Move { move: string; seat: number; number: number; steps: Step[] }
interface GameResult { result: string; why: string }
interface BoardPosition {
  board: Board; start: string; line: Move[]; position: Position; moves: Move[]; ended: GameResult | null;
}
interface GamePage { games: GameSummary[]; next: string | null; unknown: {name: string, similar: string[]}[] }
interface GameSummary extends GameResult {
  job: number; number: number; game: string; players: string[]; winners: number[];
  material: number[]; plies: number; ending: string; reason: string;
}
interface Game extends GameSummary {
  opening_plies: number; board: Board; positions: Position[];
  moves: (Move & {score: number | null})[]; limits: string[]; blocked: string;
}

interface Tree {
  name: string; job: number; game: string; engines: string[]; positions: number; games: number; root: string;
  solved: string | null;
}
interface Playouts { games: number; win: {rate: number}; draw: {rate: number}; loss: {rate: number} }
interface Valued {
  value: number | null; size: number; proof: {outcome: string, text: string} | null; engine: string | null;
  played: {games: number, score: number | null} | null;
}
interface TreeMove extends Valued {
  move: string; line: string[]; results: Playouts | null; steps: Step[]; twin_of: string | null;
}
interface TreePosition extends Valued {
  name: string; game: string; blocked: string; root: string; board: Board; position: Position;
  ended: GameResult | null; moves: TreeMove[];
}
