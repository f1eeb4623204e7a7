// The rectification machine, revision 2. Written by `statekeel spec`.

export type Command =
  | Open
  | Answer
  | AddEvidence
  | GiveDate
  | GiveOccupation
  | CannotPresent
  | CorrectEvidence
  | WithdrawEvidence
  | DeclineDomain
  | ChangeWindow
  | Rescore
  | ChangeAnswer
  | WithdrawAnswer
  | ChangeOccupation
  | WithdrawOccupation
  | ReopenDomain
  | ReopenTopic
  | Stop
  | Continue
  | Pause
  | Resume
  | Abandon
  | Claim
  | ReportScores
  | ReportProbes
  | Fail
  | Release
  | Expire
  | Retry
  | Adopt
  | Confirm;

export type Event =
  | CaseOpened
  | FocusOpened
  | FocusClosed
  | ProbeAnswered
  | EvidenceChanged
  | OccupationGiven
  | DomainDeclined
  | WindowChanged
  | RescoreRequested
  | StopChanged
  | PauseChanged
  | CaseAbandoned
  | WorkRequested
  | WorkStarted
  | WorkDropped
  | Scored
  | ScoringFailed
  | RefreshEnded
  | FailuresCleared
  | CardDelivered
  | CardWithdrawn
  | TimeAdopted
  | TimeConfirmed
  | AnswerChanged
  | TopicReopened
  | OccupationWithdrawn
  | DomainReopened
  | RefreshesCleared
  | AdoptionEnded;

export type Phase = "unopened" | "asking" | "scoring" | "refreshing" | "engine_unavailable" | "delivered" | "adopted" | "confirmed" | "paused" | "abandoned";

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
  readonly phase: "unopened" | "asking" | "scoring" | "refreshing" | "engine_unavailable" | "delivered" | "adopted" | "confirmed" | "paused" | "abandoned";
  readonly birth: Birth | null;
  readonly policy: Policy;
  readonly evidence: readonly (LifeEvent | null)[];
  readonly occupation: string | null;
  readonly declined_domains: readonly string[];
  readonly closed_topics: readonly ClosedTopic[];
  readonly stopped: boolean;
  readonly adoption: Adoption | null;
  readonly inference_state: Inference | null;
  readonly transition: Transition | null;
  readonly stale: boolean;
  readonly rescore_due: boolean;
  readonly focus: Focus | null;
  readonly work: "scoring" | "refreshing" | null;
  readonly attempt: Attempt | null;
  readonly delivered: boolean;
  readonly consecutive_failures: number;
  readonly failure: Failure | null;
  readonly attempts: number;
}

export interface Policy {
  readonly domains: readonly string[];
  readonly holdout: string | null;
  readonly order: readonly ("probes" | "refresh" | "domains" | "occupation" | "holdout" | "targeted")[];
  readonly to_adopt: Quorum;
  readonly to_confirm: Quorum;
  readonly confirm_range_minutes: number;
  readonly confirm_lead_points: number;
  readonly max_moving_answers: number;
  readonly max_answers: number;
  readonly elimination_gap: number;
  readonly max_failures: number;
  readonly language: "en" | "zh";
  readonly prompts: readonly (readonly [string, string])[];
}

export interface Open {
  readonly type: "Open";
  readonly window: Window;
  readonly place: Place;
  readonly reported: LocalTime | null;
  readonly policy: Policy;
}

export interface Answer {
  readonly type: "Answer";
  readonly focus: number;
  readonly choice: "yes" | "no" | "unsure" | "declined";
}

export interface AddEvidence {
  readonly type: "AddEvidence";
  readonly events: readonly LifeEvent[];
  readonly focus: number | null;
}

export interface GiveDate {
  readonly type: "GiveDate";
  readonly focus: number;
  readonly when: Interval;
}

export interface GiveOccupation {
  readonly type: "GiveOccupation";
  readonly focus: number;
  readonly occupation: string;
}

export interface CannotPresent {
  readonly type: "CannotPresent";
  readonly focus: number;
}

export interface CorrectEvidence {
  readonly type: "CorrectEvidence";
  readonly number: number;
  readonly event: LifeEvent;
}

export interface WithdrawEvidence {
  readonly type: "WithdrawEvidence";
  readonly number: number;
}

export interface DeclineDomain {
  readonly type: "DeclineDomain";
  readonly domain: string;
}

export interface ChangeWindow {
  readonly type: "ChangeWindow";
  readonly window: Window;
}

export interface Rescore {
  readonly type: "Rescore";
}

