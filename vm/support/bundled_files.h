// The files inside an executable that --bundle has made. They appear under kRoot, and can only be read. Every other
// path is the system's, so a bundled file never hides one of the user's, even in the folder that it came from.
//
// They are mounted before any thread starts, and never change. Without them, each function here is the system's own.
#pragma once

#include <sys/stat.h>

#include <cstdint>
#include <cstdio>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace weft::bundled {

inline constexpr std::string_view kRoot = "/weft-bundle";

enum class Kind : uint8_t { File, Program, Folder, Link };  // A program is a file that may be executed.

struct Entry {
  std::string_view name() const { return path.substr(path.rfind('/') + 1); }
  mode_t mode() const;

  std::string_view path;  // Absolute, and through no link.
  Kind kind = Kind::File;
  std::string_view bytes;  // For a link, the path of the entry that it leads to, which is no link.
  uint32_t checksum = 0;
};

// One of the places where modules are sought. `list` names the list that it is in, as the language does.
struct SearchPlace {
  std::string list, place;
};

struct Tree {
  std::vector<Entry> entries;  // In the order of their paths. kRoot and every other folder is among them.
  std::vector<SearchPlace> search_places;
  void (*check)(const Entry&) = nullptr;  // Comes before a file's bytes are used. Ends the process if they are damaged.
};

void mount(Tree tree);
bool is_mounted();
bool holds(std::string_view path);  // Whether it is under kRoot, in a bundle. It need not exist.
std::vector<std::string> search_places(std::string_view list);

// These are for a path that the bundle holds. They set errno on failure.
const Entry* find(std::string_view path, bool follows_last_link = true);
std::optional<std::string_view> read(std::string_view path);
uint64_t serial_number(const Entry& entry);
std::vector<const Entry*> children_of(const Entry& folder);
// For a descriptor that `open` gave for a folder: all of its entries, and after that none.
std::optional<std::vector<const Entry*>> read_folder(int descriptor);

// These take any path, and are as the system's functions. An open file is a copy in memory.
int open(const char* path, int flags, mode_t mode);
std::FILE* fopen(const char* path, const char* mode);
int access(const char* path, int mode);
int mkdir(const char* path, mode_t mode);
int rmdir(const char* path);
int unlink(const char* path);
int rename(const char* from, const char* to);

// A path by which the system can load this shared library. It is the same each time.
std::string path_for_loading(const std::string& path);

}  // namespace weft::bundled
