// A program under --inspect, driven by chrome-remote-interface. WEFT, WEFT_FLAGS and READERS are as for other tests.
const assert = require("assert");
const { spawn } = require("child_process");
const { once } = require("events");
const fs = require("fs");
const os = require("os");
const path = require("path");
const { pathToFileURL } = require("url");

const reader = (name) => require(path.join(process.env.READERS, "node_modules", name));
const FLAGS = (process.env.WEFT_FLAGS ?? "").split(" ").filter(Boolean);

class Program {
  // Lines of the files are named by comments such as `// @call`.
  constructor(test, files) {
    this.test = test;
    this.files = files;
    this.folder = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), "weft-devtools-")));
    for (const [name, text] of Object.entries(files)) {
      fs.mkdirSync(path.dirname(path.join(this.folder, name)), { recursive: true });
      fs.writeFileSync(path.join(this.folder, name), text);
    }
    test.after(() => fs.rmSync(this.folder, { recursive: true }));
  }

  url(name) {
    return pathToFileURL(path.join(this.folder, name)).href;
  }

  place(mark) {
    for (const [name, text] of Object.entries(this.files)) {
      const lineNumber = text.split("\n").findIndex((line) => line.endsWith(`@${mark}`));
      if (lineNumber >= 0) return { url: this.url(name), lineNumber };
    }
    throw new Error(`no line is called ${mark}`);
  }

  async start(words, environment = {}) {
    this.child = spawn(process.env.WEFT, [...FLAGS, ...words],
      { cwd: this.folder, env: { ...process.env, ...environment } });
    this.test.after(() => this.child.kill("SIGKILL"));
    this.closed = once(this.child, "close");
    for (const name of ["stdout", "stderr"]) {
      this[name] = "";
      this.child[name].on("data", (bytes) => (this[name] += bytes));
    }
    this.port = Number((await this.printed("stderr", /127\.0\.0\.1:(\d+)/))[1]);
    return this;
  }

  async printed(stream, pattern) {
    while (!pattern.test(this[stream])) {
      const hasEnded = await Promise.race([once(this.child[stream], "data").then(() => false), this.closed]);
      assert(!hasEnded || pattern.test(this[stream]), `it has ended without ${pattern}: ${this.stderr}`);
    }
    return pattern.exec(this[stream]);
  }

  async connect() {
    this.client = await reader("chrome-remote-interface")({ host: "127.0.0.1", port: this.port });
    this.events = [];
    this.scripts = new Map();
    this.client.on("event", (event) => this.events.push(event));
    this.client.Debugger.scriptParsed((script) => this.scripts.set(script.scriptId, script));
    await this.client.Runtime.enable();
    await this.client.Debugger.enable();
    return this.client;
  }

  // Starts the first file, which waits.
  async launch() {
    await this.start(["--inspect-brk=0", Object.keys(this.files)[0]]);
    return this.connect();
  }

  // The oldest of that name that has not been taken.
  async event(name) {
    for (;;) {
      const index = this.events.findIndex((event) => event.method === name);
      if (index >= 0) return this.events.splice(index, 1)[0].params;
      const hasEnded = await Promise.race([once(this.client, "event").then(() => false), this.closed]);
      assert(!hasEnded, `it has ended without ${name}: ${this.stderr}`);
    }
  }

  async go(method, parameters) {
    await this.client.send(method, parameters);
    this.pause = await this.event("Debugger.paused");
    [this.frame] = this.pause.callFrames;
    return this.pause;
  }

  async runTo(mark) {
    await this.client.Debugger.setBreakpointByUrl(this.place(mark));
    await this.go("Runtime.runIfWaitingForDebugger");
    await this.go("Debugger.resume");
    this.assertAt(mark);
  }

  assertAt(mark, { scriptId, lineNumber } = this.frame.location) {
    assert.deepStrictEqual({ url: this.scripts.get(scriptId).url, lineNumber }, this.place(mark));
  }

  async evaluate(expression, { callFrameId } = this.frame) {
    return (await this.client.Debugger.evaluateOnCallFrame({ callFrameId, expression })).result;
  }

  async properties({ objectId }, options) {
    const { result, internalProperties = [] } = await this.client.Runtime.getProperties({ objectId, ...options });
    return Object.fromEntries([...result, ...internalProperties].map((each) => [each.name, each.value ?? each]));
  }

  scope(type) {
    return this.properties(this.frame.scopeChain.find((scope) => scope.type === type).object);
  }

  // Gives all that it has printed.
  async leave() {
    await this.client.close();
    assert.deepStrictEqual(await this.closed, [0, null], this.stderr);
    return this.stdout;
  }
}

module.exports = { Program, reader };
