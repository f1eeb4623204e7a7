// The tally machine, revision 1. Written by `statekeel spec`.

export type State = Tally;

export type Command =
  | Evidence
  | Retract;

export type Event =
  | Counted
  | Retracted;

export type Phase = "counting";

/** One line of the protocol. A null state is the initial one. */
export interface StepRequest {
  readonly state: State | null;
  readonly command: Command;
}

export type StepReply =
  | { readonly events: readonly Event[]; readonly state: State }
  | { readonly rejected: string; readonly message?: string }
  | { readonly error: "invalid_request" | "step_failed"; readonly message: string };

export interface Tally {
  readonly seen: number;
  readonly read: number;
  readonly cite: number;
  readonly reuse: number;
  readonly success: number;
  readonly correction: number;
  readonly sessions: readonly string[];
  readonly phase: "counting";
}

export interface Evidence {
  readonly type: "Evidence";
  readonly id: string;
  readonly kind: "seen" | "read" | "cite" | "reuse" | "success" | "correction";
  readonly memory: string;
  readonly session: string;
  readonly workspace: string;
  readonly at_ms: number;
  readonly cause: Cause | null;
}

export interface Retract {
  readonly type: "Retract";
  readonly id: string;
}

export interface Counted {
  readonly type: "Counted";
  readonly kind: "seen" | "read" | "cite" | "reuse" | "success" | "correction";
  readonly session: string;
}

export interface Retracted {
  readonly type: "Retracted";
  readonly id: string;
}

export interface Cause {
  readonly by: "read" | "cite" | "name";
  readonly evidence_id: string | null;
  readonly at_ms: number | null;
}
