// The grade machine, ported from docs/spec/grade.md. `step` is a pure function.

export const INITIAL = Object.freeze({
  phase: "ungraded",
  round: null,
  stage_completed: 0,
  stage_failed: null,
  stage_total: 0,
  consecutive_failures: 0,
  failure: null,
  grades: [],
  lease: null,
  max_failures: 3,
  attempts: 0,
  attempted_ms: null,
  ever_graded: false,
  regrades: [],
});

/** Gives `{ events, state }`, or `{ rejected }` with the code. */
export function step(state, command) {
  const [phases, decide] = TABLE[command.type];
  const decision = phases.includes(state.phase) ? decide(state, command) : "wrong_phase";
  if (typeof decision === "string") return { rejected: decision };
  return { events: decision, state: decision.reduce(fold, state) };
}

const ANY_PHASE = ["ungraded", "ready", "running", "failed", "exhausted", "complete"];

const TABLE = {
  Begin: [ANY_PHASE, begin],
  Import: [["ungraded", "ready"], importProgress],
  Claim: [["ready", "failed"], claim],
  Renew: [["running"], renew],
  Report: [["running"], report],
  Fail: [["running"], fail],
  Release: [["running"], release],
  Expire: [["running"], expire],
  SetCap: [ANY_PHASE, setCap],
  Reset: [["failed", "exhausted"], () => [{ type: "FailuresCleared" }]],
};

// Commands. Each gives a list of events, or a rejection's code.

function begin(state, { source, pipeline, regrade: asked }) {
  const regrade = state.regrades.includes(asked) ? null : asked;
  const last = state.round;
  const isCurrent = last !== null && equal(last.source, source) && equal(last.pipeline, pipeline);
  if (regrade === null && isCurrent) return [];
  if (!isValidPipeline(pipeline)) return "invalid_pipeline";
  const round = { number: (last?.number ?? 0) + 1, source, pipeline };
  return [{ type: "RoundStarted", round, regrade }];
}

function importProgress(state, command) {
  const { source, pipeline, stage_completed, stage_failed, stage_total } = command;
  const { consecutive_failures, attempted_ms } = command;
  if (state.attempts !== 0 || state.stage_completed !== 0) return "already_started";
  const hasFailed = stage_failed !== null || consecutive_failures > 0;
  const isFinished = stage_completed === stage_total;
  if (!within(stage_completed, 0, stage_total)) return "invalid_progress";
  if (consecutive_failures < 0) return "invalid_progress";
  if (stage_failed !== null && stage_failed !== stage_completed + 1) return "invalid_progress";
  if (hasFailed && isFinished) return "invalid_progress";
  const begun = begin(state, { source, pipeline, regrade: null });
  const carries = command.unchanged && stage_total === pipeline.stages.length;
  if (typeof begun === "string" || !carries || !(stage_completed > 0 || hasFailed)) return begun;
  const reason = "failed before the import";
  const failure = hasFailed ? { kind: "imported", reason, at_ms: attempted_ms } : null;
  const progress = { stage_completed, consecutive_failures, failure, attempted_ms };
  const events = [...begun, { type: "ProgressImported", ...progress }];
  return isFinished ? [...events, { type: "RoundCompleted" }] : events;
}

function claim(state, { round, run_id, began_ms, lease_ms, at_ms }) {
  const { failure } = state;
  const failedSince = failure !== null && failure.kind !== "lease_lost" && failure.at_ms > began_ms;
  if (round !== state.round.number) return "stale_round";
  if (failedSince) return "failed_during_run";
  if (lease_ms < 1) return "invalid_lease";
  const lease = { holder: run_id, token: state.attempts + 1, expires_ms: expiry(at_ms, lease_ms) };
  return [{ type: "StageStarted", stage: nextStage(state), lease, at_ms }];
}

function renew({ lease }, command) {
  const refusal = checkLease(lease, command);
  if (refusal) return refusal;
  if (command.lease_ms < 1) return "invalid_lease";
  const expires_ms = expiry(command.at_ms, command.lease_ms);
  if (expires_ms <= lease.expires_ms) return [];
  return [{ type: "LeaseRenewed", lease: { ...lease, expires_ms } }];
}

