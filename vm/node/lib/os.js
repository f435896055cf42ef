const { errno, signals } = require("internal/constants");
const { withMissing } = require("internal/errors");

const read = path => require("fs").readFileSync(path, "utf8");
const memory = field => 1024 * new RegExp(`^${field}: *(\\d+)`, "m").exec(read("/proc/meminfo"))[1];

function cpus() {
  const MILLISECONDS_PER_TICK = 10;
  const description = read("/proc/cpuinfo");
  const model = /^model name\s*: (.*)/m.exec(description)?.[1] ?? "unknown";
  const speed = Math.round(/^cpu MHz\s*: (.*)/m.exec(description)?.[1] ?? 0);
  return Array.from(read("/proc/stat").matchAll(/^cpu\d+ (.*)/gm), ([, ticks]) => {
    const [user, nice, sys, idle, , irq] = ticks.split(" ").map(count => count * MILLISECONDS_PER_TICK);
    return { model, speed, times: { user, nice, sys, idle, irq } };
  });
}

function userInfo() {
  const [, , uid, gid] = binding.identities();
  const accounts = read("/etc/passwd")
    .split("\n")
    .map(line => line.split(":"));
  const [username, , , , , homedir, shell] = accounts.find(fields => fields[2] === `${uid}`) ?? [];
  return { uid, gid, username, homedir, shell };
}

const [type, hostname, release, version, machine] = [0, 1, 2, 3, 4].map(index => () => binding.uname()[index]);

module.exports = withMissing("os", "getPriority setPriority networkInterfaces", {
  cpus,
  hostname,
  machine,
  release,
  type,
  userInfo,
  version,
  EOL: "\n",
  constants: { errno, signals },
  devNull: "/dev/null",
  arch: () => process.arch,
  availableParallelism: binding.availableParallelism,
  endianness: () => "LE",
  freemem: () => memory("MemAvailable"),
  homedir: () => process.env.HOME || userInfo().homedir,
  loadavg: () => read("/proc/loadavg").split(" ", 3).map(Number),
  platform: () => process.platform,
  tmpdir: () => (process.env.TMPDIR || process.env.TMP || process.env.TEMP || "/tmp").replace(/(?<=.)\/$/, ""),
  totalmem: () => memory("MemTotal"),
  uptime: () => parseFloat(read("/proc/uptime")),
});
