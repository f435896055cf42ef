// How a function of WASI gets its arguments. `bound<f>` takes each from the guest's numbers by the type of f's
// parameter, and checks it, so `f` sees no address that is out of bounds and no descriptor that is not open.
#pragma once

#include <cerrno>
#include <cstring>

#include "vm/wasm/wasi/system.h"

namespace weft::wasm::wasi {

// The functions give a value of `errno`, or 0. This is the one error of WASI's that Linux has no number for.
inline constexpr int kNotCapable = 1000;
uint16_t guest_error_for(int error);

inline int outcome_of(ssize_t result) { return result < 0 ? errno : 0; }

struct Call {
  uint64_t next() { return arguments[taken++]; }
  uint8_t* bytes_at(uint64_t address, uint64_t count) {
    if (memory.holds(static_cast<uint32_t>(address), count)) return memory.data + static_cast<uint32_t>(address);
    error = EFAULT;
    return nullptr;
  }
  OpenFile* file_at(uint32_t descriptor) {
    return descriptor < system.files.size() && system.files[descriptor].number >= 0 ? &system.files[descriptor]
                                                                                    : nullptr;
  }
  // Repeats a system call that a signal has interrupted, since that may be just a profiler's tick. If the signal was
  // meant to stop the program, the poll raises an error, and `was_stopped` is set.
  template <class Wait>
  ssize_t despite_signals(Wait wait) {
    for (;;) {
      if (ssize_t result = wait(); result >= 0 || errno != EINTR) return result;
      if ((was_stopped = thread.is_poll_due() && thread.runtime->poll(thread).threw())) return errno = EINTR, -1;
    }
  }

  Thread& thread;
  System& system;
  Memory& memory;
  std::span<const uint64_t> arguments;
  size_t taken = 0;
  int error = 0;
  bool was_stopped = false;
};

// A pointer into the guest's memory. It copies bytes, since the address need not be aligned.
template <class Record>
struct Place {
  Record get(size_t index = 0) const {
    Record record;
    std::memcpy(&record, bytes + index * sizeof record, sizeof record);
    return record;
  }
  int set(const Record& record, size_t index = 0) const {
    std::memcpy(bytes + index * sizeof record, &record, sizeof record);
    return 0;
  }

  uint8_t* bytes;
};

template <class Record>
struct Records : Place<Record> {
  uint32_t count;
};
using Bytes = Records<uint8_t>;

struct Path {
  int folder = -1;  // The path is relative to this descriptor, and must not lead out of it.
  std::string text;
};

// Some functions have flags between the folder and the text.
struct PathWithFlags : Path {
  bool follows_link = false;  // Whether to follow a link that is the path's last name.
};

template <std::integral Integer>
void take(Call& call, Integer& integer) {
  integer = static_cast<Integer>(call.next());
}

template <class Record>
void take(Call& call, Place<Record>& place) {
  place.bytes = call.bytes_at(call.next(), sizeof(Record));
}

template <class Record>
void take(Call& call, Records<Record>& records) {
  uint64_t address = call.next();
  take(call, records.count);
  records.bytes = call.bytes_at(address, uint64_t{records.count} * sizeof(Record));
}

void take(Call& call, OpenFile*& file);
void take(Call& call, std::string& text);
void take(Call& call, Path& path);
void take(Call& call, PathWithFlags& path);

template <class... Parameters>
int call_bound(Call& call, int (*function)(Call&, Parameters...)) {
  auto run = [&](auto... values) {
    (take(call, values), ...);
    return call.error != 0 ? call.error : function(call, values...);
  };
  return run(std::decay_t<Parameters>()...);
}

template <auto kFunction>
int bound(Call& call) {
  return call_bound(call, kFunction);
}

// The tables of clocks.cpp, files.cpp and paths.cpp. system.cpp has the other functions.
std::span<const System::Function> clock_functions();
std::span<const System::Function> file_functions();
std::span<const System::Function> path_functions();

struct FileStatus {
  uint64_t device, inode;
  uint64_t type;  // One byte, and padding.
  uint64_t links, size, accessed, modified, changed;
};

int give_status(int descriptor, Place<FileStatus> status);
int set_times(int descriptor, uint64_t accessed, uint64_t modified, uint16_t flags);
int open_flags_for(uint16_t descriptor_flags);

inline constexpr uint64_t kNanoseconds = 1'000'000'000;
inline uint64_t nanoseconds_in(timespec time) { return time.tv_sec * kNanoseconds + time.tv_nsec; }
inline timespec time_of(uint64_t nanoseconds) {
  return {static_cast<time_t>(nanoseconds / kNanoseconds), static_cast<int64_t>(nanoseconds % kNanoseconds)};
}

inline constexpr uint64_t kRightToRead = 1 << 1, kRightToWrite = 1 << 6;

}  // namespace weft::wasm::wasi
