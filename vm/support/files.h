// Paths and files.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace weft {

std::string current_directory();
// Absolute, without "." or "..". The directory must be absolute, and is ignored if the path is.
std::string join_path(std::string_view directory, std::string_view path);
std::string directory_of(std::string_view path);  // The current one, for a name that is no absolute path.
std::string real_path(const std::string& path);   // Unchanged if there is no such file.
std::string path_to_url(std::string_view path);
std::string decode_percents(std::string_view url);
std::string url_to_path(std::string_view url);  // Any text that is no file: URL is returned as it is.

bool is_file(const std::string& path);
bool is_directory(const std::string& path);
std::optional<std::string> read_file(const std::string& path);  // Sets errno on failure.

}  // namespace weft
