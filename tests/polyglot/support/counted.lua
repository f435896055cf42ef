local runs = require "weft".eval("js", "globalThis.runs = (globalThis.runs ?? 0) + 1")
return { run = runs }
