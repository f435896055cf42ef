// The text of a query or a form: https://url.spec.whatwg.org/#application/x-www-form-urlencoded

const escapeAscii = character => `%${character.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;

// What is no escape stays, and bytes that are no UTF-8 become U+FFFD.
function percentDecode(text) {
  if (!text.includes("%")) return text;
  return text.replace(/(?:%[\da-f]{2})+/gi, run => {
    if (run.length === 3 && run[1] < "8") return String.fromCharCode(parseInt(run.slice(1), 16));
    return Buffer.from(run.replaceAll("%", ""), "hex").toString();
  });
}

const decode = text => percentDecode(text.includes("+") ? text.replaceAll("+", " ") : text);

// A list has names and values by turns.
function parseForm(text) {
  const list = [];
  for (const pair of text.split("&")) {
    const end = pair.indexOf("=");
    if (end >= 0) list.push(decode(pair.slice(0, end)), decode(pair.slice(end + 1)));
    else if (pair !== "") list.push(decode(pair), "");
  }
  return list;
}

module.exports = { escapeAscii, parseForm, percentDecode, serializeForm: binding.serializeForm };
