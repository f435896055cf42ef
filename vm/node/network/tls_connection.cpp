// One side of a TLS connection, between two buffers: the script puts in what the peer has sent, and takes out what is
// to be sent to it.
//
// What OpenSSL announces meanwhile is kept as events, for the script to take afterwards. Where OpenSSL can wait for an
// answer, the handshake is suspended. Only where it cannot, for a protocol or a shared key, is the script called at
// once.
#include <algorithm>
#include <climits>
#include <vector>

#include "vm/js/runtime/memory.h"
#include "vm/node/bytes/encodings.h"
#include "vm/node/network/tls.h"
#include "vm/node/system/stream.h"

namespace weft::js::node::tls {

// lib/internal/tls/handle.js repeats these two enums.
enum Wish : uint8_t {
  kKeyLog = 1,
  kSessions = 2,
  kSessionLookup = 4,
  kCertificateChoice = 8,
  kProtocolChoice = 16,
  kSharedKeys = 32,
  kStapling = 64
};
enum Status : uint8_t { kNeedsInput, kIsClosed };

struct HandshakeEvent {
  std::string_view name;
  std::string first, second;
};

struct Connection : Object {
  static const ObjectClass kClass;

  static Connection& of(const SSL* ssl) { return *static_cast<Connection*>(SSL_get_app_data(ssl)); }
  bool wants(Wish wish) const { return (wishes & wish) != 0; }

  // Undefined if the script throws, or cannot be called now.
  Value ask(std::string_view question, Value detail) {
    if (!caller || has_thrown) return Value::undefined();
    Result<Value> answer = call(*caller, advisor, Value::undefined(), {from_utf8(*caller, question), detail});
    has_thrown = answer.threw();
    return has_thrown ? Value::undefined() : answer.value();
  }

