// https://url.spec.whatwg.org/#urlutils-members
#include "vm/node/url/host.h"
#include "vm/node/url/percent.h"
#include "vm/node/url/url.h"

namespace weft::js::node::url {
namespace {

bool has_credentials_or_port(const Url& url) { return !url.username.empty() || !url.password.empty() || url.port; }
bool may_have_credentials_or_port(const Url& url) { return url.host && !url.host->empty() && !url.is_file(); }

void set_protocol(Url& url, const std::string& text) {
  size_t length = scheme_length(text + ':');
  if (length == 0) return;
  Url wanted;
  wanted.set_scheme(text.substr(0, length));
  if (wanted.is_special != url.is_special) return;
  if ((wanted.is_file() && has_credentials_or_port(url)) || (url.is_file() && url.host == "")) return;
  url.set_scheme(wanted.scheme);
  if (url.is_special && url.port == url.default_port) url.port.reset();
}

// What follows the digits is ignored.
void set_port(Url& url, std::string_view text) {
  std::string_view digits = text.substr(0, text.find_first_not_of("0123456789"));
  if (!digits.empty()) url.parse_port(digits);
}

void set_host(Url& url, std::string_view text, bool may_have_port) {
  if (url.has_opaque_path) return;
  text = text.substr(0, text.find_first_of(url.is_special ? "/?#\\" : "/?#"));
  if (url.is_file()) return void(url.parse_file_host(text));
  size_t colon = find_port(text);
  bool has_port = colon != std::string_view::npos;
  if (has_port && (colon == 0 || !may_have_port)) return;
  if (text.empty() && has_credentials_or_port(url)) return;
  std::optional<std::string> host = parse_host(text.substr(0, colon), url.is_special);
  if (!host) return;
  url.host = std::move(host);
  if (has_port) set_port(url, text.substr(colon + 1));
}

void set_pathname(Url& url, std::string_view text) {
  if (url.has_opaque_path) return;
  url.path.clear();
  if (!text.empty() || url.is_special || !url.host)
    url.append_segments(text.substr(!text.empty() && url.is_slash(text[0]) ? 1 : 0));
}

// Spaces at the very end would not survive being parsed again.
void remove_part(Url& url, std::optional<std::string>& part) {
  part.reset();
  if (url.has_opaque_path && !url.query && !url.fragment) url.path.resize(url.path.find_last_not_of(' ') + 1);
}

}  // namespace

void Url::set(std::string_view property, std::string_view value) {
  if (property == "username" || property == "password") {
    if (may_have_credentials_or_port(*this))
      (property == "username" ? username : password) = percent_encode(value, kUserInfoSet);
  } else if (property == "search") {
    if (value.empty()) return remove_part(*this, query);
    parse_query(without_tabs_and_newlines(value.substr(value.starts_with('?') ? 1 : 0)));
  } else if (property == "hash") {
    if (value.empty()) return remove_part(*this, fragment);
    fragment = percent_encode(without_tabs_and_newlines(value.substr(value.starts_with('#') ? 1 : 0)), kFragmentSet);
  } else if (property == "port") {
    if (value.empty()) port.reset();
    if (may_have_credentials_or_port(*this)) set_port(*this, without_tabs_and_newlines(value));
  } else if (property == "protocol") {
    set_protocol(*this, without_tabs_and_newlines(value));
  } else if (property == "pathname") {
    set_pathname(*this, without_tabs_and_newlines(value));
  } else {
    set_host(*this, without_tabs_and_newlines(value), property == "host");
  }
}

}  // namespace weft::js::node::url
