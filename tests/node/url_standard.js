// The URL Standard's parser and setters, and the older interface beside it.
const url = require("url");

const INPUTS = [
  [" HTTP://u:p w@EXAMPLE.test:80/a/./b/%2e%2E/c d?q='1'#f g\n"],
  ["http://0x7f.1/"],
  ["http://256.0.0.1/"],
  ["http://[::FFFF:1.2.3.4]:8080"],
  ["http://[1:0:0:2:0:0:0:3]"],
  ["https://Faß.例え.test/é"],
  ["http://a.test:65536"],
  ["..\\../x", "https://a.test/b/c/d?q"],
  ["//other.test", "wss://a.test/b"],
  ["C|/x/../..", "file:///tmp/a"],
  ["#top", "mailto:a@b.test"],
  ["next", "mailto:a@b.test"],
  ["thing:/..//path"],
];
for (const [input, base] of INPUTS) console.log(URL.parse(input, base)?.href);

const address = new URL("http://a.test:443/path?x=1#h");
const CHANGES = { protocol: "https", host: "b.test:8x", username: "é@", pathname: "/a?b", port: "bad", hash: "" };
for (const [part, value] of Object.entries(CHANGES)) console.log(Object.assign(address, { [part]: value }).href);

const { searchParams } = address;
address.hash = "kept";
searchParams.append("a b", "~é&\ud800");
console.log(address.hash, address.search, address.href);
address.search = "z=1&y=%zz%C3&z=0";
searchParams.sort();
console.log(searchParams, searchParams.keys(), address.href);
console.log(Object.getOwnPropertyDescriptor(globalThis, "URLSearchParams").writable);

console.log(
  url.domainToUnicode("xn--fiq228c.test"),
  url.format(new URL("http://u@xn--fiq228c.test"), { unicode: true }),
);
console.log(url.pathToFileURL("/a b/#?%").href, url.fileURLToPath("file:///C:/a%20b", { windows: true }));
console.log({ ...url.urlToHttpOptions(new URL("https://u:p%40@[::1]:8/a?b")) });
console.log({ ...url.parse("HTTP://u%40:p@A.test:8/a b?c=1&c=2#d", true) });
console.log(url.resolve("http://a.test/b/c?d", "../../e"), url.resolve("a/b", "../../c"), url.resolve("/a/b", "?c"));
