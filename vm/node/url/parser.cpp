// From text to a URL, and back.
#include <algorithm>
#include <utility>

#include "vm/node/url/host.h"
#include "vm/node/url/percent.h"
#include "vm/node/url/url.h"

namespace weft::js::node::url {
namespace {

constexpr size_t kNowhere = std::string_view::npos;
constexpr std::pair<std::string_view, uint16_t> kSpecialSchemes[] = {{"https", 443}, {"http", 80}, {"file", 0},
                                                                     {"wss", 443},   {"ws", 80},   {"ftp", 21}};
constexpr ByteSet kIgnoredSet = ByteSet().with("\t\n\r");

bool is_letter(char byte) { return (byte | 0x20) >= 'a' && (byte | 0x20) <= 'z'; }
bool is_digit(char byte) { return byte >= '0' && byte <= '9'; }

// Such as "C:" or "C|".
bool is_drive(std::string_view text) {
  return text.size() == 2 && is_letter(text[0]) && (text[1] == ':' || text[1] == '|');
}

bool starts_with_drive(std::string_view text) {
  return is_drive(text.substr(0, 2)) && (text.size() == 2 || text[2] == '/' || text[2] == '\\');
}

// Whether the first segment of a parsed path is a drive.
bool is_on_drive(std::string_view path) {
  return path.size() >= 3 && path[2] == ':' && starts_with_drive(path.substr(1));
}

// For "." and "..", however they are spelled. 0 for any other segment.
int count_dots(std::string_view segment) {
  int count = 0;
  for (; !segment.empty() && count < 2; count++) {
    bool is_escaped = segment.starts_with("%2e") || segment.starts_with("%2E");
    if (!is_escaped && segment[0] != '.') return 0;
    segment.remove_prefix(is_escaped ? 3 : 1);
  }
  return segment.empty() ? count : 0;
}

void drop_last_segment(Url& url) {
  if (url.path.empty() || (url.is_file() && url.path.size() == 3 && is_on_drive(url.path))) return;
  url.path.resize(url.path.rfind('/'));
}

size_t find_slash(const Url& url, std::string_view text) {
  return static_cast<size_t>(std::ranges::find_if(text, [&](char byte) { return url.is_slash(byte); }) - text.begin());
}

size_t count_slashes(const Url& url, std::string_view text) {
  return static_cast<size_t>(std::ranges::find_if(text, [&](char byte) { return !url.is_slash(byte); }) - text.begin());
}

// Removes the delimiter and what follows it, which it gives.
std::optional<std::string_view> cut_tail(std::string_view& text, char delimiter) {
  size_t place = text.find(delimiter);
  if (place == kNowhere) return std::nullopt;
  return std::exchange(text, text.substr(0, place)).substr(place + 1);
}

// The text begins after the slashes.
bool parse_authority_and_path(Url& url, std::string_view text) {
  size_t end = find_slash(url, text);
  std::string_view host = text.substr(0, end);
  size_t at = host.rfind('@');
  if (at != kNowhere) {
    std::string_view username = host.substr(0, at);
    url.password = percent_encode(cut_tail(username, ':').value_or(""), kUserInfoSet);
    url.username = percent_encode(username, kUserInfoSet);
    host.remove_prefix(at + 1);
  }
  size_t colon = find_port(host);
  if (colon != kNowhere && !url.parse_port(host.substr(colon + 1))) return false;
  host = host.substr(0, colon);
  if (host.empty() && (at != kNowhere || colon != kNowhere)) return false;
  url.host = parse_host(host, url.is_special);
  url.parse_path(text.substr(end));
  return url.host.has_value();
}

// The text has no slash at its start.
void resolve_path(Url& url, std::string_view text, const Url& base) {
  url.path = base.path;
  if (text.empty()) {
    if (!url.query) url.query = base.query;
    return;
  }
  if (url.is_file() && starts_with_drive(text)) url.path.clear();
  drop_last_segment(url);
  url.append_segments(text);
}

bool parse_file(Url& url, std::string_view text, const Url* base) {
  size_t slashes = count_slashes(url, text);
  url.host = base && slashes < 2 ? base->host : "";
  text.remove_prefix(std::min<size_t>(slashes, 2));
  if (size_t end = find_slash(url, text); slashes >= 2 && !is_drive(text.substr(0, end))) {
    url.parse_path(text.substr(end));
    return url.parse_file_host(text.substr(0, end));
  }
  if (base && slashes == 0) {
    resolve_path(url, text, *base);
    return true;
  }
  if (base && slashes == 1 && !starts_with_drive(text) && is_on_drive(base->path)) url.path = base->path.substr(0, 3);
  url.append_segments(text);
  return true;
}

// All between the scheme and the query. The base is null unless the text may be relative to it.
bool parse_hierarchy(Url& url, std::string_view text, const Url* base) {
  if (url.is_file()) return parse_file(url, text, base);
  size_t slashes = count_slashes(url, text);
  if (url.is_special && (slashes >= 2 || !base)) return parse_authority_and_path(url, text.substr(slashes));
  if (slashes >= 2) return parse_authority_and_path(url, text.substr(2));
  if (base) {
    url.username = base->username;
    url.password = base->password;
    url.host = base->host;
    url.port = base->port;
    url.has_opaque_path = base->has_opaque_path;
  }
  if (slashes == 1) {
    url.parse_path(text);
  } else if (base) {
    resolve_path(url, text, *base);
  } else {
    url.has_opaque_path = true;
    url.path = percent_encode(text, kControlSet);
  }
  return true;
}

}  // namespace

std::string without_tabs_and_newlines(std::string_view text) {
  std::string kept(text);
  std::erase_if(kept, [](char byte) { return kIgnoredSet.has(byte); });
  return kept;
}

size_t scheme_length(std::string_view text) {
  if (text.empty() || !is_letter(text[0])) return 0;
  auto end = std::ranges::find_if_not(
      text, [](char byte) { return is_letter(byte) || is_digit(byte) || byte == '+' || byte == '-' || byte == '.'; });
  return end != text.end() && *end == ':' ? static_cast<size_t>(end - text.begin()) : 0;
}

size_t find_port(std::string_view authority) {
  bool is_in_brackets = false;
  for (size_t index = 0; index < authority.size(); index++) {
    if (authority[index] == ':' && !is_in_brackets) return index;
    if (authority[index] == '[' || authority[index] == ']') is_in_brackets = authority[index] == '[';
  }
  return kNowhere;
}

void Url::set_scheme(std::string_view name) {
  scheme = name;
  for (char& byte : scheme) byte |= 0x20;  // Of the characters of a scheme, this changes only the capitals.
  const auto* special = std::ranges::find(kSpecialSchemes, scheme, &std::pair<std::string_view, uint16_t>::first);
  is_special = special != std::end(kSpecialSchemes);
  default_port = is_special ? special->second : 0;
}

bool Url::parse_port(std::string_view digits) {
  int number = 0;
  for (char digit : digits) {
    number = number * 10 + (digit - '0');
    if (!is_digit(digit) || number > UINT16_MAX) return false;
  }
  bool is_implied = digits.empty() || (is_special && number == default_port);
  port = is_implied ? std::nullopt : std::optional(static_cast<uint16_t>(number));
  return true;
}

bool Url::parse_file_host(std::string_view text) {
  std::optional<std::string> parsed = text.empty() ? "" : parse_host(text, true);
  if (parsed) host = parsed == "localhost" ? "" : *parsed;
  return parsed.has_value();
}

void Url::parse_query(std::string_view text) {
  query = percent_encode(text, is_special ? kSpecialQuerySet : kQuerySet);
}

void Url::parse_path(std::string_view text) {
  if (!text.empty() || is_special) append_segments(text.substr(text.empty() ? 0 : 1));
}

void Url::append_segments(std::string_view text) {
  path.reserve(path.size() + text.size() + 1);
  for (bool is_last = false; !is_last;) {
    size_t end = find_slash(*this, text);
    std::string_view segment = text.substr(0, end);
    is_last = end == text.size();
    text.remove_prefix(is_last ? end : end + 1);
    int dots = count_dots(segment);
    if (dots == 2) drop_last_segment(*this);
    if (dots > 0) {
      if (is_last) path += '/';
    } else if (is_file() && path.empty() && is_drive(segment)) {
      path = {'/', segment[0], ':'};
    } else {
      append_encoded(path += '/', segment, kPathSet);
    }
  }
}

std::optional<Url> Url::parse(std::string_view text, const Url* base) {
  auto is_blank = [](char byte) { return static_cast<uint8_t>(byte) <= ' '; };
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  std::string cleaned;
  if (kIgnoredSet.find_in(text) < text.size()) text = cleaned = without_tabs_and_newlines(text);

  std::optional<Url> url = Url();
  if (size_t length = scheme_length(text)) {
    url->set_scheme(text.substr(0, length));
    text.remove_prefix(length + 1);
    if (base && !(url->is_special && url->scheme == base->scheme)) base = nullptr;
  } else if (base && (!base->has_opaque_path || text.starts_with('#'))) {
    url->set_scheme(base->scheme);
  } else {
    return std::nullopt;
  }
  if (auto fragment = cut_tail(text, '#')) url->fragment = percent_encode(*fragment, kFragmentSet);
  if (auto query = cut_tail(text, '?')) url->parse_query(*query);
  if (!parse_hierarchy(*url, text, base)) url.reset();
  return url;
}

std::string Url::serialize(Offsets& offsets) const {
  constexpr size_t kUsualRest = 64;
  std::string text;
  text.reserve(path.size() + (query ? query->size() : 0) + kUsualRest);
  auto here = [&] { return static_cast<uint32_t>(text.size()); };
  text.append(scheme) += ':';
  offsets.scheme_end = here();
  if (host) text.append("//") += username;
  offsets.username_end = here();
  if (!password.empty()) text.append(":") += password;
  if (!username.empty() || !password.empty()) text += '@';
  offsets.host_start = here();
  if (host) text += *host;
  offsets.host_end = here();
  if (port) text.append(":") += std::to_string(*port);
  if (!host && path.starts_with("//")) text += "/.";  // Or its first segment would read as a host.
  offsets.path_start = here();
  text += path;
  offsets.query_start = here();
  if (query) text.append("?") += *query;
  offsets.fragment_start = here();
  if (fragment) text.append("#") += *fragment;
  return text;
}

}  // namespace weft::js::node::url