  std::string output;  // Encrypted, and not yet taken.
  Owner<SSL, SSL_free> ssl;
  Owner<SSL_SESSION, SSL_SESSION_free> found_session;
  std::vector<HandshakeEvent> events;
  std::string protocols;  // Those that a server offers, in ALPN's format.
  std::string stapled;
  Thread* caller = nullptr;  // These two are set during `read`, whose arguments keep the function alive.
  Value advisor;
  uint8_t wishes = 0;
  uint8_t awaited = 0;  // Wishes whose event has been made, but not answered.
  bool has_thrown = false;
  bool has_used_shared_key = false;
};

constinit const ObjectClass Connection::kClass = define_class<Connection>("TLSWrap");

bool from_script(Thread&, Value value, Connection*& connection) {
  connection = as<Connection>(value);
  return connection && connection->ssl;
}

namespace {

std::string copy_of(const uint8_t* bytes, size_t size) { return {bytes, bytes + size}; }

// Says whether the handshake must wait for the script.
bool suspend(Connection& self, Wish wish, HandshakeEvent event) {
  if (!self.wants(wish)) return false;
  if ((self.awaited & wish) == 0) self.events.push_back(std::move(event));
  self.awaited |= wish;
  return true;
}

void on_progress(const SSL* ssl, int where, int) {
  if ((where & SSL_CB_HANDSHAKE_START) != 0) Connection::of(ssl).events.push_back({"start", {}, {}});
  if ((where & SSL_CB_HANDSHAKE_DONE) != 0 && SSL_renegotiate_pending(ssl) == 0)
    Connection::of(ssl).events.push_back({"done", {}, {}});
}

int on_hello(SSL* ssl, int*, void*) {
  const uint8_t *id = nullptr, *ticket = nullptr;
  size_t id_size = SSL_client_hello_get0_session_id(ssl, &id), ticket_size = 0;
  SSL_client_hello_get0_ext(ssl, TLSEXT_TYPE_session_ticket, &ticket, &ticket_size);
  bool waits = id_size > 0 && ticket_size == 0 &&
               suspend(Connection::of(ssl), kSessionLookup, {"findSession", copy_of(id, id_size), {}});
  return waits ? SSL_CLIENT_HELLO_RETRY : SSL_CLIENT_HELLO_SUCCESS;
}

int on_certificate_needed(SSL* ssl, void*) {
  bool wants_status = SSL_get_tlsext_status_type(ssl) == TLSEXT_STATUSTYPE_ocsp;
  return suspend(Connection::of(ssl), kCertificateChoice, {"chooseCertificate", wants_status ? "status" : "", {}}) ? -1
                                                                                                                   : 1;
}

int on_new_session(SSL* ssl, SSL_SESSION* session) {
  Connection& self = Connection::of(ssl);
  int size = self.wants(kSessions) ? i2d_SSL_SESSION(session, nullptr) : 0;
  if (size <= 0) return 0;
  std::string der(size, '\0');
  auto* cursor = reinterpret_cast<uint8_t*>(der.data());
  i2d_SSL_SESSION(session, &cursor);
  unsigned id_size = 0;
  const uint8_t* id = SSL_SESSION_get_id(session, &id_size);
  self.events.push_back({"session", copy_of(id, id_size), std::move(der)});
  return 0;
}

int on_status(SSL* ssl, void*) {
  Connection& self = Connection::of(ssl);
  if (SSL_is_server(ssl) == 0) {
    const uint8_t* response = nullptr;
    long size = SSL_get_tlsext_status_ocsp_resp(ssl, &response);
    self.events.push_back({"status", response ? copy_of(response, size) : std::string(), {}});
    return 1;
  }
  if (self.stapled.empty()) return SSL_TLSEXT_ERR_NOACK;
  SSL_set_tlsext_status_ocsp_resp(ssl, OPENSSL_memdup(self.stapled.data(), self.stapled.size()), self.stapled.size());
  return SSL_TLSEXT_ERR_OK;
}

int choose_protocol(SSL* ssl, const uint8_t** chosen, uint8_t* size, const uint8_t* offered, unsigned offered_size,
                    void*) {
  Connection& self = Connection::of(ssl);
  if (self.wants(kProtocolChoice)) {
    Bytes bytes;
    if (!self.caller) return SSL_TLSEXT_ERR_ALERT_FATAL;
    Value list = make_string(*self.caller, text_of({offered, offered_size}));
    if (!bytes_of(self.ask("protocol", list), bytes)) return SSL_TLSEXT_ERR_ALERT_FATAL;
    self.protocols = text_of(bytes);
  }
  if (self.protocols.empty()) return SSL_TLSEXT_ERR_NOACK;
  int outcome = SSL_select_next_proto(const_cast<uint8_t**>(chosen), size,
                                      reinterpret_cast<const uint8_t*>(self.protocols.data()), self.protocols.size(),
                                      offered, offered_size);
  return outcome == OPENSSL_NPN_NEGOTIATED ? SSL_TLSEXT_ERR_OK : SSL_TLSEXT_ERR_ALERT_FATAL;
}

// The script answers with a key and an identity. This gives the key's size, or 0 for none.
unsigned find_shared_key(SSL* ssl, const char* given, std::span<uint8_t> key_space, std::string& identity) {
  Connection& self = Connection::of(ssl);
  if (!self.caller) return 0;
  Array* answer = as<Array>(self.ask("sharedKey", given ? Value(from_utf8(*self.caller, given)) : Value::null()));
  Bytes key;
  if (!answer || !bytes_of(answer->get_integer(0), key) || key.size() > key_space.size()) return 0;
  from_script(*self.caller, answer->get_integer(1), identity);
  std::ranges::copy(key, key_space.begin());
  self.has_used_shared_key = true;
  return key.size();
}

unsigned find_server_key(SSL* ssl, const char* identity, uint8_t* key, unsigned room) {
  std::string unused;
  return find_shared_key(ssl, identity, {key, room}, unused);
}

unsigned find_client_key(SSL* ssl, const char* hint, char* identity_space, unsigned identity_room, uint8_t* key,
                         unsigned room) {
  std::string identity;
  unsigned size = find_shared_key(ssl, hint, {key, room}, identity);
  if (identity.size() > identity_room) return 0;
  *std::ranges::copy(identity, identity_space).out = '\0';
  return size;
}

// The handshake goes on whatever is wrong with a certificate. The script asks afterwards, and before any data passes.
void set_verification(Connection* connection, bool asks_for_certificate, bool demands_it) {
  SSL* ssl = connection_of(connection);
  int mode = SSL_VERIFY_PEER | (demands_it ? SSL_VERIFY_FAIL_IF_NO_PEER_CERT : 0);
  SSL_set_verify(ssl, SSL_is_server(ssl) != 0 && asks_for_certificate ? mode : SSL_VERIFY_NONE,
                 [](int, X509_STORE_CTX*) { return 1; });
}

// Appends to a string. OpenSSL's memory BIO wipes its bytes each time it grows, which costs half as much as encrypting.
BIO* create_appender(std::string& output) {
  static BIO_METHOD* const method = [] {
    BIO_METHOD* created = BIO_meth_new(BIO_TYPE_SOURCE_SINK, "appender");
    BIO_meth_set_write(created, [](BIO* bio, const char* bytes, int size) {
      static_cast<std::string*>(BIO_get_data(bio))->append(bytes, size);
      return size;
    });
    BIO_meth_set_ctrl(created, [](BIO*, int command, long, void*) { return command == BIO_CTRL_FLUSH ? 1L : 0L; });
    return created;
  }();
  BIO* appender = BIO_new(method);
  BIO_set_data(appender, &output);
  return appender;
}

Value create_connection(Thread& thread, Context* context, bool is_server) {
  auto* self = create<Connection>(thread, nullptr);
  self->ssl.reset(SSL_new(context_of(context)));
  SSL* ssl = self->ssl.get();
  if (!ssl) return crypto::describe_failure(thread, crypto::take_errors());
  SSL_set_app_data(ssl, self);
  SSL_set_bio(ssl, BIO_new(BIO_s_mem()), create_appender(self->output));
  is_server ? SSL_set_accept_state(ssl) : SSL_set_connect_state(ssl);
  if (is_server) SSL_set_cert_cb(ssl, on_certificate_needed, nullptr);
  return self;
}

// Frees OpenSSL's state now, since its buffers are too large to leave to the collector.
void free_connection(Connection* connection) {
  if (!connection->caller) connection->ssl.reset();
}

// Clearing a wish that the handshake is waiting for lets the handshake go on.
void set_wishes(Connection* connection, int wishes) {
  Connection& self = *connection;
  SSL* ssl = self.ssl.get();
  self.wishes = wishes;
  if (self.wants(kStapling)) SSL_set_tlsext_status_type(ssl, TLSEXT_STATUSTYPE_ocsp);
  if (!self.wants(kSharedKeys)) return;
  SSL_set_psk_server_callback(ssl, find_server_key);
  SSL_set_psk_client_callback(ssl, find_client_key);
}

// A server's certificate, and its trust for clients, become those of another context.
void switch_context(Connection* connection, Context* context) {
  SSL* ssl = connection_of(connection);
  SSL_CTX* other = context_of(context);
  SSL_set_SSL_CTX(ssl, other);
  SSL_set1_verify_cert_store(ssl, SSL_CTX_get_cert_store(other));
  SSL_set_client_CA_list(ssl, SSL_dup_CA_list(SSL_CTX_get_client_CA_list(other)));
}

Attempt<bool> set_bytes(Connection* connection, const std::string& name, Bytes bytes) {
  Connection& self = *connection;
  SSL* ssl = self.ssl.get();
  std::string text(text_of(bytes));
  if (name == "serverName") return succeed_if(SSL_set_tlsext_host_name(ssl, text.c_str()) == 1);
  if (name == "keyHint") return succeed_if(SSL_use_psk_identity_hint(ssl, text.c_str()) == 1);
  if (name == "protocols" && SSL_is_server(ssl) == 0)
    return succeed_if(SSL_set_alpn_protos(ssl, bytes.data(), bytes.size()) == 0);
  if (name != "session") {
    (name == "protocols" ? self.protocols : self.stapled) = std::move(text);
    return true;
  }
  const uint8_t* cursor = bytes.data();
  self.found_session.reset(d2i_SSL_SESSION(nullptr, &cursor, static_cast<long>(bytes.size())));
  return succeed_if(self.found_session &&
                    (SSL_is_server(ssl) != 0 || SSL_set_session(ssl, self.found_session.get()) == 1));
}

void put_input(Connection* connection, Bytes bytes) {
  size_t written = 0;
  BIO_write_ex(SSL_get_rbio(connection_of(connection)), bytes.data(), bytes.size(), &written);
}

// Undefined if there is none.
Result<Value> take_output(Thread& thread, Connection* connection) {
  if (connection->output.empty()) return Value::undefined();
  Value buffer = TRY(create_array_buffer(thread, std::exchange(connection->output, {})));
  return buffer;
}

// Each is a name and two ArrayBuffers. Undefined if there are none.
Result<Value> take_events(Thread& thread, Connection* connection) {
  std::vector<HandshakeEvent> events = std::exchange(connection->events, {});
  if (events.empty()) return Value::undefined();
  Array* list = Array::create(thread);
  for (const HandshakeEvent& event : events) {
    Value first = TRY(create_array_buffer(thread, event.first));
    list->append(thread, array_of(thread, event.name, first, TRY(create_array_buffer(thread, event.second))));
  }
  return list;
}

// A Status, or a failure.
Value explain(Thread& thread, SSL* ssl, int outcome) {
  int error = SSL_get_error(ssl, outcome);
  if (error == SSL_ERROR_SSL || error == SSL_ERROR_SYSCALL)
    return crypto::describe_failure(thread, crypto::take_errors());
  return Value::integer(error == SSL_ERROR_ZERO_RETURN ? kIsClosed : kNeedsInput);
}

// Goes on with the handshake too. Gives an ArrayBuffer with the data of one record, or else as `explain` does.
Result<Value> read(Thread& thread, Connection* connection, Value advisor) {
  Connection& self = *connection;
  uv_buf_t space{};
  lend_read_buffer(nullptr, 0, &space);
  ERR_clear_error();
  self.caller = &thread;
  self.advisor = advisor;
  int count = SSL_read(self.ssl.get(), space.base, static_cast<int>(space.len));
  self.caller = nullptr;
  if (std::exchange(self.has_thrown, false)) {
    ERR_clear_error();
    return Thrown{};
  }
  if (count <= 0) return explain(thread, self.ssl.get(), count);
  return create_array_buffer(thread, {space.base, static_cast<size_t>(count)});
}

// Gives true, or what `explain` gives. In that case the same bytes must be written again.
Value write(Thread& thread, Connection* connection, Bytes bytes) {
  SSL* ssl = connection_of(connection);
  if (connection->caller) return Value::integer(kNeedsInput);  // The script is answering OpenSSL.
  size_t written = 0;
  connection->output.reserve(connection->output.size() + bytes.size() + bytes.size() / 64);  // Records have headers.
  ERR_clear_error();
  int outcome = SSL_write_ex(ssl, bytes.data(), bytes.size(), &written);
  return outcome == 1 ? Value::boolean(true) : explain(thread, ssl, outcome);
}

void shut_down(Connection* connection) {
  SSL_shutdown(connection_of(connection));
  ERR_clear_error();
}

Attempt<bool> renegotiate(Connection* connection) {
  return succeed_if(SSL_renegotiate(connection_of(connection)) == 1);
}

bool limit_fragments(Connection* connection, int size) {
  bool is_allowed = SSL_set_max_send_fragment(connection_of(connection), size) == 1;
  ERR_clear_error();
  return is_allowed;
}

constexpr Native kFunctions[] = {
    {"createTls", bound<create_connection>},
    {"freeTls", bound<free_connection>},
    {"limitTlsFragments", bound<limit_fragments>},
    {"putTlsInput", bound<put_input>},
    {"readTls", bound<read>},
    {"renegotiateTls", bound<renegotiate>},
    {"setTlsBytes", bound<set_bytes>},
    {"setTlsVerification", bound<set_verification>},
    {"setTlsWishes", bound<set_wishes>},
    {"shutDownTls", bound<shut_down>},
    {"switchTlsContext", bound<switch_context>},
    {"takeTlsEvents", bound<take_events>},
    {"takeTlsOutput", bound<take_output>},
    {"writeTls", bound<write>},
};

}  // namespace

SSL* connection_of(const Connection* connection) { return connection->ssl.get(); }

// A key that was offered may have been passed over for a certificate.
bool has_used_shared_key(const Connection* connection) {
  SSL* ssl = connection_of(connection);
  const SSL_CIPHER* cipher = SSL_get_current_cipher(ssl);
  if (!connection->has_used_shared_key || !cipher) return false;
  return SSL_version(ssl) == TLS1_3_VERSION ? SSL_session_reused(ssl) == 1
                                            : SSL_CIPHER_get_auth_nid(cipher) == NID_auth_psk;
}

void install_callbacks(SSL_CTX* context) {
  SSL_CTX_set_info_callback(context, on_progress);
  SSL_CTX_set_client_hello_cb(context, on_hello, nullptr);
  SSL_CTX_set_alpn_select_cb(context, choose_protocol, nullptr);
  SSL_CTX_set_tlsext_status_cb(context, on_status);
  SSL_CTX_set_tlsext_servername_callback(context, +[](SSL*, int*, void*) { return SSL_TLSEXT_ERR_OK; });
  SSL_CTX_sess_set_new_cb(context, on_new_session);
  SSL_CTX_sess_set_get_cb(context, [](SSL* ssl, const uint8_t*, int, int* is_shared) {
    *is_shared = 0;
    return Connection::of(ssl).found_session.release();
  });
  SSL_CTX_set_keylog_callback(context, [](const SSL* ssl, const char* line) {
    if (Connection& self = Connection::of(ssl); self.wants(kKeyLog))
      self.events.push_back({"keylog", std::string(line) + '\n', {}});
  });
}

std::span<const Native> connection_functions() { return kFunctions; }

}  // namespace weft::js::node::tls
