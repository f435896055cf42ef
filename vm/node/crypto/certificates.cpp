// X.509 certificates, and the signed public keys of the `keygen` element (SPKAC).
#include <openssl/pem.h>
#include <openssl/x509v3.h>

#include "vm/node/crypto/openssl.h"

namespace weft::js::node::crypto {
namespace {

using Texts = std::vector<std::string>;
using Spkac = Owner<NETSCAPE_SPKI, NETSCAPE_SPKI_free>;

struct CertificateHandle : Object {
  static const ObjectClass kClass;

  Owner<X509, X509_free> certificate;
};

constinit const ObjectClass CertificateHandle::kClass = define_class<CertificateHandle>("CertificateHandle");

struct Certificate {
  operator X509*() const { return pointer; }

  X509* pointer = nullptr;
};

bool from_script(Thread&, Value value, Certificate& certificate) {
  if (auto* handle = as<CertificateHandle>(value)) certificate.pointer = handle->certificate.get();
  return certificate.pointer != nullptr;
}

// From PEM or DER. If it is neither, the complaint is about PEM.
Attempt<Value> read_certificate(Thread& thread, const Octets& data) {
  const uint8_t* der = data.data();
  X509* certificate = d2i_X509(nullptr, &der, static_cast<long>(data.size()));
  ERR_clear_error();
  auto no_passphrase = [](char*, int, int, void*) { return -1; };
  if (!certificate) certificate = PEM_read_bio_X509_AUX(reader_of(data).get(), nullptr, no_passphrase, nullptr);
  if (!certificate) return Failed{};
  heap_of(thread).charge_outside(4 * data.size());
  auto* handle = create<CertificateHandle>(thread, nullptr);
  handle->certificate.reset(certificate);
  return Value(handle);
}

Attempt<Octets> certificate_der(Certificate certificate) { return encode_der(certificate.pointer, i2d_X509); }
Attempt<Key> certificate_key(Certificate certificate) { return adopt_key(X509_get_pubkey(certificate)); }

std::string printed(auto print) {
  Bio output = create_writer();
  print(output.get());
  ERR_clear_error();
  return text_of(output);
}

std::string print_name(const X509_NAME* name, unsigned long flags) {
  return printed([&](BIO* output) { X509_NAME_print_ex(output, name, 0, flags); });
}

// Its short name, or else its numbers.
std::string name_of(const ASN1_OBJECT* object, bool wants_numbers = false) {
  if (int id = OBJ_obj2nid(object); id != NID_undef && !wants_numbers) return OBJ_nid2sn(id);
  char numbers[256] = "";
  OBJ_obj2txt(numbers, sizeof numbers, object, 1);
  return numbers;
}

std::string utf8_of(const ASN1_STRING* string) {
  uint8_t* bytes = nullptr;
  int size = ASN1_STRING_to_UTF8(&bytes, string);
  std::string text(bytes, bytes + std::max(size, 0));
  OPENSSL_free(bytes);
  return text;
}

std::vector<Texts> entries_of(const X509_NAME* name) {
  std::vector<Texts> entries;
  for (int index = 0; index < X509_NAME_entry_count(name); index++) {
    const X509_NAME_ENTRY* entry = X509_NAME_get_entry(name, index);
    entries.push_back({name_of(X509_NAME_ENTRY_get_object(entry)), utf8_of(X509_NAME_ENTRY_get_data(entry))});
  }
  return entries;
}

// Its text, and its attributes as pairs.
Value describe_name(Thread& thread, const X509_NAME* name) {
  constexpr unsigned long kFlags =
      ASN1_STRFLGS_ESC_2253 | ASN1_STRFLGS_ESC_CTRL | ASN1_STRFLGS_UTF8_CONVERT | XN_FLAG_SEP_MULTILINE | XN_FLAG_FN_SN;
  return array_of(thread, print_name(name, kFlags), entries_of(name));
}

// Each byte becomes the character of that number, so that none is lost.
std::string latin1_of(const ASN1_STRING* string) {
  std::string text;
  for (uint8_t byte : std::span(ASN1_STRING_get0_data(string), ASN1_STRING_length(string))) {
    if (byte >= 0x80) text += static_cast<char>(0xc0 | byte >> 6);
    text += static_cast<char>(byte >= 0x80 ? 0x80 | (byte & 0x3f) : byte);
  }
  return text;
}

Texts describe_other_name(const OTHERNAME& other) {
  constexpr std::pair<int, const char*> kKnown[] = {{NID_id_on_SmtpUTF8Mailbox, "SmtpUTF8Mailbox"},
                                                    {NID_XmppAddr, "XmppAddr"},
                                                    {NID_SRVName, "SRVName"},
                                                    {NID_ms_upn, "UPN"},
                                                    {NID_NAIRealm, "NAIRealm"}};
  for (auto [id, label] : kKnown) {
    int type = id == NID_SRVName ? V_ASN1_IA5STRING : V_ASN1_UTF8STRING;
    if (id == OBJ_obj2nid(other.type_id) && other.value->type == type)
      return {"othername", std::string(label) + ':' + utf8_of(other.value->value.asn1_string)};
  }
  return {"othername", "<unsupported>"};
}

// Its kind and its value, which the script must still escape.
Texts describe_general_name(const GENERAL_NAME& name) {
  constexpr unsigned long kOneLine = XN_FLAG_RFC2253 & ~ASN1_STRFLGS_ESC_MSB & ~ASN1_STRFLGS_ESC_CTRL;
  switch (name.type) {
    case GEN_DNS: return {"DNS", latin1_of(name.d.dNSName)};
    case GEN_EMAIL: return {"email", latin1_of(name.d.rfc822Name)};
    case GEN_URI: return {"URI", latin1_of(name.d.uniformResourceIdentifier)};
    case GEN_IPADD: return {"IP Address", latin1_of(name.d.iPAddress)};
    case GEN_DIRNAME: return {"DirName", print_name(name.d.directoryName, kOneLine)};
    case GEN_RID: return {"Registered ID", name_of(name.d.registeredID, true)};
    case GEN_OTHERNAME: return describe_other_name(*name.d.otherName);
    default: return {name.type == GEN_X400 ? "X400Name" : "EdiPartyName", "<unsupported>"};
  }
}

// A list of what `describe` makes of each item of an extension, or undefined if there is none.
template <class List, auto kFree>
Value describe_extension(Thread& thread, X509* certificate, int id, auto describe) {
  Owner<List, kFree> list(static_cast<List*>(X509_get_ext_d2i(certificate, id, nullptr, nullptr)));
  if (!list) return Value::undefined();
  std::vector<Texts> items;
  const auto* stack = reinterpret_cast<const OPENSSL_STACK*>(list.get());
  for (int index = 0; index < OPENSSL_sk_num(stack); index++) items.push_back(describe(OPENSSL_sk_value(stack, index)));
  return to_script(thread, items);
}

std::string serial_number_of(X509* certificate) {
  Number number(ASN1_INTEGER_to_BN(X509_get0_serialNumber(certificate), nullptr));
  char* digits = number ? BN_bn2hex(number.get()) : nullptr;
  std::string text = digits ? digits : "";
  OPENSSL_free(digits);
  return text;
}

Value describe_certificate(Thread& thread, Certificate certificate) {
  Object* facts = Object::create(thread, nullptr);
  auto add = [&](std::string_view name, const auto& fact) {
    define_value(thread, *facts, name, to_script(thread, fact));
  };
  auto time = [](const ASN1_TIME* moment) { return printed([&](BIO* output) { ASN1_TIME_print(output, moment); }); };
  auto alternative = [](void* item) { return describe_general_name(*static_cast<GENERAL_NAME*>(item)); };
  auto usage = [](void* item) { return Texts{name_of(static_cast<ASN1_OBJECT*>(item), true)}; };
  auto access = [](void* item) {
    const auto& description = *static_cast<ACCESS_DESCRIPTION*>(item);
    Texts texts = describe_general_name(*description.location);
    texts.push_back(printed([&](BIO* output) { i2a_ASN1_OBJECT(output, description.method); }));
    return texts;
  };
  add("subject", describe_name(thread, X509_get_subject_name(certificate)));
  add("issuer", describe_name(thread, X509_get_issuer_name(certificate)));
  add("validFrom", time(X509_get0_notBefore(certificate)));
  add("validTo", time(X509_get0_notAfter(certificate)));
  add("serialNumber", serial_number_of(certificate));
  add("isAuthority", X509_check_ca(certificate) == 1);
  add("alternativeNames",
      describe_extension<GENERAL_NAMES, GENERAL_NAMES_free>(thread, certificate, NID_subject_alt_name, alternative));
  add("usages",
      describe_extension<EXTENDED_KEY_USAGE, EXTENDED_KEY_USAGE_free>(thread, certificate, NID_ext_key_usage, usage));
  add("accesses", describe_extension<AUTHORITY_INFO_ACCESS, AUTHORITY_INFO_ACCESS_free>(thread, certificate,
                                                                                        NID_info_access, access));
  ERR_clear_error();
  return facts;
}

// These three give the name that matched, or an empty string. They fail for a name that is malformed.
Attempt<std::string> match_host(Certificate certificate, const std::string& host, unsigned flags) {
  char* matched = nullptr;
  int verdict = X509_check_host(certificate, host.data(), host.size(), flags, &matched);
  if (verdict < 0) return Failed{};
  std::string name = matched ? matched : "";
  OPENSSL_free(matched);
  return name;
}

Attempt<std::string> match_email(Certificate certificate, const std::string& address, unsigned flags) {
  int verdict = X509_check_email(certificate, address.data(), address.size(), flags);
  if (verdict < 0) return Failed{};
  return verdict == 1 ? address : std::string();
}

Attempt<std::string> match_address(Certificate certificate, const std::string& address, unsigned flags) {
  int verdict = address.find('\0') == std::string::npos ? X509_check_ip_asc(certificate, address.c_str(), flags) : -1;
  if (verdict < 0) return Failed{};
  return verdict == 1 ? address : std::string();
}

Attempt<bool> is_issued_by(Certificate certificate, Certificate issuer) {
  return X509_check_issued(issuer, certificate) == X509_V_OK;
}

Attempt<bool> is_signed_by(Certificate certificate, const Key& key) { return X509_verify(certificate, key.get()) > 0; }

// Its key, its challenge, and whether that key signed it. Undefined if it is malformed.
Value read_spkac(Thread& thread, const Octets& text) {
  Spkac spkac(NETSCAPE_SPKI_b64_decode(reinterpret_cast<const char*>(text.data()), static_cast<int>(text.size())));
  Key key(spkac ? NETSCAPE_SPKI_get_pubkey(spkac.get()) : nullptr);
  Value parts = key.get() ? array_of(thread, key, utf8_of(spkac->spkac->challenge),
                                     NETSCAPE_SPKI_verify(spkac.get(), key.get()) > 0)
                          : Value::undefined();
  ERR_clear_error();
  return parts;
}

constexpr Native kFunctions[] = {
    {"certificateDer", bound<certificate_der>},
    {"certificateKey", bound<certificate_key>},
    {"describeCertificate", bound<describe_certificate>},
    {"isIssuedBy", bound<is_issued_by>},
    {"isSignedBy", bound<is_signed_by>},
    {"matchAddress", bound<match_address>},
    {"matchEmail", bound<match_email>},
    {"matchHost", bound<match_host>},
    {"readCertificate", bound<read_certificate>},
    {"readSpkac", bound<read_spkac>},
};

}  // namespace

std::span<const Native> certificate_functions() { return kFunctions; }

}  // namespace weft::js::node::crypto
