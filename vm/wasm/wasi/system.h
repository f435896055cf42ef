// WASI preview 1: what one program is given, and the functions by which it reaches that.
//
// It reaches no file but those below the folders that it was granted. The kernel sees to that: every path is resolved
// by `openat2` with RESOLVE_BENEATH, so neither `..` nor a link leads out, whatever is renamed meanwhile.
#pragma once

#include <unistd.h>

#include "vm/wasm/store.h"

namespace weft::wasm::wasi {

inline constexpr std::string_view kModuleName = "wasi_snapshot_preview1";
inline constexpr const char* kExitName = "proc_exit";  // Each host defines this one in its own way.

struct Call;

struct Options {
  struct Folder {
    std::string host_path, guest_path;
  };

  std::vector<std::string> arguments, environment;  // NAME=VALUE
  std::vector<Folder> folders;
  std::array<int, 3> standard_streams = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO};
};

class FileDescriptor {
 public:
  explicit FileDescriptor(int number = -1) : number_(number) {}
  FileDescriptor(FileDescriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  FileDescriptor& operator=(FileDescriptor&& other) noexcept { return std::swap(number_, other.number_), *this; }
  ~FileDescriptor() {
    if (number_ >= 0) close(number_);
  }

  explicit operator bool() const { return number_ >= 0; }
  int number() const { return number_; }

 private:
  int number_;
};

struct OpenFile {
  struct Entry {
    std::string name;
    uint64_t inode;
    uint8_t type;
  };

  int number = -1;                        // The system's. Negative if the guest's descriptor is free.
  FileDescriptor owned{};                 // A standard stream is only borrowed.
  std::optional<std::string> grant = {};  // The guest's name for a folder that it was given.
  std::vector<Entry> listing = {};        // While a folder is being read.
};

class System : public Stored {
 public:
  struct Function {
    const char* name;
    int (*run)(Call& call);  // Gives a value of `errno`, or 0.
  };

  static constexpr Sort kSort = Sort::System;
  static constexpr size_t kMaxArguments = 9;
  static std::span<const Function> functions();

  std::string open(Options given);  // Gives an error's text, or nothing.
  // Gives WASI's error number. Without a memory of its own, it uses that of the instance which is calling.
  Result<Value> call(Thread& thread, const Function& function, std::span<const uint64_t, kMaxArguments> arguments);
  void visit_roots(gc::RootVisitor& visitor) const {
    Stored::visit_roots(visitor);
    visitor.root(memory);
  }

  Options options;
  std::vector<OpenFile> files;  // By the guest's descriptors.
  Memory* memory = nullptr;
};

}  // namespace weft::wasm::wasi
