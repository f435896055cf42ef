// Drives `weft --dap` with VS Code's own test client: node real_client.cjs WEFT READERS
const assert = require("assert");
const path = require("path");
const [weft, readers] = process.argv.slice(2);
const { DebugClient } = require(path.join(readers, "node_modules/@vscode/debugadapter-testsupport"));

const shop = path.resolve(__dirname, "../../examples/shop");
const rules = path.join(shop, "rules.lua");

async function main() {
  const client = new DebugClient(weft, "--dap", "weft");
  client.defaultTimeout = 60000;
  await client.start();
  const lines = require("fs").readFileSync(rules, "utf8").split("\n");
  const line = lines.findIndex((text) => /^\s+return /.test(text)) + 1;
  // The file is loaded after the launch, so the breakpoint starts unverified.
  await client.hitBreakpoint({ program: path.join(shop, "checkout.js") }, { path: rules, line, verified: false });

  const { stackFrames } = (await client.stackTraceRequest({ threadId: 1 })).body;
  assert(stackFrames.some((frame) => frame.source?.name === "checkout.js"));
  const language = await client.evaluateRequest({ expression: "_VERSION", frameId: stackFrames[0].id });
  assert.strictEqual(language.body.result, '"Lua 5.4"');
  await Promise.all([client.stepOutRequest({ threadId: 1 }), client.assertStoppedLocation("step", {})]);

  let output = "";
  client.on("output", (event) => (output += event.body.output));
  await client.setBreakpointsRequest({ source: { path: rules }, breakpoints: [] });
  await Promise.all([client.continueRequest({ threadId: 1 }), client.waitForEvent("terminated")]);
  assert(output !== "" && require("fs").readFileSync(path.join(shop, "checkout.out"), "utf8").endsWith(output));
  await client.stop();
}

main().catch((error) => {
  console.error(error);
  process.exit(1);
});
