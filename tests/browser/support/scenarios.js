// Scenarios for the specs, and what the command line makes of them.
import { readFileSync } from "node:fs";
import { highwater } from "./programs.js";

/** Loses records under acks=1 and none under acks=all. It is also the figure in the test book. */
export const SCENARIO = readFileSync(new URL("../book/src/cut-off.toml", import.meta.url), "utf8");

/** Sets `window.injected` if it is ever taken for HTML. */
export const MARKUP = `</script></title><img src=x onerror="window.injected=1"><!-- & '`;

export const withTitle = (title) => SCENARIO.replace(/^title = .*/m, () => `title = ${JSON.stringify(title)}`);
export const nativeReport = (scenario) => JSON.parse(highwater(["run", "-", "--json"], scenario));

/** The `#...` of the link that the CLI makes. */
export function fragmentOf(scenario, at) {
  return new URL(highwater(["link", "-", "--base", "http://localhost/", "--at", at], scenario)).hash;
}

/** Nine brokers in three racks, 24 partitions and eight consumers. */
export const LARGE = `
version = 1
duration = "90s"
[cluster]
brokers = 9
racks = ["a", "b", "c", "a", "b", "c", "a", "b", "c"]
latency = "300ms"
[[topics]]
name = "orders"
partitions = 24
replication_factor = 3
config = { "min.insync.replicas" = 2 }
[[producers]]
name = "checkout"
topic = "orders"
rate = 30
keys = 200
config = { acks = 1 }
${[1, 2, 3, 4, 5, 6, 7, 8]
  .map(
    (number) => `[[consumers]]
name = "billing-${number}"
topic = "orders"
config = { "group.id" = "billing", "auto.offset.reset" = "earliest" }`,
  )
  .join("\n")}
[[events]]
at = "15s"
do = "crash"
target = "broker:2"
`;
