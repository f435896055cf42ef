// A sourceURL comment names evaluated code in stack traces.
try {
  (0, eval)('throw new Error("x")\n//# sourceURL=template.js');
} catch (e) {
  console.log(e.stack.includes("template.js:1"));
}
