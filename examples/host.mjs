// A Node service that uses the Python kernel as a subprocess, and keeps the state itself.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

const kernel = spawn("statekeel", ["serve", "grade"], { stdio: ["pipe", "pipe", "inherit"] });
const replies = createInterface({ input: kernel.stdout })[Symbol.asyncIterator]();

// Replies come in the order of the requests, so callers needn't wait for each other.
async function step(state, command) {
  kernel.stdin.write(JSON.stringify({ state, command }) + "\n");
  const { done, value } = await replies.next();
  if (done) throw new Error("the kernel has exited");
  const reply = JSON.parse(value);
  if (reply.error) throw new Error(reply.message);
  return reply;
}

const source = { content: "a hash of the document" };
const now = Date.now();
let state = null; // In a service, a column of your own table.
for (const command of [
  { type: "Begin", source, pipeline: { stages: [{ name: "draft" }] } },
  { type: "Claim", round: 1, run_id: "nightly", began_ms: now, lease_ms: 60_000, at_ms: now },
  { type: "Reset" },
  { type: "Report", token: 1, source, viewpoints: [{ id: "clarity", level: 4 }], at_ms: now },
]) {
  const reply = await step(state, command);
  state = reply.state ?? state;
  console.log(`${command.type}: ${reply.rejected ?? state.phase}`);
}
kernel.stdin.end();
