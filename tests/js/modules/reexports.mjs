import { log } from "./counter.mjs";
export * from "./counter.mjs";
export * as counter from "./counter.mjs";
log.push("reexports");
