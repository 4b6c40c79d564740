// The types that the front end's JSDoc comments name. docs/dashboard.md describes the API's.

declare const Chart: any;

type Child = Node | string | number | false | null | undefined | Child[];
type Attributes = Record<string, string | number | boolean | Function>;
type Query = Record<string, string | number | null | undefined>;
type Cursor = string | number | null;
type Tone = 'plain' | 'accent' | 'good' | 'bad' | 'warn';

/** Where a page goes, and what its address says. The signal fires when the page is left. */
interface View { root: HTMLElement; names: string[]; query: Record<string, string>; signal: AbortSignal }

/** From the name of a theme's variable to its colour. */
type Palette = (name: string) => string;
type Plot = (palette: Palette) => {
  type: string; data: object; options: {scales: Record<string, any>, [name: string]: unknown};
};
interface Series { label: string; points: number[][]; colour?: string; dashed?: boolean; dots?: boolean }
interface LineOptions { x: string; y: string; range?: object; pick?: (x: number) => void }

interface Job {
  job: number; kind: string; state: string; game: string; title: string; engines: string[];
  limit: string; games: number; progress: number; seconds: number; seconds_left: number | null;
  created: number; headline: string; waiting: string; error: string; suspect: boolean;
  command: string; parent: number; step: string; queued: boolean; report: any;
  document: (string | {headings: string[], rows: string[][]})[];
}
interface WorkerStatus {
  name: string; state: string; threads: number; simd: string; games: number; busy: number;
  games_per_second: number; leases: number; faults: number; forfeits: number; quarantine: string;
}
interface Cluster { live: boolean; time: number; games_stored: number; running: Job[]; workers: WorkerStatus[] }

interface Estimate { elo: number; elo95: number }
interface Player extends Estimate {
  name: string; games: number; points: number; pool: string; group?: number; bound?: string;
  version?: number; previous?: string; change?: number; regression?: boolean;
}
interface Ratings { pending?: boolean; players: Player[]; notes: string[]; time: number }
interface Weight { name: string; value: number; error: number }
interface Engine {
  name: string; identity: string; kind: string; created: number; game?: string; parent?: string;
  job?: number; limit?: string; model?: string; hidden_units?: number; weights_sha256?: string;
  options: Record<string, string | number>; arguments?: string[]; weights?: Weight[];
  files?: {path: string, sha256: string}[];
  ancestors: {name: string, registered: boolean}[]; children: string[];
}

interface MatchReport extends Estimate {
  engines: string[]; wins: number; draws: number; losses: number; penta: number[]; los: number;
  nelo: number; nelo95: number; elo_is_bound: boolean; elo95_is_unsound?: boolean;
  elo_low: number | null; elo_high: number | null; trace: number[][]; verdict: string;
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
interface TrainReport { best: string; generations: Generation[] }
interface FitReport {
  model: string; loss: number; validation_loss: number | null; positions: number;
  positions_per_second: number; curve: number[]; weights?: Weight[]; engine?: string;
}
interface SpsaReport {
  parameters: {name: string, start: number, theta: number, min: number, max: number}[];
  trace: number[][]; engine?: string;
}
interface Effect {
  name: string; start: number; value: number; low: number; high: number; elo: number;
  elo95: number; effective: boolean; choices?: string[]; curve: number[][];
}
interface TuneReport {
  effects: Effect[]; gain: number | null; gain95: number; check_games: number;
  model_games: number; overrides: string; engine?: string;
}
interface SelfPlayReport {
  positions: number; first_player_wins: number; draws: number; first_player_score: number;
  first_player_score95: number; plies: number; plies95: number;
}

type Place = [x: number, y: number];
interface Board {
  hexagonal: boolean; size: number; ejects: boolean; seats: number; sides: number;
  cells: {name: string, at: Place}[];
}
interface Position { cells: string; seat: number; material: number[]; fen: string }
interface Step { kind: 'clone' | 'jump' | 'move' | 'push' | 'eject'; seat: number; from: Place; to: Place }
interface GameSummary {
  job: number; number: number; game: string; players: string[]; winners: number[];
  material: number[]; plies: number; ending: string; reason: string;
}
interface Game extends GameSummary {
  opening_plies: number; board: Board; positions: Position[];
  moves: {move: string, score: number | null, steps: Step[]}[];
}

interface Tree { name: string; job: number; game: string; engine: string; positions: number }
interface Playouts { games: number; win: {rate: number}; draw: {rate: number}; loss: {rate: number} }
interface TreeMove { move: string; value: number; size: number; line: string[]; results: Playouts | null; steps: Step[] }
interface TreePosition {
  name: string; game: string; value: number; size: number; board: Board; position: Position;
  moves: TreeMove[];
}
