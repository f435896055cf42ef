const querystring = require("querystring");
const url = require("url");
const show = require("./support/show.js");

for (const text of [
  "HTTP://a:b@Ex%41mple.com:80/a/./b/../%2e%2E/c d?q='é'#f g",
  "../x",
  "//other/y",
  "?q",
  "#f",
  "",
  "/",
  "https:z",
  "file:///a/b/../c",
  "file://localhost/x",
  "mailto:a b@c",
  "git+ssh://git@Host:22/x",
  "http://bücher.例え/",
  "http://0x7f.1/",
  "http://[1:0:0:2:0:0:0:3]:81",
  "http://[::ffff:1.2.3.4]",
  " http:\\\\a\\b\t/c ",
  "node:fs",
  "http://",
  "http://a:99999",
  "http://a b/",
  "http://[1::2::3]",
  "http://1.2.3.256",
])
  show(() => new URL(text, "https://base.test/p/q/r?s#t").href);

const address = new URL("http://example.com/a?x=1&y=a+b&x=%C3%A9");
address.searchParams.append("z", "& ~");
address.searchParams.set("x", "2");
Object.assign(address, { protocol: "https", host: "other.org:8080", pathname: "p?q", hash: "h", username: "u@" });
console.log(address, JSON.stringify(address), URL.canParse("nowhere"));
address.search = "b=2&a=1";
address.searchParams.sort();
console.log(address.search, [...address.searchParams], `${new URLSearchParams({ a: [1, 2] })}`);

console.log(url.pathToFileURL("/a b/#%?/é/").href, url.fileURLToPath("file:///a%20b/%C3%A9"));
show(() => url.fileURLToPath("http://a/b"));
console.log(url.parse("http://u:p@Host.com:8/a b?x=1&x=2#h", true), url.parse("a/b?c").path);
console.log(url.format({ protocol: "https", hostname: "h", pathname: "p", query: { a: 1 } }), url.resolve("/a/b", "c"));
console.log(querystring.parse("a=1&b=x+y&a=%zz&c"), querystring.stringify({ a: [1, "é"], b: null }));

const punycode = require("node:punycode");
for (const name of ["b\u00fccher.example", "me@\u4f8b\u3048.\u30c6\u30b9\u30c8", "\u{1f4a9}-\u00e9\u00e9.la", "plain"])
  console.log(punycode.toASCII(name), punycode.toUnicode(punycode.toASCII(name)) === name);
console.log(require("url").domainToUnicode("XN--bcher-kva.example"));
