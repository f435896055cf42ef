#include "vm/node/url/host.h"

#include <arpa/inet.h>
#include <fmt/core.h>
#include <unicode/uidna.h>

#include <algorithm>

#include "vm/node/url/percent.h"
#include "vm/support/digits.h"
#include "vm/support/files.h"

namespace weft::js::node::url {
namespace {

using namespace std::string_view_literals;

constexpr std::string_view kForbiddenInHosts = "\0\t\n\r #/:<>?@[\\]^|"sv;
constexpr ByteSet kForbiddenHostSet = ByteSet().with(kForbiddenInHosts);
constexpr ByteSet kForbiddenDomainSet = kControlSet.with(kForbiddenInHosts).with("%");
constexpr ByteSet kNeedsMappingSet = kForbiddenDomainSet.with("ABCDEFGHIJKLMNOPQRSTUVWXYZ");

// The standard checks neither hyphens nor lengths.
constexpr uint32_t kTolerated = UIDNA_ERROR_EMPTY_LABEL | UIDNA_ERROR_LABEL_TOO_LONG |
                                UIDNA_ERROR_DOMAIN_NAME_TOO_LONG | UIDNA_ERROR_LEADING_HYPHEN |
                                UIDNA_ERROR_TRAILING_HYPHEN | UIDNA_ERROR_HYPHEN_3_4;

const UIDNA* idna() {
  static const UIDNA* const instance = [] {
    UErrorCode status = U_ZERO_ERROR;
    return uidna_openUTS46(
        UIDNA_CHECK_BIDI | UIDNA_CHECK_CONTEXTJ | UIDNA_NONTRANSITIONAL_TO_ASCII | UIDNA_NONTRANSITIONAL_TO_UNICODE,
        &status);
  }();
  return instance;
}

std::optional<std::string> convert(decltype(&uidna_nameToASCII_UTF8) conversion, std::string_view domain) {
  if (!idna() || domain.size() > INT32_MAX) return std::nullopt;
  std::string output(domain.size(), '\0');
  while (true) {
    UIDNAInfo info = UIDNA_INFO_INITIALIZER;
    UErrorCode status = U_ZERO_ERROR;
    int32_t length = conversion(idna(), domain.data(), static_cast<int32_t>(domain.size()), output.data(),
                                static_cast<int32_t>(output.size()), &info, &status);
    output.resize(static_cast<size_t>(std::max(length, 0)));
    if (status == U_BUFFER_OVERFLOW_ERROR) continue;
    if (U_FAILURE(status) != 0 || (info.errors & ~kTolerated) != 0) return std::nullopt;
    return output;
  }
}

// Decimal, octal or hexadecimal. One that is too large for an address comes out as 2 ** 32.
std::optional<uint64_t> parse_number(std::string_view text) {
  if (text.empty()) return std::nullopt;
  int radix = text.starts_with("0x") ? 16 : text.starts_with('0') ? 8 : 10;
  uint64_t number = 0;
  for (char byte : text.substr(radix == 16 ? 2 : 0)) {
    int digit = digit_value(byte);
    if (digit >= radix) return std::nullopt;
    number = std::min(number * radix + digit, uint64_t{1} << 32);
  }
  return number;
}

std::string_view without_final_dot(std::string_view domain) {
  return domain.substr(0, domain.size() - domain.ends_with('.'));
}

bool ends_in_number(std::string_view domain) {
  domain = without_final_dot(domain);
  std::string_view last = domain.substr(domain.rfind('.') + 1);
  if (last.empty() || last[0] < '0' || last[0] > '9') return false;
  return last.find_first_not_of("0123456789") == std::string_view::npos || parse_number(last).has_value();
}

// The last of up to four numbers fills all the bytes that are left.
std::optional<std::string> parse_ipv4(std::string_view text) {
  text = without_final_dot(text);
  uint64_t address = 0;
  for (int bits_left = 32; bits_left > 0; bits_left -= 8) {
    size_t dot = text.find('.');
    std::optional<uint64_t> number = parse_number(text.substr(0, dot));
    if (!number || *number >> (dot == std::string_view::npos ? bits_left : 8) != 0) break;
    if (dot == std::string_view::npos) {
      address |= *number;
      return fmt::format("{}.{}.{}.{}", address >> 24, address >> 16 & 0xff, address >> 8 & 0xff, address & 0xff);
    }
    address |= *number << (bits_left - 8);
    text.remove_prefix(dot + 1);
  }
  return std::nullopt;
}

// The C library reads the same grammar, but would write some addresses with dots.
std::optional<std::string> parse_ipv6(std::string_view text) {
  std::array<uint16_t, 8> pieces{};
  if (text.find('\0') != std::string_view::npos || inet_pton(AF_INET6, std::string(text).c_str(), pieces.data()) != 1)
    return std::nullopt;
  size_t gap_start = pieces.size(), gap_length = 1;  // The first of the longest runs of zeros.
  for (size_t end = 0, run = 0; end < pieces.size(); end++) {
    run = pieces[end] == 0 ? run + 1 : 0;
    if (run > gap_length) gap_start = end + 1 - (gap_length = run);
  }
  std::string output = "[";
  for (size_t index = 0; index < pieces.size(); index++) {
    if (index == gap_start) {
      output += index == 0 ? "::" : ":";
      index += gap_length - 1;
    } else {
      output += fmt::format("{:x}{}", ntohs(pieces[index]), index + 1 < pieces.size() ? ":" : "");
    }
  }
  return output + ']';
}

}  // namespace

std::optional<std::string> domain_to_ascii(std::string_view domain) {
  if (kNeedsMappingSet.find_in(domain) == domain.size() && domain.find("xn--") == std::string_view::npos)
    return std::string(domain);
  return convert(uidna_nameToASCII_UTF8, domain);
}

std::string domain_to_unicode(std::string_view domain) {
  return convert(uidna_nameToUnicodeUTF8, domain).value_or(std::string(domain));
}

std::optional<std::string> parse_host(std::string_view text, bool is_special) {
  if (text.starts_with('[')) return text.ends_with(']') ? parse_ipv6(text.substr(1, text.size() - 2)) : std::nullopt;
  if (!is_special) {
    if (kForbiddenHostSet.find_in(text) < text.size()) return std::nullopt;
    return percent_encode(text, kControlSet);
  }
  bool has_escapes = text.find('%') != std::string_view::npos;
  std::optional<std::string> domain = has_escapes ? domain_to_ascii(decode_percents(text)) : domain_to_ascii(text);
  if (!domain || domain->empty() || kForbiddenDomainSet.find_in(*domain) < domain->size()) return std::nullopt;
  return ends_in_number(*domain) ? parse_ipv4(*domain) : std::move(domain);
}

}  // namespace weft::js::node::url
