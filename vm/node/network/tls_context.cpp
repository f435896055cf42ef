// A context's keys, certificates and settings, and whom it trusts.
#include <openssl/pem.h>
#include <openssl/pkcs12.h>
#include <unistd.h>

#include <algorithm>
#include <cstdlib>

#include "vm/js/runtime/memory.h"
#include "vm/node/network/tls.h"

namespace weft::js::node::tls {

constinit const ObjectClass Context::kClass = define_class<Context>("SecureContext");

bool from_script(Thread&, Value value, Context*& context) {
  context = as<Context>(value);
  return context != nullptr;
}

namespace {

using Certificate = Owner<X509, X509_free>;
using PrivateKey = Owner<EVP_PKEY, EVP_PKEY_free>;

// Left to itself, OpenSSL would ask at the terminal.
int give_passphrase(char* space, int size, int, void* data) {
  const auto* passphrase = static_cast<const std::string*>(data);
  if (!passphrase || passphrase->size() > static_cast<size_t>(size)) return -1;
  std::ranges::copy(*passphrase, space);
  return static_cast<int>(passphrase->size());
}

Certificate next_certificate(const crypto::Bio& reader) {
  return Certificate(PEM_read_bio_X509_AUX(reader.get(), nullptr, give_passphrase, nullptr));
}

Value create_context(Thread& thread, int lowest_version, int highest_version, uint64_t options) {
  constexpr size_t kTypicalBytes = 16 << 10;
  crypto::start_openssl();
  heap_of(thread).charge_outside(kTypicalBytes);
  auto* context = create<Context>(thread, nullptr);
  context->ssl.reset(SSL_CTX_new(TLS_method()));
  SSL_CTX* ssl = context->ssl.get();
  if (!ssl) return crypto::describe_failure(thread, crypto::take_errors());
  SSL_CTX_set_min_proto_version(ssl, lowest_version);
  SSL_CTX_set_max_proto_version(ssl, highest_version);
  SSL_CTX_set_options(ssl, options | SSL_OP_NO_SSLv3 | SSL_OP_ALLOW_CLIENT_RENEGOTIATION);
  SSL_CTX_set_mode(ssl, SSL_MODE_RELEASE_BUFFERS | SSL_MODE_ACCEPT_MOVING_WRITE_BUFFER);
  SSL_CTX_clear_mode(ssl, SSL_MODE_NO_AUTO_CHAIN);
  SSL_CTX_set_session_cache_mode(ssl, SSL_SESS_CACHE_BOTH | SSL_SESS_CACHE_NO_INTERNAL | SSL_SESS_CACHE_NO_AUTO_CLEAR);
  install_callbacks(ssl);
  return context;
}

// One file with all of the system's authorities. Null if there is none.
const char* find_system_bundle() {
  if (const char* chosen = std::getenv(X509_get_default_cert_file_env())) return chosen;
  for (const char* path :
       {"/etc/ssl/certs/ca-certificates.crt", "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/cert.pem"})
    if (access(path, R_OK) == 0) return path;
  return nullptr;
}

// A folder is searched only for the authority that is needed, whereas a bundle takes many milliseconds to read. The
// result is empty, or says why NODE_EXTRA_CA_CERTS could not be read.
std::string trust_system(Context* context) {
  X509_STORE* store = SSL_CTX_get_cert_store(context_of(context));
  const char* folder = std::getenv(X509_get_default_cert_dir_env());
  if (!folder) folder = X509_get_default_cert_dir();
  X509_STORE_load_path(store, folder);
  const char* bundle = find_system_bundle();
  if (bundle && (std::getenv(X509_get_default_cert_file_env()) || access(folder, X_OK) != 0))
    X509_STORE_load_file(store, bundle);
  ERR_clear_error();
  const char* extra = std::getenv("NODE_EXTRA_CA_CERTS");
  if (!extra || *extra == '\0' || X509_STORE_load_file(store, extra) == 1) return {};
  crypto::Errors errors = crypto::take_errors();
  return std::string("Ignoring extra certs from `") + extra + "`, load failed: " + (errors.empty() ? "" : errors[0][0]);
}

std::string read_system_bundle() {
  crypto::start_openssl();
  const char* path = find_system_bundle();
  crypto::Bio file(path ? BIO_new_file(path, "r") : nullptr), text = crypto::create_writer();
  while (Certificate certificate = file ? next_certificate(file) : nullptr)
    PEM_write_bio_X509(text.get(), certificate.get());
  ERR_clear_error();
  return crypto::text_of(text);
}

void share_trust(Context* context, Context* source) {
  SSL_CTX_set1_cert_store(context_of(context), SSL_CTX_get_cert_store(context_of(source)));
}

void trust(SSL_CTX* context, X509* authority) {
  X509_STORE_add_cert(SSL_CTX_get_cert_store(context), authority);
  SSL_CTX_add_client_CA(context, authority);
}

void add_authorities(Context* context, const Octets& pem) {
  crypto::Bio reader = crypto::reader_of(pem);
  while (Certificate authority = next_certificate(reader)) trust(context_of(context), authority.get());
  ERR_clear_error();
}

void trust_partial_chains(Context* context) {
  X509_STORE_set_flags(SSL_CTX_get_cert_store(context_of(context)), X509_V_FLAG_PARTIAL_CHAIN);
}

bool add_revocations(Context* context, const Octets& pem) {
  X509_STORE* store = SSL_CTX_get_cert_store(context_of(context));
  crypto::Bio reader = crypto::reader_of(pem);
  bool has_any = false;
  while (Owner<X509_CRL, X509_CRL_free> list{PEM_read_bio_X509_CRL(reader.get(), nullptr, give_passphrase, nullptr)}) {
    X509_STORE_add_crl(store, list.get());
    has_any = true;
  }
  X509_STORE_set_flags(store, X509_V_FLAG_CRL_CHECK | X509_V_FLAG_CRL_CHECK_ALL);
  ERR_clear_error();
  return has_any;
}

Attempt<bool> use_chain(Context* context, const Octets& pem) {
  SSL_CTX* ssl = context_of(context);
  crypto::Bio reader = crypto::reader_of(pem);
  Certificate own = next_certificate(reader);
  if (!own || SSL_CTX_use_certificate(ssl, own.get()) != 1) return Failed{};
  SSL_CTX_clear_chain_certs(ssl);
  while (Certificate issuer = next_certificate(reader))
    if (SSL_CTX_add1_chain_cert(ssl, issuer.get()) != 1) return Failed{};
  return succeed_if(ERR_GET_REASON(ERR_peek_last_error()) == PEM_R_NO_START_LINE);
}

Attempt<bool> use_key(Context* context, const Octets& pem, std::string& passphrase) {
  PrivateKey key(PEM_read_bio_PrivateKey(crypto::reader_of(pem).get(), nullptr, give_passphrase, &passphrase));
  return succeed_if(key && SSL_CTX_use_PrivateKey(context_of(context), key.get()) == 1);
}

Attempt<bool> use_pfx(Context* context, const Octets& der, const char* passphrase) {
  SSL_CTX* ssl = context_of(context);
  Owner<PKCS12, PKCS12_free> archive(d2i_PKCS12_bio(crypto::reader_of(der).get(), nullptr));
  EVP_PKEY* found_key = nullptr;
  X509* found_certificate = nullptr;
  STACK_OF(X509)* others = nullptr;
  if (!archive || PKCS12_parse(archive.get(), passphrase, &found_key, &found_certificate, &others) != 1)
    return Failed{};
  PrivateKey key(found_key);
  Certificate own(found_certificate);
  bool is_usable = key && own && SSL_CTX_use_certificate(ssl, own.get()) == 1 &&
                   SSL_CTX_use_PrivateKey(ssl, key.get()) == 1 && SSL_CTX_set1_chain(ssl, others) == 1;
  for (int index = 0; is_usable && index < sk_X509_num(others); index++) trust(ssl, sk_X509_value(others, index));
  sk_X509_pop_free(others, X509_free);
  return succeed_if(is_usable);
}

// Gives their size in bits, which is 0 if they cannot be read. With no text, OpenSSL chooses.
int use_dh_parameters(Context* context, const Octets& pem) {
  if (pem.empty()) return static_cast<int>(SSL_CTX_set_dh_auto(context_of(context), 1));
  EVP_PKEY* parameters = PEM_read_bio_Parameters(crypto::reader_of(pem).get(), nullptr);
  int bits = parameters ? EVP_PKEY_get_bits(parameters) : 0;
  if (parameters && SSL_CTX_set0_tmp_dh_pkey(context_of(context), parameters) != 1) EVP_PKEY_free(parameters);
  ERR_clear_error();
  return bits;
}

Attempt<bool> set_text(Context* context, const std::string& name, std::string& text) {
  SSL_CTX* ssl = context_of(context);
  // OpenSSL applies an empty list, but reports an error.
  if (name == "ciphers") return succeed_if(SSL_CTX_set_cipher_list(ssl, text.c_str()) == 1 || text.empty());
  if (name == "suites") return succeed_if(SSL_CTX_set_ciphersuites(ssl, text.c_str()) == 1);
  if (name == "signatures") return succeed_if(SSL_CTX_set1_sigalgs_list(ssl, text.data()) == 1);
  if (name == "curves") return succeed_if(SSL_CTX_set1_groups_list(ssl, text.data()) == 1);
  WEFT_ASSERT(name == "sessionIdContext");
  return succeed_if(SSL_CTX_set_session_id_context(ssl, reinterpret_cast<const uint8_t*>(text.data()), text.size()) ==
                    1);
}

void set_lowest_version(Context* context, int version) { SSL_CTX_set_min_proto_version(context_of(context), version); }

void set_session_timeout(Context* context, int seconds) { SSL_CTX_set_timeout(context_of(context), seconds); }

Attempt<bool> set_ticket_keys(Context* context, Octets& keys) {
  return succeed_if(SSL_CTX_set_tlsext_ticket_keys(context_of(context), keys.data(), keys.size()) == 1);
}

std::vector<std::string_view> list_ciphers(Context* context) {
  std::vector<std::string_view> names;
  STACK_OF(SSL_CIPHER)* ciphers = SSL_CTX_get_ciphers(context_of(context));
  for (int index = 0; index < sk_SSL_CIPHER_num(ciphers); index++)
    names.emplace_back(SSL_CIPHER_get_name(sk_SSL_CIPHER_value(ciphers, index)));
  return names;
}

// The DER of its own certificate, and of such issuers as the chain or the store has.
Result<Value> own_certificates(Thread& thread, Context* context) {
  SSL_CTX* ssl = context_of(context);
  X509* own = SSL_CTX_get0_certificate(ssl);
  if (!own) return list_certificates(thread, nullptr);
  STACK_OF(X509)* chain = nullptr;
  SSL_CTX_get0_chain_certs(ssl, &chain);
  Owner<X509_STORE_CTX, X509_STORE_CTX_free> search(X509_STORE_CTX_new());
  X509_STORE_CTX_init(search.get(), SSL_CTX_get_cert_store(ssl), own, chain);
  X509_verify_cert(search.get());
  return list_certificates(thread, X509_STORE_CTX_get0_chain(search.get()));
}

constexpr Native kFunctions[] = {
    {"addAuthorities", bound<add_authorities>},
    {"addRevocations", bound<add_revocations>},
    {"createSecureContext", bound<create_context>},
    {"listCiphers", bound<list_ciphers>},
    {"ownCertificates", bound<own_certificates>},
    {"readSystemBundle", bound<read_system_bundle>},
    {"setContextText", bound<set_text>},
    {"setLowestVersion", bound<set_lowest_version>},
    {"setSessionTimeout", bound<set_session_timeout>},
    {"setTicketKeys", bound<set_ticket_keys>},
    {"shareTrust", bound<share_trust>},
    {"trustPartialChains", bound<trust_partial_chains>},
    {"trustSystem", bound<trust_system>},
    {"useChain", bound<use_chain>},
    {"useDhParameters", bound<use_dh_parameters>},
    {"useKey", bound<use_key>},
    {"usePfx", bound<use_pfx>},
};

}  // namespace

std::span<const Native> context_functions() { return kFunctions; }

}  // namespace weft::js::node::tls
