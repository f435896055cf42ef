#include "vm/support/files.h"

#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <climits>
#include <cstdio>
#include <cstdlib>

#include "vm/support/bundled_files.h"
#include "vm/support/digits.h"
#include "vm/support/grants.h"
#include "vm/support/read_observer.h"

namespace weft {
namespace {

constexpr std::string_view kFileScheme = "file://";

mode_t type_of_file(const std::string& path) {
  if (bundled::holds(path)) {
    const bundled::Entry* entry = bundled::find(path);
    return entry ? entry->mode() & S_IFMT : 0;
  }
  if (!is_granted(kGrantFiles)) return 0;
  struct stat status{};
  return path.find('\0') == std::string::npos && stat(path.c_str(), &status) == 0 ? status.st_mode & S_IFMT : 0;
}

}  // namespace

// One that has been removed must not pass for the root. Through this name, nothing is found in it.
std::string current_directory() {
  if (!is_granted(kGrantFiles)) return "/";
  char buffer[PATH_MAX];
  return getcwd(buffer, sizeof buffer) ? buffer : "/proc/self/cwd";
}

std::string join_path(std::string_view directory, std::string_view path) {
  std::string joined(path.starts_with('/') || directory == "/" ? "" : directory);
  for (size_t begin = 0; begin < path.size();) {
    std::string_view part = path.substr(begin, path.find('/', begin) - begin);
    begin += part.size() + 1;
    if (part == "..")
      joined.resize(joined.empty() ? 0 : joined.rfind('/'));
    else if (!part.empty() && part != ".")
      joined.append("/").append(part);
  }
  return joined.empty() ? "/" : joined;
}

std::string directory_of(std::string_view path) {
  return path.starts_with('/') ? join_path(path, "..") : current_directory();
}

std::string real_path(const std::string& path) {
  if (const bundled::Entry* entry = bundled::holds(path) ? bundled::find(path) : nullptr)
    return std::string(entry->path);
  char buffer[PATH_MAX];
  return is_granted(kGrantFiles) && realpath(path.c_str(), buffer) ? buffer : path;
}

std::string path_to_url(std::string_view path) {
  std::string url(kFileScheme);
  for (char byte : path) {
    auto code = static_cast<uint8_t>(byte);
    bool is_plain = code > ' ' && code < 0x7f && std::string_view("\"#%<>?\\`{}").find(byte) == std::string_view::npos;
    url += is_plain ? std::string(1, byte) : fmt::format("%{:02X}", code);
  }
  return url;
}

std::string url_to_path(std::string_view url) {
  return url.starts_with(kFileScheme) ? decode_percents(url.substr(kFileScheme.size())) : std::string(url);
}

std::string decode_percents(std::string_view url) {
  std::string path;
  for (size_t i = 0; i < url.size(); i++) {
    bool is_escape = url[i] == '%' && i + 2 < url.size() && is_hex_digit(url[i + 1]) && is_hex_digit(url[i + 2]);
    path += is_escape ? static_cast<char>(digit_value(url[i + 1]) * 16 + digit_value(url[i + 2])) : url[i];
    if (is_escape) i += 2;
  }
  return path;
}

bool is_file(const std::string& path) { return type_of_file(path) == S_IFREG; }

bool is_directory(const std::string& path) { return type_of_file(path) == S_IFDIR; }

std::optional<std::string> read_file(const std::string& path) {
  if (bundled::holds(path)) return std::optional<std::string>(bundled::read(path));
  errno = EACCES;
  std::FILE* file = is_granted(kGrantFiles) ? std::fopen(path.c_str(), "rbe") : nullptr;
  if (!file) return std::nullopt;
  if (ReadObserver::current) ReadObserver::current->note_read(path);
  std::string text;
  char buffer[1 << 14];
  while (size_t count = std::fread(buffer, 1, sizeof buffer, file)) text.append(buffer, count);
  bool failed = std::ferror(file) != 0;
  std::fclose(file);
  if (failed) return std::nullopt;
  return text;
}

}  // namespace weft
