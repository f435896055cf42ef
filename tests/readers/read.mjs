// Prints, as JSON, what a real reader makes of a file: read.mjs FILE [NAME]. READERS names the folder of `npm ci`.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { extname, join } from "node:path";

const require = createRequire(join(process.env.READERS, "package.json"));
const fromEngine = (path) => import(join(process.env.READERS, "node_modules/@paulirish/trace_engine", path));

// The calls of each thread, nested as DevTools nests them.
async function readTrace(bytes) {
  (await fromEngine("analyze-trace.mjs")).polyfillDOMRect();
  const { Handlers, Helpers } = await fromEngine("models/trace/trace.js");
  const { Meta } = Handlers.ModelHandlers;
  const events = JSON.parse(new TextDecoder("utf-8", { fatal: true }).decode(bytes)).traceEvents;
  Meta.reset();
  events.forEach(Meta.handleEvent);
  await Meta.finalize();
  const show = ({ entry, children }) => ({ ...entry, children: children.map(show) });
  return Object.fromEntries([...Meta.data().threadsInProcess.get(1)].map(([tid, thread]) => {
    const calls = events.filter((event) => event.ph === "X" && event.tid === tid);
    Helpers.Trace.sortTraceEventsInPlace(calls);
    return [thread.args.name, [...Helpers.TreeHelpers.treify(calls).tree.roots].map(show)];
  }));
}

async function readCpuProfile(bytes) {
  const { CPUProfileDataModel } = await fromEngine("models/cpu_profile/CPUProfileDataModel.js");
  return new CPUProfileDataModel(JSON.parse(bytes)).nodes().map(({ callFrame, total }) => ({ ...callFrame, total }));
}

// The classes, and what holds the first object of the named one.
function readSnapshot(bytes, name) {
  const { decode_bytes: decode, WasmSortBy, EdgeType } = require("@vscode/v8-heap-parser");
  const graph = decode(bytes);
  const groups = graph.get_class_groups(0, 1e6, false);
  const [first] = graph.class_children(groups.findIndex((group) => group.name() === name), 0, 1, WasmSortBy.Name);
  return {
    classes: Object.fromEntries(groups.map((group) =>
      [group.name(), { count: group.children_len, retained: Number(group.retained_size) }])),
    retainers: graph.get_all_retainers(first.index, 8).map((node) => [node.name(), EdgeType[node.edge_typ]]),
  };
}

const [file, name] = process.argv.slice(2);
const read = { ".json": readTrace, ".cpuprofile": readCpuProfile, ".heapsnapshot": readSnapshot }[extname(file)];
console.log(JSON.stringify(await read(readFileSync(file), name)));
