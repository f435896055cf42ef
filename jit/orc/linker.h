// Puts machine code where it can run, through ORC's ObjectLinkingLayer. Any thread may use it.
#pragma once

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <span>
#include <string>
#include <vector>

#include "gc/base.h"
#include "vm/stack/fork_observer.h"

namespace weft::jit {

// One function's machine code. Only its references to the VM remain to be filled in, each as a relative offset.
struct MachineCode {
  struct Reference {
    size_t offset;
    const void* target;
    int32_t addend;
  };

  std::vector<char> bytes;
  size_t data_bytes = 0;  // How many of the last bytes are data, and not instructions.
  std::vector<Reference> references = {};
};

// An ELF object that defines one function.
struct ObjectCode {
  using Imports = std::map<std::string, const void*, std::less<>>;

  std::vector<char> bytes;
  Imports imports;
};

// Code that is ready to run. The last copy frees it, and must be destroyed before the Linker is. It is empty if the
// arena had no room.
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

class Linker final : ForkObserver {
 public:
  Linker();
  ~Linker();

  bool has_started() const { return has_started_.load(std::memory_order_relaxed); }  // The first link starts LLVM.
  LinkedCode link(const MachineCode& code);
  LinkedCode link(const ObjectCode& object);

 private:
  friend LinkedCode::Tracker;
  class Session;

  void before_fork() override;
  void after_fork(bool is_child) override;
  Session& session();

  std::mutex mutex_;  // For all that the session does.
  std::unique_ptr<Session> session_;
  std::atomic<bool> has_started_ = false;
};

// Runs the static constructors of LLVM's libraries, once. deferred_constructors.ld keeps them from running at start-up.
void start_llvm();

}  // namespace weft::jit
