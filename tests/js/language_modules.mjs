import check from "./support/check.js";
import unnamed, { count, increment, log, "a name" as quoted } from "./modules/counter.mjs";
import * as all from "./modules/reexports.mjs";
import { fromCycle } from "./modules/cycle.mjs";
import data from "./modules/data.json" with { type: "json" };

const { same, throws } = check;

// The cycle calls this before the body here has begun.
export function hoisted() { return "hoisted"; }
export const late = 1;
same(fromCycle, ["hoisted", "ReferenceError"]);

increment();
same([count, all.count, all.counter.count, quoted, unnamed.name, data.answer], [1, 1, 1, 1, "default", 42]);
throws(TypeError, () => (count = 2), "constant");
throws(TypeError, () => (all.count = 2));
same(Object.keys(all), ["a name", "count", "counter", "increment", "log"]);
same([this, import.meta.url.endsWith("/language_modules.mjs")], [undefined, true]);

// A module waits for a dependency's top-level await.
same(log, ["awaited", "reexports"]);
same(await import("./modules/reexports.mjs"), all);
const failure = await import("./modules/missing_export.mjs").catch((error) => error);
same([failure.name, failure.message.includes("does not provide an export named 'absent'")], ["SyntaxError", true]);