export interface ChangeAnswer {
  readonly type: "ChangeAnswer";
  readonly semantic_key: string;
  readonly choice: "yes" | "no" | "unsure" | "declined";
}

export interface WithdrawAnswer {
  readonly type: "WithdrawAnswer";
  readonly semantic_key: string;
}

export interface ChangeOccupation {
  readonly type: "ChangeOccupation";
  readonly occupation: string;
}

export interface WithdrawOccupation {
  readonly type: "WithdrawOccupation";
}

export interface ReopenDomain {
  readonly type: "ReopenDomain";
  readonly domain: string;
}

export interface ReopenTopic {
  readonly type: "ReopenTopic";
  readonly topic: string;
}

export interface Stop {
  readonly type: "Stop";
}

export interface Continue {
  readonly type: "Continue";
}

export interface Pause {
  readonly type: "Pause";
}

export interface Resume {
  readonly type: "Resume";
}

export interface Abandon {
  readonly type: "Abandon";
}

export interface Claim {
  readonly type: "Claim";
  readonly worker: string;
  readonly lease_ms: number;
  readonly at_ms: number;
}

export interface ReportScores {
  readonly type: "ReportScores";
  readonly token: number;
  readonly scores: Scores;
  readonly at_ms: number;
}

export interface ReportProbes {
  readonly type: "ReportProbes";
  readonly token: number;
  readonly probes: readonly Probe[];
  readonly at_ms: number;
}

export interface Fail {
  readonly type: "Fail";
  readonly token: number;
  readonly kind: "error" | "timeout" | "invalid_output";
  readonly reason: string;
  readonly at_ms: number;
}

export interface Release {
  readonly type: "Release";
  readonly token: number;
}

export interface Expire {
  readonly type: "Expire";
  readonly token: number;
  readonly at_ms: number;
}

export interface Retry {
  readonly type: "Retry";
}

export interface Adopt {
  readonly type: "Adopt";
  readonly minute: number;
  readonly revision: number;
  readonly candidate_set_id: string;
}

export interface Confirm {
  readonly type: "Confirm";
  readonly minute: number;
  readonly revision: number;
  readonly candidate_set_id: string;
  readonly validated: boolean;
  readonly consent: boolean;
}

export interface CaseOpened {
  readonly type: "CaseOpened";
  readonly birth: Birth;
  readonly policy: Policy;
}

export interface FocusOpened {
  readonly type: "FocusOpened";
  readonly focus: Focus;
}

export interface FocusClosed {
  readonly type: "FocusClosed";
  readonly focus: number;
  readonly status: "resolved" | "declined" | "skipped" | "superseded";
}

export interface ProbeAnswered {
  readonly type: "ProbeAnswered";
  readonly answer: AnsweredProbe;
}

export interface EvidenceChanged {
  readonly type: "EvidenceChanged";
  readonly number: number;
  readonly event: LifeEvent | null;
}

export interface OccupationGiven {
  readonly type: "OccupationGiven";
  readonly occupation: string;
}

export interface DomainDeclined {
  readonly type: "DomainDeclined";
  readonly domain: string;
}

export interface WindowChanged {
  readonly type: "WindowChanged";
  readonly window: Window;
}

export interface RescoreRequested {
  readonly type: "RescoreRequested";
}

export interface StopChanged {
  readonly type: "StopChanged";
  readonly stopped: boolean;
}

export interface PauseChanged {
  readonly type: "PauseChanged";
  readonly paused: boolean;
}

export interface CaseAbandoned {
  readonly type: "CaseAbandoned";
}

export interface WorkRequested {
  readonly type: "WorkRequested";
  readonly work: "scoring" | "refreshing";
}

export interface WorkStarted {
  readonly type: "WorkStarted";
  readonly attempt: Attempt;
}

export interface WorkDropped {
  readonly type: "WorkDropped";
}

export interface Scored {
  readonly type: "Scored";
  readonly candidate_set_id: string;
  readonly scores: Scores;
}

export interface ScoringFailed {
  readonly type: "ScoringFailed";
  readonly failure: Failure;
}

export interface RefreshEnded {
  readonly type: "RefreshEnded";
  readonly attempt: RefreshAttempt;
  readonly probes: readonly Probe[];
  readonly failure: Failure | null;
}

export interface FailuresCleared {
  readonly type: "FailuresCleared";
}

export interface CardDelivered {
  readonly type: "CardDelivered";
}

export interface CardWithdrawn {
  readonly type: "CardWithdrawn";
}

export interface TimeAdopted {
  readonly type: "TimeAdopted";
  readonly adoption: Adoption;
}

