// `import.meta.resolve` reads its argument as a URL.
const here = new URL(".", import.meta.url).href;
const SPECIFIERS = ["./a%20b.js", "./a b.js", "./a.js?b#c", "./", "./folder/", "./folder/..", `${here}none.js`];
for (const specifier of [...SPECIFIERS, "data:text/javascript,1", "fs", "node:fs"]) {
  console.log(import.meta.resolve(specifier).replace(here, "HERE/"));
}
