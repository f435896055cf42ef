// modes: on
// NODE_OPTIONS=--require loads its file in a child before the child's own code.
if (require.main !== module) console.log("preloaded");
else
  process.stdout.write(
    require("child_process").execFileSync(process.execPath, ["-p", '"main"'], {
      env: { ...process.env, NODE_OPTIONS: "--require " + __filename },
    }),
  );