export interface TimeConfirmed {
  readonly type: "TimeConfirmed";
}

export interface AnswerChanged {
  readonly type: "AnswerChanged";
  readonly semantic_key: string;
  readonly choice: "yes" | "no" | "unsure" | "declined" | null;
}

export interface TopicReopened {
  readonly type: "TopicReopened";
  readonly topic: string;
}

export interface OccupationWithdrawn {
  readonly type: "OccupationWithdrawn";
}

export interface DomainReopened {
  readonly type: "DomainReopened";
  readonly domain: string;
}

export interface RefreshesCleared {
  readonly type: "RefreshesCleared";
}

export interface AdoptionEnded {
  readonly type: "AdoptionEnded";
}

export interface Birth {
  readonly window: Window;
  readonly place: Place;
  readonly reported: LocalTime | null;
}

export interface Quorum {
  readonly events: number;
  readonly domains: number;
}

export interface ClosedTopic {
  readonly topic: string;
  readonly status: "resolved" | "declined" | "skipped" | "superseded";
}

export interface Adoption {
  readonly minute: number;
  readonly time: LocalTime;
  readonly utc_offset_minutes: number;
}

export interface Inference {
  readonly window: Window;
  readonly candidate_set_id: string;
  readonly revision: number;
  readonly layers: readonly string[];
  readonly candidates: readonly Candidate[];
  readonly matches: readonly (number | null)[];
  readonly posterior: readonly number[];
  readonly credible_range: Span;
  readonly answered_probes: readonly AnsweredProbe[];
  readonly probes: readonly Probe[];
  readonly dropped_probes: readonly DroppedProbe[];
  readonly refresh_attempts: readonly RefreshAttempt[];
  readonly reopened_probes: readonly Probe[];
}

export interface Transition {
  readonly cause: "scoring" | "answer";
  readonly revision: number;
  readonly candidate_set_id: string;
}

export interface Focus {
  readonly id: number;
  readonly intent: "collect_method_evidence" | "distinguish_candidates";
  readonly domain: string | null;
  readonly collect_kind: string | null;
  readonly target_kind: "education_milestone" | "relocation" | "relationship_change" | "career_change" | "finance_gain" | "self_health_event" | "family_event" | null;
  readonly probe: Probe | null;
  readonly evidence: number | null;
  readonly separates: readonly Span[];
  readonly status: "active" | "resolved" | "declined" | "skipped" | "superseded";
}

export interface Attempt {
  readonly lease: Lease;
  readonly at_ms: number;
  readonly minutes: readonly number[] | null;
}

export interface Failure {
  readonly kind: "error" | "timeout" | "invalid_output" | "lease_lost";
  readonly reason: string;
  readonly at_ms: number;
}

export interface Window {
  readonly start: LocalTime;
  readonly utc_offset_minutes: number;
  readonly minutes: number;
}

export interface Place {
  readonly latitude_microdegrees: number;
  readonly longitude_microdegrees: number;
}

export interface Interval {
  readonly year: number;
  readonly month: number | null;
  readonly day: number | null;
  readonly quarter: number | null;
}

export interface LifeEvent {
  readonly domain: string;
  readonly when: Interval | null;
  readonly note: string;
}

export interface Scores {
  readonly engine_version: string;
  readonly priors: readonly number[];
  readonly layers: readonly string[];
  readonly signatures: readonly (readonly number[])[];
  readonly probes: readonly Probe[];
}

export interface AnsweredProbe {
  readonly semantic_key: string;
  readonly yes: string;
  readonly choice: "yes" | "no" | "unsure" | "declined";
  readonly domain: string | null;
  readonly choice_frame: string | null;
}

export interface RefreshAttempt {
  readonly candidate_set_id: string;
  readonly answer_count: number;
  readonly result: "new_probes" | "no_new_probes" | "failed";
  readonly at_ms: number;
}

export interface LocalTime {
  readonly date: Date;
  readonly hour: number;
  readonly minute: number;
}

export interface Span {
  readonly first: number;
  readonly last: number;
}

export interface Lease {
  readonly holder: string;
  readonly token: number;
  readonly expires_ms: number;
}

export interface Probe {
  readonly semantic_key: string;
  readonly domain: string;
  readonly choice_frame: string | null;
  readonly yes: string;
}

export interface Date {
  readonly year: number;
  readonly month: number;
  readonly day: number;
}

export interface Candidate {
  readonly prior: number;
  readonly signature: readonly number[];
}

export interface DroppedProbe {
  readonly semantic_key: string;
  readonly reason: "frameless_distinguish" | "unpresentable";
}
