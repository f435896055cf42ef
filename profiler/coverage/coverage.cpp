#include "profiler/coverage/coverage.h"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <set>
#include <utility>

#include "profiler/coverage/formats.h"
#include "profiler/text.h"
#include "vm/bytecode/source_text.h"
#include "vm/support/files.h"

namespace weft::profiler::coverage {
namespace {

using Writer = void (*)(const Summary&, Output&);

Writer writer_for(std::string_view path) {
  if (has_extension(path, ".lcov") || has_extension(path, ".info")) return write_lcov;
  if (has_extension(path, ".html")) return write_page;
  return has_extension(path, ".txt") ? write_table : nullptr;
}

// A script may also name a text by a relative path or a URL. Text that it evaluates is not shown by that name.
std::string file_of(const Source& source) {
  std::string name = path_of(source);
  if (name.empty() && source.name == source.display_name) name = url_to_path(source.name);
  return is_file(name) ? real_path(name) : "";
}

}  // namespace

bool Coverage::is_asked_by_parent() { return std::getenv(kFolderVariable) != nullptr; }

std::string Coverage::open(const std::vector<std::string>& files) {
  std::set<std::string> names(files.begin(), files.end());
  for (const std::string& name : names) {
    if (!name.empty() && writer_for(name) == nullptr)
      return fmt::format("no coverage format has a name like '{}'; the known ones are *.lcov, *.info, *.html, *.txt",
                         printable(name));
  }
  first_folder_ = current_directory();
  std::string error;
  for (const std::string& name : names) {
    if (!outputs_.emplace_back(name.empty() ? Output::standard_error() : Output::open(name, error))) return error;
  }
  if (const char* folder = std::getenv(kFolderVariable)) as_child_ = Child::join(folder, false);
  if (!names.empty()) error = as_parent_.emplace().open();
  if (!error.empty()) as_parent_.reset();
  return error;
}

bool Coverage::is_library(std::string_view path) const {
  return std::ranges::any_of(library_folders_, [&](std::string_view folder) { return path.find(folder) != path.npos; });
}

CountedText* Coverage::text_for(const Source& source, int form) {
  std::string path = as_parent_ || as_child_ ? file_of(source) : "";
  if (path.empty() || is_library(path)) return nullptr;
  std::lock_guard lock(mutex_);
  if (auto known = texts_.find({path, form, source.text}); known != texts_.end()) return known->second.get();
  auto text = std::make_unique<CoveredText>(mutex_, source, path);
  std::unique_ptr<CoveredText>& place = texts_[{path, form, text->text()}];
  place = std::move(text);
  return place.get();
}

// What ran before the fork is for the other process to count.
void Coverage::after_fork(bool is_child) {
  if (is_child) {
    for (const auto& [key, text] : texts_) text->forget_counts();
    as_child_ = Child::join(as_parent_ ? as_parent_->folder() : as_child_ ? as_child_->folder() : "", true);
    as_parent_.reset();
  }
  mutex_.unlock();
}

Counts Coverage::own_counts() {
  std::lock_guard lock(mutex_);
  Counts counts;
  for (const auto& [key, text] : texts_) add(counts, text->counts_by_origin());
  std::erase_if(counts, [&](const auto& file) { return is_library(file.first); });  // As a bundle has them.
  return counts;
}

void Coverage::abandon() {
  outputs_.clear();
  (void)finish();
}

std::vector<std::string> Coverage::finish() {
  std::optional<Parent> parent = std::exchange(as_parent_, std::nullopt);
  std::optional<Child> child = std::exchange(as_child_, std::nullopt);
  if (!parent && !child) return {};
  Counts counts = own_counts();
  size_t missing = parent ? parent->collect(counts) : 0;
  std::vector<std::string> errors;
  if (child) errors.push_back(child->hand_in(counts));
  if (!parent) return errors;

  std::fflush(stdout);
  Summary summary(counts, first_folder_);
  for (const std::unique_ptr<Output>& output : outputs_) {
    Writer write = writer_for(output->path());
    (write != nullptr ? write : write_table)(summary, *output);
    errors.push_back(output->finish());
  }
  if (missing > 0) {
    std::fprintf(stderr, "weft: the coverage lacks the counts of %zu %s killed or still running\n", missing,
                 missing == 1 ? "child process, which was" : "child processes, which were");
  }
  return errors;
}

}  // namespace weft::profiler::coverage
