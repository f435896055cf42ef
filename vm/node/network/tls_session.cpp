// What a TLS connection has agreed on, and who its peer is. Undefined stands for what it does not have.
#include <openssl/core_names.h>

#include <algorithm>
#include <vector>

#include "vm/node/bytes/encodings.h"
#include "vm/node/network/tls.h"

namespace weft::js::node::tls {
namespace {

Value text_or_nothing(Thread& thread, const char* text) {
  return text ? Value(from_utf8(thread, text)) : Value::undefined();
}

Result<Value> bytes_or_nothing(Thread& thread, const uint8_t* bytes, size_t size) {
  return size == 0 ? Value::undefined() : TRY(create_array_buffer(thread, text_of({bytes, size})));
}

struct Verdict {
  int number;
  std::string_view code;
};

#define WEFT_VERDICT(name) {X509_V_ERR_##name, #name}
constexpr Verdict kVerdicts[] = {
    WEFT_VERDICT(UNABLE_TO_GET_ISSUER_CERT),
    WEFT_VERDICT(UNABLE_TO_GET_CRL),
    WEFT_VERDICT(UNABLE_TO_DECRYPT_CERT_SIGNATURE),
    WEFT_VERDICT(UNABLE_TO_DECRYPT_CRL_SIGNATURE),
    WEFT_VERDICT(UNABLE_TO_DECODE_ISSUER_PUBLIC_KEY),
    WEFT_VERDICT(CERT_SIGNATURE_FAILURE),
    WEFT_VERDICT(CRL_SIGNATURE_FAILURE),
    WEFT_VERDICT(CERT_NOT_YET_VALID),
    WEFT_VERDICT(CERT_HAS_EXPIRED),
    WEFT_VERDICT(CRL_NOT_YET_VALID),
    WEFT_VERDICT(CRL_HAS_EXPIRED),
    WEFT_VERDICT(ERROR_IN_CERT_NOT_BEFORE_FIELD),
    WEFT_VERDICT(ERROR_IN_CERT_NOT_AFTER_FIELD),
    WEFT_VERDICT(ERROR_IN_CRL_LAST_UPDATE_FIELD),
    WEFT_VERDICT(ERROR_IN_CRL_NEXT_UPDATE_FIELD),
    WEFT_VERDICT(OUT_OF_MEM),
    WEFT_VERDICT(DEPTH_ZERO_SELF_SIGNED_CERT),
    WEFT_VERDICT(SELF_SIGNED_CERT_IN_CHAIN),
    WEFT_VERDICT(UNABLE_TO_GET_ISSUER_CERT_LOCALLY),
    WEFT_VERDICT(UNABLE_TO_VERIFY_LEAF_SIGNATURE),
    WEFT_VERDICT(CERT_CHAIN_TOO_LONG),
    WEFT_VERDICT(CERT_REVOKED),
    WEFT_VERDICT(INVALID_CA),
    WEFT_VERDICT(PATH_LENGTH_EXCEEDED),
    WEFT_VERDICT(INVALID_PURPOSE),
    WEFT_VERDICT(CERT_UNTRUSTED),
    WEFT_VERDICT(CERT_REJECTED),
    WEFT_VERDICT(HOSTNAME_MISMATCH),
};
#undef WEFT_VERDICT

// A code and a message, unless the peer has proved who it is.
Value verification_fault(Thread& thread, Connection* connection) {
  SSL* ssl = connection_of(connection);
  long number = X509_V_ERR_UNABLE_TO_GET_ISSUER_CERT;
  if (SSL_get0_peer_certificate(ssl)) number = SSL_get_verify_result(ssl);
  if (number == X509_V_OK || (!SSL_get0_peer_certificate(ssl) && has_used_shared_key(connection)))
    return Value::undefined();
  const Verdict* verdict = std::ranges::find(kVerdicts, number, &Verdict::number);
  std::string_view code = verdict == std::end(kVerdicts) ? "UNSPECIFIED" : verdict->code;
  return array_of(thread, code, std::string_view(X509_verify_cert_error_string(number)));
}

Result<Value> der_of(Thread& thread, X509* certificate) {
  return certificate ? TRY(to_script(thread, crypto::encode_der(certificate, i2d_X509))) : Value::undefined();
}

Result<Value> certificate(Thread& thread, Connection* connection, bool is_of_peer) {
  return der_of(thread, (is_of_peer ? SSL_get0_peer_certificate : SSL_get_certificate)(connection_of(connection)));
}

// A session that was resumed has none.
Result<Value> peer_chain(Thread& thread, Connection* connection) {
  return list_certificates(thread, SSL_get0_verified_chain(connection_of(connection)));
}

Value protocol(Thread& thread, Connection* connection) {
  return text_or_nothing(thread, SSL_get_version(connection_of(connection)));
}

Value server_name(Thread& thread, Connection* connection) {
  return text_or_nothing(thread, SSL_get_servername(connection_of(connection), TLSEXT_NAMETYPE_host_name));
}

Value cipher(Thread& thread, Connection* connection) {
  const SSL_CIPHER* current = SSL_get_current_cipher(connection_of(connection));
  if (!current) return Value::undefined();
  return array_of(thread, text_or_nothing(thread, SSL_CIPHER_get_name(current)),
                  text_or_nothing(thread, SSL_CIPHER_standard_name(current)),
                  text_or_nothing(thread, SSL_CIPHER_get_version(current)));
}

Result<Value> application_protocol(Thread& thread, Connection* connection) {
  const uint8_t* name = nullptr;
  unsigned size = 0;
  SSL_get0_alpn_selected(connection_of(connection), &name, &size);
  return bytes_or_nothing(thread, name, size);
}

Result<Value> session(Thread& thread, Connection* connection) {
  SSL_SESSION* current = SSL_get_session(connection_of(connection));
  return current ? TRY(to_script(thread, crypto::encode_der(current, i2d_SSL_SESSION))) : Value::undefined();
}

Result<Value> ticket(Thread& thread, Connection* connection) {
  const uint8_t* bytes = nullptr;
  size_t size = 0;
  if (SSL_SESSION* current = SSL_get_session(connection_of(connection)))
    SSL_SESSION_get0_ticket(current, &bytes, &size);
  return bytes_or_nothing(thread, bytes, size);
}

bool is_resumed(Connection* connection) { return SSL_session_reused(connection_of(connection)) == 1; }

Result<Value> finished_message(Thread& thread, Connection* connection, bool is_of_peer) {
  uint8_t bytes[EVP_MAX_MD_SIZE];
  size_t size = (is_of_peer ? SSL_get_peer_finished : SSL_get_finished)(connection_of(connection), bytes, sizeof bytes);
  return bytes_or_nothing(thread, bytes, std::min(size, sizeof bytes));
}

// Its size in bits, and the name of its curve if it has one.
Value ephemeral_key(Thread& thread, Connection* connection) {
  EVP_PKEY* found = nullptr;
  if (SSL_get_peer_tmp_key(connection_of(connection), &found) != 1) return Value::undefined();
  Owner<EVP_PKEY, EVP_PKEY_free> key(found);
  int kind = EVP_PKEY_get_base_id(found);
  char curve[80] = "";
  if (kind == EVP_PKEY_EC) EVP_PKEY_get_group_name(found, curve, sizeof curve, nullptr);
  const char* name = kind == EVP_PKEY_DH ? nullptr : kind == EVP_PKEY_EC ? curve : OBJ_nid2sn(kind);
  return array_of(thread, EVP_PKEY_get_bits(found), text_or_nothing(thread, name));
}

// For each, OpenSSL's short names of the signature and of the hash.
std::vector<std::vector<std::string_view>> shared_signatures(Connection* connection) {
  std::vector<std::vector<std::string_view>> pairs;
  int signature = 0, hash = 0;
  while (SSL_get_shared_sigalgs(connection_of(connection), static_cast<int>(pairs.size()), &signature, &hash, nullptr,
                                nullptr, nullptr) > 0)
    pairs.push_back({OBJ_nid2sn(signature), OBJ_nid2sn(hash)});
  return pairs;
}

// The extra context may be undefined, which is not the same as empty.
Attempt<bool> export_material(Connection* connection, Bytes target, const std::string& label, Value extra) {
  Bytes bytes;
  bool has_context = bytes_of(extra, bytes) != nullptr;
  return succeed_if(SSL_export_keying_material(connection_of(connection), target.data(), target.size(), label.data(),
                                               label.size(), bytes.data(), bytes.size(), has_context) == 1);
}

constexpr Native kFunctions[] = {
    {"exportTlsMaterial", bound<export_material>},
    {"isTlsResumed", bound<is_resumed>},
    {"tlsApplicationProtocol", bound<application_protocol>},
    {"tlsCertificate", bound<certificate>},
    {"tlsCipher", bound<cipher>},
    {"tlsEphemeralKey", bound<ephemeral_key>},
    {"tlsFinishedMessage", bound<finished_message>},
    {"tlsPeerChain", bound<peer_chain>},
    {"tlsProtocol", bound<protocol>},
    {"tlsServerName", bound<server_name>},
    {"tlsSession", bound<session>},
    {"tlsSharedSignatures", bound<shared_signatures>},
    {"tlsTicket", bound<ticket>},
    {"tlsVerificationFault", bound<verification_fault>},
};

}  // namespace

Result<Value> list_certificates(Thread& thread, STACK_OF(X509) * certificates) {
  Array* list = Array::create(thread);
  for (int index = 0; index < sk_X509_num(certificates); index++)
    list->append(thread, TRY(der_of(thread, sk_X509_value(certificates, index))));
  ERR_clear_error();
  return list;
}

std::span<const Native> session_functions() { return kFunctions; }

}  // namespace weft::js::node::tls
