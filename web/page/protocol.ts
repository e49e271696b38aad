// What the page and its worker say to each other. src/lib.rs and src/update.rs explain each part.

export interface OpenFile {
  name: string;
  bytes: Uint8Array<ArrayBuffer>;
}

export interface PlanRequest {
  rules: string;
  encoding: string;
  exactNames: boolean;
  maximise: boolean;
}

export type Cell = [row: number, column: number];

export interface DrawnPiece {
  name: string;
  cells: Cell[];
  uses: string;
}

interface TilingRequest {
  board: Cell[];
  sets: string;
  pieces: DrawnPiece[];
  gaps: boolean;
  distinct: boolean;
}

export type Job =
  | ({ kind: "plan" } & PlanRequest)
  | { kind: "workbook"; request: PlanRequest; options: number[] }
  | ({ kind: "tiling" } & TilingRequest)
  | { kind: "sudoku"; text: string }
  | { kind: "newSudoku"; seed: number }
  | { kind: "files"; command: string };

/** The one message that a worker gets. */
export interface Order {
  engine: WebAssembly.Module;
  job: Job;
  files: OpenFile[];
}

export interface Plan {
  text: string;
  table: { headings: string[]; rows: string[][] };
  rowsLeftOut: number;
  broken: string[];
  changes: string[];
  options: number[];
}

export interface Picture {
  caption: string;
  svg: string;
  words: string;
  isPreview: boolean;
}

export type Update =
  | { kind: "status" | "warning" | "fault" | "generated"; text: string }
  | { kind: "progress"; share: number }
  | { kind: "output"; text: string; replaces: boolean }
  | ({ kind: "plan" } & Plan)
  | ({ kind: "picture" } & Picture)
  | { kind: "givens"; digits: number[] | null }
  | { kind: "done"; seconds: number; download: Uint8Array<ArrayBuffer> | undefined };
