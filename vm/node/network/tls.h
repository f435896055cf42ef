// What the natives of `tls` share. They only compute: lib/internal/tls carries their bytes to and from a socket.
#pragma once

#include <openssl/ssl.h>

#include "vm/node/crypto/openssl.h"

namespace weft::js::node::tls {

using crypto::Attempt;
using crypto::Failed;
using crypto::from_script;
using crypto::Octets;
using crypto::Owner;
using crypto::succeed_if;

// Keys, trust and settings, which many connections may share.
struct Context : Object {
  static const ObjectClass kClass;

  Owner<SSL_CTX, SSL_CTX_free> ssl;
};

struct Connection;

// As parameters of natives. A connection that has been freed is refused like any other wrong value.
bool from_script(Thread& thread, Value value, Context*& context);
bool from_script(Thread& thread, Value value, Connection*& connection);

inline SSL_CTX* context_of(const Context* context) { return context->ssl.get(); }
SSL* connection_of(const Connection* connection);
bool has_used_shared_key(const Connection* connection);

// An Array with the DER of each certificate. A null stack counts as empty.
Result<Value> list_certificates(Thread& thread, STACK_OF(X509) * certificates);
void install_callbacks(SSL_CTX* context);  // Those through which a connection hears from OpenSSL.

std::span<const Native> connection_functions();
std::span<const Native> context_functions();
std::span<const Native> session_functions();  // What a connection has agreed on.

}  // namespace weft::js::node::tls