function report(state, command) {
  const ending = checkLease(state.lease, command) ?? discarded(state, command);
  if (ending) return ending;
  const { stages, rubric } = state.round.pipeline;
  const { viewpoints, at_ms } = command;
  const all = { weight: 1, viewpoints: viewpoints.map(({ id }) => id) };
  const categories = rubric.categories.length > 0 ? rubric.categories : [all];
  const reason =
    coverageFault(viewpoints, categories) ?? viewpoints.map(viewpointFault).find(Boolean);
  if (reason) return failed(state, { kind: "invalid_output", reason, at_ms });
  const stage = nextStage(state);
  const grade = gradeOf(viewpoints, categories, rubric.pass_score);
  const passed = { type: "StagePassed", stage, grade };
  const goesOn = stage < stages.length && isOpen(stages[stage].when, grade);
  return goesOn ? [passed] : [passed, { type: "RoundCompleted" }];
}

function fail(state, command) {
  const { kind, reason, at_ms } = command;
  const ending = checkLease(state.lease, command) ?? discarded(state, command);
  return ending ?? failed(state, { kind, reason, at_ms });
}

function release(state, command) {
  return checkToken(state.lease, command) ?? abandoned(state, command.cause);
}

function expire(state, command) {
  const { lease } = state;
  const { run_id, at_ms } = command;
  const isHeld = !isExpired(lease, at_ms) && lease.holder !== run_id;
  const refusal = checkToken(lease, command) ?? (isHeld ? "lease_held" : null);
  const reason = "the worker lost its lease";
  return refusal ?? failed(state, { kind: "lease_lost", reason, at_ms });
}

function setCap(state, { max_failures }) {
  if (max_failures < 1) return "invalid_cap";
  return max_failures === state.max_failures ? [] : [{ type: "CapChanged", max_failures }];
}

const nextStage = (state) => state.stage_completed + 1;
const failed = (state, failure) => [{ type: "StageFailed", stage: nextStage(state), failure }];
const abandoned = (state, cause) => [{ type: "StageAbandoned", stage: nextStage(state), cause }];
const discarded = (state, { source }) =>
  equal(source, state.round.source) ? null : abandoned(state, "content_changed");

// Leases.

const expiry = (at_ms, lease_ms) => Math.min(at_ms + lease_ms, Number.MAX_SAFE_INTEGER);
const isExpired = (lease, at_ms) => at_ms >= lease.expires_ms;
const checkToken = (lease, { token }) => (token === lease.token ? null : "stale_token");
const checkExpiry = (lease, { at_ms }) => (isExpired(lease, at_ms) ? "lease_expired" : null);
const checkLease = (lease, command) => checkToken(lease, command) ?? checkExpiry(lease, command);

// Pipelines.

function isValidPipeline({ stages, rubric }) {
  const names = stages.map(({ name }) => name);
  const gates = stages.map(({ when }) => when).filter(Boolean);
  return (
    stages.length > 0 &&
    stages[0].when === null &&
    !names.some(isBlank) &&
    repeated(names) === undefined &&
    gates.every((gate) => within(gate.min_score, 0, 100) && (gate.max_findings ?? 0) >= 0) &&
    within(rubric.pass_score, 0, 100) &&
    rubric.categories.every(({ weight, viewpoints }) => weight >= 1 && viewpoints.length > 0) &&
    repeated(rubric.categories.flatMap(({ viewpoints }) => viewpoints)) === undefined
  );
}

function isOpen(gate, grade) {
  if (gate === null) return true;
  const findings = grade.viewpoints.flatMap((viewpoint) => viewpoint.findings);
  return (
    (gate.verdict === null || gate.verdict === grade.verdict) &&
    grade.score >= gate.min_score &&
    (gate.max_findings === null || findings.length <= gate.max_findings)
  );
}

// Grades.

function coverageFault(viewpoints, categories) {
  const given = viewpoints.map(({ id }) => id);
  const wanted = categories.flatMap((category) => category.viewpoints);
  if (given.length === 0) return "there is no viewpoint";
  const faults = [
    [repeated(given), "is given twice"],
    [leastOutside(given, wanted), "is not in the rubric"],
    [leastOutside(wanted, given), "is missing"],
  ];
  const fault = faults.find(([id]) => id !== undefined);
  return fault && `viewpoint '${fault[0]}' ${fault[1]}`;
}

function viewpointFault({ id, level, findings }) {
  const because = (cause) => `viewpoint '${id}': ${cause}`;
  const cap = levelCap(findings);
  if (isBlank(id)) return because("it needs a name");
  if (!within(level, 0, 4)) return because(`level ${level} is not from 0 to 4`);
  if (findings.some(({ message, line }) => isBlank(message) || (line ?? 1) < 1)) {
    return because("a finding needs a message, and its line counts from 1");
  }
  if (level > cap) return because(`finding severity caps level at ${cap}`);
  if (level < 4 && findings.length === 0) return because("a level below 4 needs a finding");
  return null;
}

