// What every JavaScript program shares: its job, the schedule, the handler's pace and the journal.
import { once } from "node:events";
import { writeSync } from "node:fs";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

const BROKEN = 70;

/**
 * @typedef {{ index: number, at_ms: number, key: string | null, value: string }} Outgoing
 * @typedef {object} Job See `Library.Job` in the harness.
 * @property {string[]} brokers
 * @property {string[]} topics
 * @property {Record<string, string>} config
 * @property {Outgoing[]} records
 * @property {string | null} group
 * @property {boolean} commits_each
 * @property {{ from_ms: number, processing_us: number }[]} paces
 */

/** @param {(string | number)[]} words */
export function report(...words) {
  writeSync(1, `${[Date.now(), ...words].join(" ")}\n`);
}

/**
 * Calls `send` as each record falls due, without waiting for the last.
 * @param {Job} job
 * @param {(record: Outgoing) => void} send
 */
export async function onSchedule(job, send) {
  for (const record of job.records) {
    await sleep(Math.max(0, record.at_ms - Date.now()));
    report("sent", record.index);
    send(record);
  }
}

/**
 * @param {Job} job
 * @param {string} partition
 * @param {string} offset
 * @param {Buffer | null} value
 */
export async function handle(job, partition, offset, value) {
  const record = [partition, offset, String(value).trimEnd()];
  report("delivered", ...record);
  const pace = job.paces.findLast((it) => it.from_ms <= Date.now());
  await sleep((pace?.processing_us ?? 0) / 1000);
  report("processed", ...record);
}

/**
 * Waits for the job and does it.
 * @param {(job: Job) => Promise<void>} produce
 * @param {(job: Job, group: string) => Promise<void>} consume
 */
export async function serve(produce, consume) {
  process.on("uncaughtException", (error) => {
    console.error(error);
    process.exit(BROKEN);
  });
  // Standard output is the journal's.
  console.info = console.log = console.error;
  writeSync(1, "= warm\n");
  const [line] = await once(createInterface(process.stdin), "line");
  /** @type {Job} */
  const job = JSON.parse(line);
  await (job.group === null ? produce(job) : consume(job, job.group));
}
