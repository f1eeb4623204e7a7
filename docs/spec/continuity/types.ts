// The continuity machine, revision 1. Written by `statekeel spec`.

export type Command =
  | Enable
  | OptOut
  | Branch
  | WriteNote
  | Capture
  | FailCapture
  | Recall
  | Read
  | NewQuestion
  | Start
  | Authorize
  | Settle
  | RecordArtifact
  | RecordValidation
  | Complete
  | Interrupt
  | Resume
  | Score
  | Annotate;

export type Event =
  | Enabled
  | OptedOut
  | Branched
  | NoteWritten
  | NoteDeleted
  | BatchStored
  | BatchEvicted
  | EntriesDropped
  | GapLeft
  | Packed
  | RecordRead
  | TrailCleared
  | RunStarted
  | StepAuthorized
  | StepSettled
  | StepAbandoned
  | ArtifactRecorded
  | ValidationPassed
  | ValidationFailed
  | Interrupted
  | Stalled
  | Completed
  | Scored
  | Annotated;

export type Phase = "open" | "working" | "stepping" | "interrupted" | "stalled" | "complete";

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
  readonly phase: "open" | "working" | "stepping" | "interrupted" | "stalled" | "complete";
  readonly consent: "unasked" | "enabled" | "opted_out";
  readonly limits: Limits;
  readonly parent: string | null;
  readonly notes: readonly Note[];
  readonly archive: Archive;
  readonly trail: Trail;
  readonly runs: readonly Run[];
  readonly step: Step | null;
  readonly progress: Progress;
  readonly outcomes: readonly Outcome[];
}

export interface Limits {
  readonly batches: number;
  readonly batch_records: number;
  readonly record_chars: number;
}

export interface Archive {
  readonly batches: readonly Batch[];
  readonly stored: number;
  readonly evicted: number;
  readonly cut: number;
  readonly dropped: number;
  readonly gaps: number;
  readonly expired: readonly string[];
}

export interface Trail {
  readonly retrieved: readonly string[];
  readonly delivered: readonly string[];
}

export interface Progress {
  readonly settled: number;
  readonly trace: string;
  readonly action: string | null;
  readonly repeats: number;
  readonly artifact: string | null;
  readonly validated: boolean;
  readonly failures: number;
  readonly evidence: readonly string[];
  readonly earlier_trace: string;
}

export interface Enable {
  readonly type: "Enable";
  readonly limits: Limits | null;
  readonly unless_opted_out: boolean;
}

export interface OptOut {
  readonly type: "OptOut";
}

export interface Branch {
  readonly type: "Branch";
  readonly parent: string;
  readonly limits: Limits;
  readonly notes: readonly Note[];
}

export interface WriteNote {
  readonly type: "WriteNote";
  readonly key: string;
  readonly content: string;
  readonly sources: readonly string[];
  readonly live: readonly string[];
  readonly damaged: readonly number[];
}

export interface Capture {
  readonly type: "Capture";
  readonly entries: readonly Entry[];
}

export interface FailCapture {
  readonly type: "FailCapture";
  readonly ids: readonly string[];
}

export interface Recall {
  readonly type: "Recall";
  readonly keyword: readonly Hit[];
  readonly dense: readonly Hit[];
  readonly tokens: number;
  readonly damaged: readonly number[];
  readonly live_is_whole: boolean;
}

export interface Read {
  readonly type: "Read";
  readonly id: string;
  readonly live: boolean;
  readonly damaged: readonly number[];
}

export interface NewQuestion {
  readonly type: "NewQuestion";
}

export interface Start {
  readonly type: "Start";
  readonly grant: Grant;
}

export interface Authorize {
  readonly type: "Authorize";
  readonly purpose: "exploring" | "finishing";
  readonly tokens: number;
}

export interface Settle {
  readonly type: "Settle";
  readonly step: number;
  readonly tokens: number;
  readonly action: string;
  readonly result: string;
}

export interface RecordArtifact {
  readonly type: "RecordArtifact";
  readonly digest: string;
}

export interface RecordValidation {
  readonly type: "RecordValidation";
  readonly artifact: string;
  readonly passed: boolean;
  readonly evidence: string;
}

export interface Complete {
  readonly type: "Complete";
}

export interface Interrupt {
  readonly type: "Interrupt";
}

export interface Resume {
  readonly type: "Resume";
  readonly grant: Grant;
  readonly trace: string;
}

