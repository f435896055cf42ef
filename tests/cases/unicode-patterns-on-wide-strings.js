// modes: off on stress
// In compiled `u` patterns a surrogate pair is one character: going forwards, giving back, counting and looking behind.
const PATTERNS = [
  /^.$/u, /(.*)(.)/u, /(.+?)(.)$/u, /.{2,3}/gu, /(.{2,})(\ude00)/u, /(.*)\ud83d/u, /[^a]{2}b/u, /(?<=(.{2}))b/u,
  /(?<!\ud83d)\ude00/u, /[😀-😎]+(.)/u, /(\P{L}*)(\P{L})a/u, /(.)\1/u, /\u{10400}+/iu, /(\S?)(\W)/gu, /(?<=(.+))$/u,
];
const SUBJECTS = ["😀", "😀😀b", "a😀😎😀a", "\ude00😀\ud83d", "\ud83d\ud83d\ude00\ude00b", "𐐨𐐀ēb", "ē\ud83d", "ē"];
const show = value => JSON.stringify(value).replace(/[^ -~]/g, unit => `\\u${unit.charCodeAt(0).toString(16)}`);
const matches = pattern => show(SUBJECTS.map(subject => subject.match(pattern)));

// Under stress a pattern is compiled at once. Otherwise it has to do some work first.
const long = "a😀😀b𐐀ē\ude00 ".repeat(4);
for (const pattern of PATTERNS) {
  const cold = matches(pattern);
  for (let turn = 0; turn < 1000; turn++) long.match(pattern);
  console.log(show(pattern.source), cold, matches(pattern) === cold);
}
