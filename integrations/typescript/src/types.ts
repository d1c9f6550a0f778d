/** A Date, or text such as "2025-03". */
export type Time = string | Date;

export interface Scoped {
  /** By default, the server's. */
  scopes?: readonly string[];
}

/** What a read sees. */
export interface View extends Scoped {
  as_of?: Time;
  known_at?: Time;
}

export interface Question extends View {
  limit?: number;
  /** The most tokens of text. */
  budget?: number;
  kind?: "fact" | "passage";
}

export interface Turn {
  text: string;
  id?: string;
  speaker?: string;
}

interface Statement {
  subject: string;
  predicate: string;
  object: string;
  role?: string;
  context?: string;
}

export interface Claim extends Statement {
  from?: Time;
  since?: Time;
  until?: Time;
  exclusive?: boolean;
  ended?: boolean;
  quote?: string;
  confidence?: number;
  importance?: number;
}

/** Something that was said. It needs text, turns or facts. */
export interface Episode {
  text?: string;
  turns?: readonly Turn[];
  facts?: readonly Claim[];
  id?: string;
  scope?: string;
  at?: Time;
  title?: string;
  kind?: string;
  paths?: readonly string[];
}

export interface Receipt {
  episode?: string;
  episodes: number;
  unchanged: number;
  facts: number;
  retired: number;
  /** The first few of the facts retired. Retracting `undo` brings one back. */
  retirements?: { id: string; scope: string; text: string; undo: string }[];
  /** The facts that the text called into question. Dismissing the review `item` lifts the doubt. */
  doubts?: { id: string; scope: string; text: string; item: string }[];
  pending: number;
}

export interface Source {
  episode: string;
  turn?: string;
  quote?: string;
  /** On the source of a fact. */
  said_at?: string;
}

export interface Fact extends Statement {
  /** Equal for all spellings of one entity. */
  subject_key: string;
  object_key: string;
  id: string;
  scope: string;
  status: "current" | "disputed" | "deprecated" | "upcoming";
  valid_from: string | null;
  valid_until: string | null;
  recorded_at: string;
  expired_at: string | null;
  superseded_by: string | null;
  confidence: number;
  importance: number;
  sources: Source[];
}

export interface Result {
  id: string;
  kind: "fact" | "passage";
  text: string;
  score: number;
  relevance: number;
  scope: string;
  sources: Source[];
  fact?: Fact;
  at?: string;
  speaker?: string;
  outdated?: boolean;
  rewound?: boolean;
  successor?: Fact;
}

export interface Evidence extends Source {
  statement: string;
  said_at: string;
  extractor: string;
}

export interface Explanation {
  fact: Fact;
  reason: string;
  evidence: Evidence[];
  ended_by?: Evidence;
}

export interface Passage extends Turn {
  episode: string;
  at: string;
}

export interface Excerpt {
  id: string;
  kind: string;
  scope: string;
  fact?: Fact;
  passages: Passage[];
  partial: boolean;
}

export interface Difference {
  added: Fact[];
  retired: Fact[];
}

export interface Correction extends Difference {
  scope: string;
  episode?: string;
  fact?: Fact;
}

export interface Stats {
  episodes: number;
  facts: number;
  deprecated: number;
  entities: number;
  pending: number;
  failed: number;
}
