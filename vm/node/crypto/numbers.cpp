// Arithmetic on big numbers: primes, Diffie-Hellman in a group that the script gives, and points on curves.

// This uses OpenSSL's older DH functions, since only they take any group and say what is wrong with it, as Node's
// DiffieHellman does. Likewise, only its older test for primes takes a number of rounds.
#define OPENSSL_SUPPRESS_DEPRECATED
#include <openssl/dh.h>
#include <openssl/ec.h>
#include <openssl/objects.h>

#include "vm/node/crypto/openssl.h"
#include "vm/node/offload.h"

namespace weft::js::node::crypto {
namespace {

using Exchange = Owner<DH, DH_free>;
using Curve = Owner<EC_GROUP, EC_GROUP_free>;
using Point = Owner<EC_POINT, EC_POINT_free>;

// An empty step or remainder means that there is none.
Attempt<Octets> generate_prime(int bits, bool is_safe, const Octets& step, const Octets& remainder) {
  auto optional = [](const Octets& octets) { return octets.empty() ? Number() : number_of(octets); };
  Number prime(BN_new());
  if (!BN_generate_prime_ex(prime.get(), bits, is_safe, optional(step).get(), optional(remainder).get(), nullptr))
    return Failed{};
  return octets_of(*prime);
}

// OpenSSL does that many rounds of Miller-Rabin, but never fewer than 64, or 128 for a number of over 2,048 bits.
Attempt<bool> is_prime(const Octets& candidate, int rounds) {
  int verdict = BN_is_prime_fasttest_ex(number_of(candidate).get(), rounds, nullptr, /*do_trial_division=*/1, nullptr);
  if (verdict < 0) return Failed{};
  return verdict == 1;
}

// Empty if there is no such group.
Octets prime_of_group(const std::string& name) {
  constexpr std::pair<std::string_view, BIGNUM* (*)(BIGNUM*)> kGroups[] = {
      {"modp1", BN_get_rfc2409_prime_768},   {"modp2", BN_get_rfc2409_prime_1024},
      {"modp5", BN_get_rfc3526_prime_1536},  {"modp14", BN_get_rfc3526_prime_2048},
      {"modp15", BN_get_rfc3526_prime_3072}, {"modp16", BN_get_rfc3526_prime_4096},
      {"modp17", BN_get_rfc3526_prime_6144}, {"modp18", BN_get_rfc3526_prime_8192}};
  for (auto [known, create] : kGroups)
    if (known == name) return octets_of(*Number(create(nullptr)));
  return Octets(0);
}

Attempt<Octets> generate_group(int bits, int generator) {
  Exchange exchange(DH_new());
  if (!DH_generate_parameters_ex(exchange.get(), bits, generator, nullptr)) return Failed{};
  return octets_of(*DH_get0_p(exchange.get()));
}

// An empty secret is none.
Exchange exchange_in(const Octets& prime, const Octets& generator, const Octets& secret) {
  Exchange exchange(DH_new());
  DH_set0_pqg(exchange.get(), number_of(prime).release(), nullptr, number_of(generator).release());
  if (!secret.empty()) DH_set0_key(exchange.get(), nullptr, number_of(secret).release());
  return exchange;
}

Attempt<int> faults_of_group(const Octets& prime, const Octets& generator) {
  int faults = 0;
  if (!DH_check(exchange_in(prime, generator, {}).get(), &faults)) return Failed{};
  return faults;
}

Attempt<Octets> generate_exponent(const Octets& prime, const Octets& generator) {
  Exchange exchange = exchange_in(prime, generator, {});
  if (!DH_generate_key(exchange.get())) return Failed{};
  return octets_of(*DH_get0_priv_key(exchange.get()));
}

Attempt<Octets> public_value_of(const Octets& prime, const Octets& generator, const Octets& secret) {
  Exchange exchange = exchange_in(prime, generator, secret);
  if (!DH_generate_key(exchange.get())) return Failed{};
  return octets_of(*DH_get0_pub_key(exchange.get()));
}

Attempt<Octets> shared_value_of(const Octets& prime, const Octets& generator, const Octets& secret,
                                const Octets& peer) {
  Exchange exchange = exchange_in(prime, generator, secret);
  Octets shared(DH_size(exchange.get()));
  if (DH_compute_key_padded(shared.data(), number_of(peer).get(), exchange.get()) < 0) return Failed{};
  return shared;
}

std::vector<std::string> list_curves() {
  std::vector<EC_builtin_curve> curves(EC_get_builtin_curves(nullptr, 0));
  EC_get_builtin_curves(curves.data(), curves.size());
  std::vector<std::string> names;
  for (const EC_builtin_curve& curve : curves) names.emplace_back(OBJ_nid2sn(curve.nid));
  return names;
}

// NIST's name for it, or nothing.
std::string nist_name_of(const std::string& curve) {
  const char* name = EC_curve_nid2nist(OBJ_sn2nid(curve.c_str()));
  return name ? name : "";
}

// The reverse, which leaves any other name as it is.
std::string curve_for_nist_name(const std::string& name) {
  int id = EC_curve_nist2nid(name.c_str());
  return id == NID_undef ? name : OBJ_nid2sn(id);
}

Curve find_curve(const std::string& name) { return Curve(EC_GROUP_new_by_curve_name(OBJ_sn2nid(name.c_str()))); }

Attempt<Octets> encode_point(const Curve& curve, const Point& point, int form) {
  uint8_t* encoded = nullptr;
  size_t size =
      EC_POINT_point2buf(curve.get(), point.get(), static_cast<point_conversion_form_t>(form), &encoded, nullptr);
  if (size == 0) return Failed{};
  Octets octets(encoded, size);
  OPENSSL_free(encoded);
  return octets;
}

// It fails for what is not on the curve.
Attempt<Octets> convert_point(const std::string& name, const Octets& encoded, int form) {
  Curve curve = find_curve(name);
  Point point(curve ? EC_POINT_new(curve.get()) : nullptr);
  if (!point || !EC_POINT_oct2point(curve.get(), point.get(), encoded.data(), encoded.size(), nullptr)) return Failed{};
  return encode_point(curve, point, form);
}

// It fails unless the secret is between 1 and the curve's order.
Attempt<Octets> public_point_of(const std::string& name, const Octets& secret) {
  Curve curve = find_curve(name);
  Number factor = number_of(secret);
  if (!curve || BN_is_zero(factor.get()) || BN_cmp(factor.get(), EC_GROUP_get0_order(curve.get())) >= 0)
    return Failed{};
  Point point(EC_POINT_new(curve.get()));
  if (!EC_POINT_mul(curve.get(), point.get(), factor.get(), nullptr, nullptr, nullptr)) return Failed{};
  return encode_point(curve, point, POINT_CONVERSION_UNCOMPRESSED);
}

constexpr Native kFunctions[] = {
    {"convertPoint", bound<convert_point>},    {"curveForNistName", bound<curve_for_nist_name>},
    {"faultsOfGroup", bound<faults_of_group>}, {"generateExponent", bound<generate_exponent>},
    {"generateGroup", bound<generate_group>},  {"generatePrime", offloadable<generate_prime>},
    {"isPrime", offloadable<is_prime>},        {"listCurves", bound<list_curves>},
    {"nistNameOf", bound<nist_name_of>},       {"primeOfGroup", bound<prime_of_group>},
    {"publicPointOf", bound<public_point_of>}, {"publicValueOf", bound<public_value_of>},
    {"sharedValueOf", bound<shared_value_of>},
};

}  // namespace

std::span<const Native> number_functions() { return kFunctions; }

}  // namespace weft::js::node::crypto