export interface Score {
  readonly type: "Score";
  readonly name: string;
  readonly passed: boolean;
  readonly score: number;
  readonly evidence: readonly string[];
  readonly operational: boolean;
}

export interface Annotate {
  readonly type: "Annotate";
  readonly name: string;
  readonly run: number;
  readonly text: string;
}

export interface Enabled {
  readonly type: "Enabled";
  readonly limits: Limits;
}

export interface OptedOut {
  readonly type: "OptedOut";
}

export interface Branched {
  readonly type: "Branched";
  readonly parent: string;
  readonly limits: Limits;
  readonly notes: readonly Note[];
}

export interface NoteWritten {
  readonly type: "NoteWritten";
  readonly note: Note;
}

export interface NoteDeleted {
  readonly type: "NoteDeleted";
  readonly key: string;
}

export interface BatchStored {
  readonly type: "BatchStored";
  readonly batch: Batch;
  readonly cut: number;
}

export interface BatchEvicted {
  readonly type: "BatchEvicted";
  readonly number: number;
}

export interface EntriesDropped {
  readonly type: "EntriesDropped";
  readonly count: number;
}

export interface GapLeft {
  readonly type: "GapLeft";
  readonly cause: "capture_failed" | "malformed_history";
  readonly lost: readonly string[];
}

export interface Packed {
  readonly type: "Packed";
  readonly ids: readonly string[];
  readonly left_out: readonly string[];
  readonly tokens: number;
  readonly status: "available" | "partially_expired" | "unavailable";
}

export interface RecordRead {
  readonly type: "RecordRead";
  readonly id: string;
}

export interface TrailCleared {
  readonly type: "TrailCleared";
}

export interface RunStarted {
  readonly type: "RunStarted";
  readonly grant: Grant;
}

export interface StepAuthorized {
  readonly type: "StepAuthorized";
  readonly step: Step;
}

export interface StepSettled {
  readonly type: "StepSettled";
  readonly tokens: number;
  readonly overrun_tokens: number;
  readonly action: string;
  readonly trace: string;
  readonly new_result: boolean;
}

export interface StepAbandoned {
  readonly type: "StepAbandoned";
  readonly tokens: number;
}

export interface ArtifactRecorded {
  readonly type: "ArtifactRecorded";
  readonly digest: string;
}

export interface ValidationPassed {
  readonly type: "ValidationPassed";
}

export interface ValidationFailed {
  readonly type: "ValidationFailed";
  readonly evidence: string;
  readonly failures: number;
}

export interface Interrupted {
  readonly type: "Interrupted";
  readonly cause: "budget" | "operational";
}

export interface Stalled {
  readonly type: "Stalled";
  readonly cause: "repeated_action" | "no_new_evidence";
}

export interface Completed {
  readonly type: "Completed";
}

export interface Scored {
  readonly type: "Scored";
  readonly outcome: Outcome;
}

export interface Annotated {
  readonly type: "Annotated";
  readonly name: string;
  readonly run: number;
  readonly text: string;
}

export interface Note {
  readonly key: string;
  readonly content: string;
  readonly sources: readonly string[];
  readonly inherited: boolean;
}

export interface Run {
  readonly grant: Grant;
  readonly spent: Cost;
  readonly overrun_tokens: number;
  readonly ended: "budget" | "operational" | "repeated_action" | "no_new_evidence" | null;
}

export interface Step {
  readonly number: number;
  readonly purpose: "exploring" | "finishing";
  readonly tokens: number;
}

export interface Outcome {
  readonly name: string;
  readonly run: number;
  readonly passed: boolean;
  readonly score: number;
  readonly cost: Cost;
  readonly cause: "operational" | "budget" | "not_archived" | "not_retrieved" | "packed_out" | "misread" | "unknown" | null;
  readonly annotations: readonly string[];
}

export interface Grant {
  readonly steps: number;
  readonly tokens: number;
  readonly reserve_tokens: number;
  readonly reserve_steps: number;
}

export interface Batch {
  readonly number: number;
  readonly ids: readonly string[];
  readonly digest: string;
}

export interface Cost {
  readonly steps: number;
  readonly tokens: number;
}

export interface Entry {
  readonly kind: "user" | "assistant" | "tool" | "clarification" | "system" | "reasoning" | "media" | "malformed";
  readonly id: string;
  readonly digest: string;
  readonly hidden: boolean;
  readonly cut: boolean;
}

export interface Hit {
  readonly id: string;
  readonly tokens: number;
}
