// Puts machine code where it can run, through ORC's ObjectLinkingLayer. Only for the script's thread.
#pragma once

#include <map>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "gc/base.h"

namespace weft::jit {

// One function, complete but for its 32-bit references into the executable.
struct MachineCode {
  struct Reference {
    size_t offset;
    const void* target;
    int32_t addend;
    bool is_relative;
  };

  std::vector<char> bytes;
  std::vector<Reference> references;
};

// An ELF object that defines one function.
struct ObjectCode {
  std::vector<char> bytes;
  std::map<std::string, const void*, std::less<>> imports;
};

// Frees the code when it dies, which must be before its Linker does. Empty if there was no room.
class LinkedCode {
 public:
  struct Tracker;

  LinkedCode() = default;
  LinkedCode(char* start, size_t size, std::shared_ptr<Tracker> tracker)
      : start_(start), size_(size), tracker_(std::move(tracker)) {}

  explicit operator bool() const { return start_ != nullptr; }
  char* start() const { return start_; }
  size_t size() const { return size_; }
  size_t footprint() const { return size_ + kRecordBytes; }
  std::weak_ptr<const void> lifetime() const { return tracker_; }

 private:
  static constexpr size_t kRecordBytes = 1024;  // About what ORC keeps for each function.

  char* start_ = nullptr;
  size_t size_ = 0;
  std::shared_ptr<Tracker> tracker_;
};

class Linker {
 public:
  explicit Linker(bool is_for_perf);  // Starts LLVM.
  ~Linker();

  LinkedCode link(const MachineCode& code);
  LinkedCode link(const ObjectCode& object);

 private:
  class Session;
  std::unique_ptr<Session> session_;
};

// Runs the static constructors of LLVM's libraries, once. deferred_constructors.ld keeps them from running at start-up.
void start_llvm();

}  // namespace weft::jit
