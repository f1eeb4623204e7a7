// The evidence machine, revision 1. Written by `statekeel spec`.

export type Command =
  | Record
  | Observe
  | Succeed
  | Retract;

export type Event =
  | Opened
  | Noted
  | Observed
  | Succeeded
  | Retracted;

export type Phase = "new" | "open";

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
  readonly phase: "new" | "open";
  readonly session: string | null;
  readonly pieces: number;
  readonly recent: readonly Kept[];
  readonly corrections: readonly string[];
}

export interface Record {
  readonly type: "Record";
  readonly turn: Turn;
  readonly kind: "seen" | "read" | "cite" | "reuse";
  readonly memory: string;
  readonly at_ms: number;
  readonly dated_ms: number | null;
}

export interface Observe {
  readonly type: "Observe";
  readonly turn: Turn;
  readonly phrases: number;
  readonly at_ms: number;
  readonly named: readonly string[];
  readonly unknown: number;
  readonly dated_ms: number | null;
  readonly window_ms: number;
  readonly about: readonly string[] | null;
}

export interface Succeed {
  readonly type: "Succeed";
  readonly turn: Turn;
  readonly at_ms: number;
  readonly dated_ms: number | null;
  readonly window_ms: number;
}

export interface Retract {
  readonly type: "Retract";
  readonly id: string;
}

export interface Opened {
  readonly type: "Opened";
  readonly session: string;
}

export interface Noted {
  readonly type: "Noted";
  readonly evidence: Evidence;
  readonly at_ms: number;
}

export interface Observed {
  readonly type: "Observed";
  readonly turn_key: string;
  readonly correction: boolean;
}

export interface Succeeded {
  readonly type: "Succeeded";
  readonly turn_key: string;
}

export interface Retracted {
  readonly type: "Retracted";
  readonly id: string;
}

export interface Kept {
  readonly evidence: Evidence;
  readonly since_ms: number;
}

export interface Turn {
  readonly session: string;
  readonly workspace: string;
  readonly id: string;
}

export interface Evidence {
  readonly id: string;
  readonly kind: "seen" | "read" | "cite" | "reuse" | "success" | "correction";
  readonly memory: string;
  readonly session: string;
  readonly workspace: string;
  readonly at_ms: number;
  readonly cause: Cause | null;
}

export interface Cause {
  readonly by: "read" | "cite" | "name";
  readonly evidence_id: string | null;
  readonly at_ms: number | null;
}
