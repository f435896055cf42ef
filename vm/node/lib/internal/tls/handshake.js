// What a TLSSocket does at each of OpenSSL's events and questions.
const { toBytes } = require("internal/encodings");
const { checkType, coded, invalidType } = require("internal/errors");
const network = require("internal/net/binding");
const { nativeOf } = require("internal/tls/context");
const { defaults } = require("internal/tls/defaults");
const { packProtocols, unpackProtocols } = require("internal/tls/protocols");

const progress = Symbol("progress");

class Progress {
  renegotiationCount = -1; // The first handshake is none.
  lastStart = 0;
  refusesRenegotiation = false;
  waitsToBeAccepted = false; // A client has yet to look at the server's certificate.
  chosenContext = null;
}

// For a callback that the script must call once, with an error first. A socket that has closed meanwhile is left alone.
function answerOnce(socket, proceed) {
  let isAnswered = false;
  return (error, answer) => {
    if (isAnswered) return void socket.destroy(coded(Error, "ERR_MULTIPLE_CALLBACK", "Callback called multiple times"));
    isAnswered = true;
    if (error) socket.destroy(error);
    else if (socket._handle?.native) proceed(answer, socket._handle);
  };
}

function staple(socket, isWanted) {
  const { server } = socket;
  if (!isWanted || !server?.listenerCount("OCSPRequest")) return socket._handle.resume("certificateChoice");
  const chosen = socket[progress].chosenContext ?? socket._tlsOptions.secureContext;
  const context = chosen.context ?? chosen;
  const answer = answerOnce(socket, (response, handle) => {
    if (response) network.setTlsBytes(handle.native, "stapled", toBytes(response));
    handle.resume("certificateChoice");
  });
  server.emit("OCSPRequest", context.getCertificate(), context.getIssuer(), answer);
}

const EVENTS = {
  // Each renegotiation costs a server far more than it does the client.
  start(socket) {
    const state = socket[progress];
    const now = binding.loopTime();
    if (!socket._tlsOptions.isServer) return;
    state.renegotiationCount =
      state.renegotiationCount > 0 && now - state.lastStart >= defaults.CLIENT_RENEG_WINDOW * 1000
        ? 1
        : state.renegotiationCount + 1;
    state.lastStart = now;
    if (state.renegotiationCount > defaults.CLIENT_RENEG_LIMIT) {
      socket.destroy(coded(Error, "ERR_TLS_SESSION_ATTACK", "TLS session renegotiation attack detected"));
    } else if (state.renegotiationCount > 0 && state.refusesRenegotiation) {
      socket.destroy(
        coded(Error, "ERR_TLS_RENEGOTIATION_DISABLED", "TLS session renegotiation disabled for this socket"),
      );
    }
  },

  done(socket) {
    const handle = socket._handle;
    const protocol = network.tlsApplicationProtocol(handle.native);
    socket.alpnProtocol = protocol ? Buffer.from(protocol).toString("latin1") : false;
    socket.servername = network.tlsServerName(handle.native) ?? socket.servername ?? false;
    socket._secureEstablished = handle.isSecure = true;
    socket.emit("secure");
  },

  keylog(socket, line) {
    socket.emit("keylog", line);
    socket.server?.emit("keylog", line, socket);
  },

  status(socket, response) {
    socket.emit("OCSPResponse", response.length > 0 ? response : null);
  },

  // A client's session is of no use unless its server proves to be the right one.
  session(socket, id, session) {
    if (socket._tlsOptions.isServer) {
      const release = socket._handle.holdOutput();
      const answer = answerOnce(socket, release);
      if (!socket.server.emit("newSession", id, session, () => answer())) answer();
    } else if (socket[progress].waitsToBeAccepted) {
      socket.once("secureConnect", () => process.nextTick(() => socket.emit("session", session)));
    } else {
      socket.emit("session", session);
    }
  },

  findSession(socket, id) {
    socket._handle.suspend();
    const answer = answerOnce(socket, (session, handle) => {
      if (session) network.setTlsBytes(handle.native, "session", toBytes(session));
      handle.resume("sessionLookup");
    });
    if (!socket.server.emit("resumeSession", id, answer)) answer();
  },

  chooseCertificate(socket, statusRequest) {
    socket._handle.suspend();
    const name = network.tlsServerName(socket._handle.native);
    const answer = answerOnce(socket, (context, handle) => {
      if (context) {
        try {
          network.switchTlsContext(handle.native, nativeOf(context));
        } catch {
          return void socket.destroy(new Error("Invalid SNI context"));
        }
        socket[progress].chosenContext = context;
      }
      staple(socket, statusRequest.length > 0);
    });
    if (name) socket.servername = name;
    if (name && socket._SNICallback) socket._SNICallback(name, answer);
    else answer();
  },
};

function checkKey(key) {
  if (!ArrayBuffer.isView(key)) throw invalidType("psk", "an instance of Buffer, TypedArray, or DataView", key);
  return key;
}

const QUESTIONS = {
  protocol(socket, list) {
    const protocols = unpackProtocols(list);
    const choice = socket._tlsOptions.ALPNCallback.call(socket, {
      servername: network.tlsServerName(socket._handle.native) ?? false,
      protocols,
    });
    if (choice === undefined) return undefined;
    if (protocols.includes(choice)) return packProtocols([Buffer.from(choice, "latin1")]);
    const message =
      `ALPN callback returned a value (${choice}) that did not match ` +
      `any of the client's offered protocols (${protocols.join(", ")})`;
    throw coded(TypeError, "ERR_TLS_ALPN_CALLBACK_INVALID_RESULT", message);
  },

  // A server is given the client's identity, and a client the server's hint.
  sharedKey(socket, text) {
    const { isServer, pskCallback } = socket._tlsOptions;
    const answer = isServer ? pskCallback(socket, text) : pskCallback(text);
    if (answer === undefined || answer === null) return undefined;
    if (isServer) return [checkKey(answer), ""];
    return [checkKey(checkType(answer, "ret", "object").psk), checkType(answer.identity, "identity", "string")];
  },
};

function followHandshake(socket, handle) {
  socket[progress] = new Progress();
  handle.onevent = (name, first, second) => EVENTS[name](socket, first, second);
  handle.advisor = (question, detail) => QUESTIONS[question](socket, detail);
}

// Null if the peer has proved who it is.
function verificationError(socket) {
  const [code, message] = network.tlsVerificationFault(socket._handle.native) ?? [];
  return code ? Object.assign(new Error(message), { code }) : null;
}

module.exports = { followHandshake, progress, verificationError };
