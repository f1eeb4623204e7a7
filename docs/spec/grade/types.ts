// The grade machine, revision 1. Written by `statekeel spec`.

export type Command =
  | Begin
  | Import
  | Claim
  | Renew
  | Report
  | Fail
  | Release
  | Expire
  | SetCap
  | Reset;

export type Event =
  | RoundStarted
  | ProgressImported
  | StageStarted
  | LeaseRenewed
  | StagePassed
  | StageFailed
  | StageAbandoned
  | RoundCompleted
  | CapChanged
  | FailuresCleared;

export type Phase = "ungraded" | "ready" | "running" | "failed" | "exhausted" | "complete";

/** One line of the protocol. A null state is the initial one. */
export interface StepRequest {
  readonly state: State | null;
  readonly command: Command;
}

export type StepReply =
  | { readonly events: readonly Event[]; readonly state: State }
  | { readonly rejected: string; readonly message?: string }
  | { readonly error: "invalid_request" | "step_failed"; readonly message: string };

export interface State {
  readonly phase: "ungraded" | "ready" | "running" | "failed" | "exhausted" | "complete";
  readonly round: Round | null;
  readonly stage_completed: number;
  readonly stage_failed: number | null;
  readonly stage_total: number;
  readonly consecutive_failures: number;
  readonly failure: Failure | null;
  readonly grades: readonly (Grade | null)[];
  readonly lease: Lease | null;
  readonly max_failures: number;
  readonly attempts: number;
  readonly attempted_ms: number | null;
  readonly ever_graded: boolean;
  readonly regrades: readonly string[];
}

export interface Begin {
  readonly type: "Begin";
  readonly source: Source;
  readonly pipeline: Pipeline;
  readonly regrade: string | null;
}

export interface Import {
  readonly type: "Import";
  readonly source: Source;
  readonly pipeline: Pipeline;
  readonly unchanged: boolean;
  readonly stage_completed: number;
  readonly stage_failed: number | null;
  readonly stage_total: number;
  readonly consecutive_failures: number;
  readonly attempted_ms: number;
}

export interface Claim {
  readonly type: "Claim";
  readonly round: number;
  readonly run_id: string;
  readonly began_ms: number;
  readonly lease_ms: number;
  readonly at_ms: number;
}

export interface Renew {
  readonly type: "Renew";
  readonly token: number;
  readonly lease_ms: number;
  readonly at_ms: number;
}

export interface Report {
  readonly type: "Report";
  readonly token: number;
  readonly source: Source | null;
  readonly viewpoints: readonly Viewpoint[];
  readonly at_ms: number;
}

export interface Fail {
  readonly type: "Fail";
  readonly token: number;
  readonly source: Source | null;
  readonly kind: "error" | "timeout" | "invalid_output";
  readonly reason: string;
  readonly at_ms: number;
}

export interface Release {
  readonly type: "Release";
  readonly token: number;
  readonly cause: "rate_limited" | "interrupted";
}

export interface Expire {
  readonly type: "Expire";
  readonly token: number;
  readonly run_id: string;
  readonly at_ms: number;
}

export interface SetCap {
  readonly type: "SetCap";
  readonly max_failures: number;
}

export interface Reset {
  readonly type: "Reset";
}

export interface RoundStarted {
  readonly type: "RoundStarted";
  readonly round: Round;
  readonly regrade: string | null;
}

export interface ProgressImported {
  readonly type: "ProgressImported";
  readonly stage_completed: number;
  readonly consecutive_failures: number;
  readonly failure: Failure | null;
  readonly attempted_ms: number;
}

export interface StageStarted {
  readonly type: "StageStarted";
  readonly stage: number;
  readonly lease: Lease;
  readonly at_ms: number;
}

export interface LeaseRenewed {
  readonly type: "LeaseRenewed";
  readonly lease: Lease;
}

export interface StagePassed {
  readonly type: "StagePassed";
  readonly stage: number;
  readonly grade: Grade;
}

export interface StageFailed {
  readonly type: "StageFailed";
  readonly stage: number;
  readonly failure: Failure;
}

export interface StageAbandoned {
  readonly type: "StageAbandoned";
  readonly stage: number;
  readonly cause: "rate_limited" | "interrupted" | "content_changed";
}

export interface RoundCompleted {
  readonly type: "RoundCompleted";
}

export interface CapChanged {
  readonly type: "CapChanged";
  readonly max_failures: number;
}

export interface FailuresCleared {
  readonly type: "FailuresCleared";
}

export interface Round {
  readonly number: number;
  readonly source: Source;
  readonly pipeline: Pipeline;
}

export interface Failure {
  readonly kind: "error" | "timeout" | "invalid_output" | "lease_lost" | "imported";
  readonly reason: string;
  readonly at_ms: number;
}

export interface Lease {
  readonly holder: string;
  readonly token: number;
  readonly expires_ms: number;
}

export interface Source {
  readonly content: string;
  readonly references: readonly string[];
}

export interface Pipeline {
  readonly stages: readonly StageSpec[];
  readonly rubric: Rubric;
}

export interface Grade {
  readonly verdict: "pass" | "needs-work" | "fail";
  readonly score: number;
  readonly category_scores: readonly number[];
  readonly viewpoints: readonly Viewpoint[];
}

export interface Rubric {
  readonly categories: readonly Category[];
  readonly pass_score: number;
}

export interface Viewpoint {
  readonly id: string;
  readonly level: number;
  readonly findings: readonly Finding[];
}

export interface StageSpec {
  readonly name: string;
  readonly when: Gate | null;
}

export interface Category {
  readonly name: string;
  readonly weight: number;
  readonly viewpoints: readonly string[];
}

export interface Finding {
  readonly severity: "blocker" | "major" | "minor" | "note";
  readonly message: string;
  readonly line: number | null;
}

export interface Gate {
  readonly verdict: "pass" | "needs-work" | "fail" | null;
  readonly min_score: number;
  readonly max_findings: number | null;
}
