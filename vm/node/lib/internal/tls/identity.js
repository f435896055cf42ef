// Whether a certificate is for the host that was asked for, by the rules of RFC 6125.
const { coded } = require("internal/errors");
const { isIP } = require("internal/net/addresses");

// A name that has a comma or a quote in it is written as in JSON.
const ALTERNATIVE_NAME = /(?:^|, )([^:,"]+):((?:"(?:[^"\\]|\\.)*"|[^,"])*)/gy;

const malformedNames = () =>
  coded(SyntaxError, "ERR_TLS_CERT_ALTNAME_FORMAT", "Invalid subject alternative name string");

function unquote(literal) {
  try {
    return JSON.parse(literal);
  } catch {
    throw malformedNames();
  }
}

// To read only some of them might let the common name count, which the others forbid.
function readAlternativeNames(text) {
  const names = [...text.matchAll(ALTERNATIVE_NAME)];
  if (names.reduce((length, [whole]) => length + whole.length, 0) < text.length) throw malformedNames();
  return names.map(([, kind, value]) => ({ kind, value: value.replace(/"(?:[^"\\]|\\.)*"/g, unquote) }));
}

const labelsOf = name =>
  name
    .replace(/\.$/, "")
    .replace(/[A-Z]/g, letter => letter.toLowerCase())
    .split(".");

// Only the first label may have a star, and only in a name with two more.
function matches(host, pattern) {
  if (!pattern || /[^\x21-\x7f]/.test(pattern)) return false;
  const [first, ...rest] = labelsOf(host);
  const [wanted, ...wantedRest] = labelsOf(pattern);
  if (
    wanted === "" ||
    wantedRest.includes("") ||
    rest.join(".") !== wantedRest.join(".") ||
    rest.length !== wantedRest.length
  )
    return false;
  const parts = wanted.split("*");
  if (parts.length === 1 || wanted.includes("xn--")) return first === wanted;
  if (parts.length > 2 || wantedRest.length < 2) return false;
  return first.length >= wanted.length - 1 && first.startsWith(parts[0]) && first.endsWith(parts[1]);
}

function canonicalAddress(text) {
  const family = isIP(text);
  return family === 6
    ? new (require("internal/net/block_list").SocketAddress)({ address: text, family: "ipv6" }).address
    : text;
}

// Undefined if there is nothing to complain of.
function complaintOf(host, { subject, subjectaltname }) {
  const names = readAlternativeNames(subjectaltname ?? "");
  const valuesOf = wanted => names.filter(({ kind }) => kind === wanted).map(({ value }) => value);
  if (isIP(host)) {
    const addresses = valuesOf("IP Address").filter(isIP).map(canonicalAddress);
    return addresses.includes(canonicalAddress(host))
      ? undefined
      : `IP: ${host} is not in the cert's list: ${addresses.join(", ")}`;
  }
  const hosts = valuesOf("DNS");
  if (hosts.length > 0) {
    return hosts.some(pattern => matches(host, pattern))
      ? undefined
      : `Host: ${host}. is not in the cert's altnames: ${subjectaltname}`;
  }
  if (!subject?.CN) return "Cert does not contain a DNS name";
  return [subject.CN].flat().some(pattern => matches(host, pattern))
    ? undefined
    : `Host: ${host}. is not cert's CN: ${subject.CN}`;
}

exports.checkServerIdentity = (hostname, cert) => {
  const host = `${hostname}`.replace(/\.$/, "");
  const reason = complaintOf(host, cert);
  if (reason === undefined) return undefined;
  return coded(Error, "ERR_TLS_CERT_ALTNAME_INVALID", `Hostname/IP does not match certificate's altnames: ${reason}`, {
    reason,
    host,
    cert,
  });
};
