// The answers of `fs` for the files inside a bundle. Each sets errno on failure.
#pragma once

#include <functional>
#include <optional>

#include "vm/node/fs/answers.h"

namespace weft::js::node {

std::optional<FileStatus> bundled_status(const char* path, bool follows_link, bool wants_bigints);
std::optional<Listing> bundled_listing(int directory);
std::optional<FileName> bundled_link_target(const char* path);
std::optional<FileName> bundled_real_path(const char* path);
// Calls `use` with a real path to the file's contents, which is valid during that call.
int with_bundled_copy(const char* path, const std::function<int(const char*)>& use);

}  // namespace weft::js::node
