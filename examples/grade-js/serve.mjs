// The port's side of docs/spec/protocol.md. Check it with:
//   statekeel conform grade -- node examples/grade-js/serve.mjs
import { createInterface } from "node:readline";
import { INITIAL, step } from "./grade.mjs";

for await (const line of createInterface({ input: process.stdin })) {
  const { state, command } = JSON.parse(line);
  console.log(JSON.stringify(step(state ?? INITIAL, command)));
}