function levelCap(findings) {
  if (count(findings, "blocker") > 0) return 0;
  if (count(findings, "major") > 1) return 1;
  if (count(findings, "major") > 0) return 2;
  return count(findings, "minor") > 0 ? 3 : 4;
}

function gradeOf(viewpoints, categories, passScore) {
  const levels = new Map(viewpoints.map(({ id, level }) => [id, BigInt(level)]));
  const category_scores = categories.map(({ viewpoints: ids }) =>
    divide(25n * sum(ids.map((id) => levels.get(id))), BigInt(ids.length)),
  );
  const weights = categories.map(({ weight }) => BigInt(weight));
  const weighted = weights.map((weight, index) => weight * BigInt(category_scores[index]));
  const score = divide(sum(weighted), sum(weights));
  const findings = viewpoints.flatMap((viewpoint) => viewpoint.findings);
  let verdict = "pass";
  if (count(findings, "major") > 0 || score < passScore) verdict = "needs-work";
  if (count(findings, "blocker") > 0) verdict = "fail";
  return { verdict, score, category_scores, viewpoints };
}

const count = (findings, severity) => findings.filter((each) => each.severity === severity).length;

// Events.

const CLEAR = { stage_failed: null, failure: null, consecutive_failures: 0 };

const fold = (state, event) => REDUCERS[event.type](state, event);

const REDUCERS = {
  RoundStarted: (state, { round, regrade }) => ({
    ...state,
    ...CLEAR,
    phase: "ready",
    round,
    stage_completed: 0,
    stage_total: round.pipeline.stages.length,
    grades: [],
    lease: null,
    regrades: regrade === null ? state.regrades : [...state.regrades, regrade].slice(-32),
  }),
  ProgressImported: (state, { type, ...progress }) =>
    wait({
      ...state,
      ...progress,
      stage_failed: progress.failure === null ? null : progress.stage_completed + 1,
      grades: Array(progress.stage_completed).fill(null),
    }),
  StageStarted: (state, { lease, at_ms }) => ({
    ...state,
    phase: "running",
    lease,
    attempts: lease.token,
    attempted_ms: at_ms,
  }),
  LeaseRenewed: (state, { lease }) => ({ ...state, lease }),
  StagePassed: (state, { stage, grade }) => ({
    ...state,
    ...CLEAR,
    phase: "ready",
    stage_completed: stage,
    grades: [...state.grades, grade],
    lease: null,
    ever_graded: true,
  }),
  StageFailed: (state, { stage, failure }) =>
    wait({
      ...state,
      stage_failed: stage,
      failure,
      consecutive_failures: state.consecutive_failures + 1,
      lease: null,
    }),
  StageAbandoned: (state) => wait({ ...state, lease: null }),
  RoundCompleted: (state) => ({ ...state, phase: "complete" }),
  CapChanged: (state, { max_failures }) => {
    const next = { ...state, max_failures };
    return ["failed", "exhausted"].includes(state.phase) ? wait(next) : next;
  },
  FailuresCleared: (state) => ({ ...state, ...CLEAR, phase: "ready" }),
};

function wait(state) {
  if (state.stage_failed === null) return { ...state, phase: "ready" };
  const isCapped = state.consecutive_failures >= state.max_failures;
  return { ...state, phase: isCapped ? "exhausted" : "failed" };
}

// Values, as docs/spec/encoding.md defines them.

const BLANK = /^[\t-\r\x1c-\x20\x85\xa0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]*$/;

const isBlank = (text) => BLANK.test(text);
const within = (number, low, high) => low <= number && number <= high;
const sum = (numbers) => numbers.reduce((a, b) => a + b);
const divide = (a, b) => Number((2n * a + b) / (2n * b));
const repeated = (texts) => texts.find((text, index) => texts.includes(text, index + 1));
const leastOutside = (texts, others) =>
  texts.filter((text) => !others.includes(text)).sort(byCodePoint)[0];

function byCodePoint(a, b) {
  const [left, right] = [a, b].map((text) => Array.from(text, (each) => each.codePointAt(0)));
  const index = left.findIndex((point, at) => point !== right[at]);
  return index < 0 ? left.length - right.length : left[index] - (right[index] ?? -1);
}

function equal(a, b) {
  if (a === null || b === null || typeof a !== "object") return a === b;
  const keys = Object.keys(a);
  return keys.length === Object.keys(b).length && keys.every((key) => equal(a[key], b[key]));
}
