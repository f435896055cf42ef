// How a lookup or a query fails.

// In the order of c-ares's statuses, from 1.
const NAMES = `NODATA FORMERR SERVFAIL NOTFOUND NOTIMP REFUSED BADQUERY BADNAME BADFAMILY BADRESP CONNREFUSED TIMEOUT EOF FILE
  NOMEM DESTRUCTION BADSTR BADFLAGS NONAME BADHINTS NOTINITIALIZED LOADIPHLPAPI ADDRGETNETWORKPARAMS CANCELLED`.split(/\s+/);

const codeOf = name => (name === "EOF" ? name : `E${name}`);

function dnsError(errno, code, syscall, hostname) {
  const error = new Error(`${syscall} ${code}${hostname ? ` ${hostname}` : ""}`);
  return Object.assign(error, { errno, code, syscall }, hostname && { hostname });
}

exports.CODES = Object.fromEntries(NAMES.map(name => [name, codeOf(name)]));
exports.statusOf = name => NAMES.indexOf(name) + 1;
exports.queryError = (status, syscall, hostname) => dnsError(undefined, codeOf(NAMES[status - 1] ?? "UNKNOWN"), syscall, hostname);

exports.lookupError = (errno, syscall, hostname) => {
  const name = binding.errorName(errno);
  return dnsError(errno, name === "EAI_NODATA" || name === "EAI_NONAME" ? "ENOTFOUND" : name, syscall, hostname);
};
