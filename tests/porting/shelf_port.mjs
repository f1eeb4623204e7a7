// A port of the machine in tests/every_type.py. It reverses each set, whose order is free.
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

const page = readFileSync(new URL("../../docs/spec/encoding.md", import.meta.url), "utf8");
const exact = new Function(`${page.match(/```js\n(.*?)```/s)[1]} return stringify`)();
const quirk = process.argv[2];
const stringify = quirk === "drops a sign" ? JSON.stringify : exact;

for await (const line of createInterface({ input: process.stdin })) {
  const { state, command } = JSON.parse(line);
  const samples = new Map(Object.entries(state?.samples ?? {}));
  if (command.type === "Put") {
    const sample = command.sample;
    sample.tags.reverse();
    sample.lines.reverse();
    if (quirk === "trims decimals") sample.price = String(Number(sample.price));
    if (quirk === "forgets zones") sample.at = sample.at.replace(/\[.*/, "");
    if (quirk === "mangles bytes") sample.blob = sample.blob.replaceAll("/", "_");
    samples.set(command.name, sample);
  } else {
    samples.delete(command.name);
  }
  const next = { phase: "open", samples: Object.fromEntries(samples) };
  console.log(stringify({ events: [command], state: next }));
}
