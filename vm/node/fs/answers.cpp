#include "vm/node/fs/answers.h"

#include "vm/js/runtime/bigint.h"
#include "vm/node/bytes/encodings.h"

namespace weft::js::node {
namespace {

Result<Value> name_value(Thread& thread, std::string_view name) {
  if (is_utf8(name)) return from_utf8(thread, name);
  return encode(thread, name, Encoding::Latin1, nullptr);
}

Array* counts_of(Thread& thread, std::initializer_list<uint64_t> counts, bool wants_bigints, size_t capacity) {
  Array* array = Array::create(thread, capacity);
  for (uint64_t count : counts)
    array->append(thread, wants_bigints ? bigint_from_uint64(thread, count) : number_value(static_cast<double>(count)));
  return array;
}

}  // namespace

Result<Value> to_script(Thread& thread, const FileName& name) { return name_value(thread, name.bytes); }

Result<Value> to_script(Thread& thread, const Listing& listing) {
  Array* array = Array::create(thread, 2 * listing.entries.size());
  for (const auto& [name, type] : listing.entries) {
    array->append(thread, TRY(name_value(thread, name)));
    array->append(thread, Value::integer(type));
  }
  return array;
}

// A time is in milliseconds. With bigints it is two: the seconds and the nanoseconds.
Value to_script(Thread& thread, const FileStatus& status) {
  constexpr size_t kMostNumbers = 18;
  const uv_stat_t& file = status.numbers;
  Array* array = counts_of(thread,
                           {file.st_dev, file.st_mode, file.st_nlink, file.st_uid, file.st_gid, file.st_rdev,
                            file.st_blksize, file.st_ino, file.st_size, file.st_blocks},
                           status.wants_bigints, kMostNumbers);
  for (uv_timespec_t time : {file.st_atim, file.st_mtim, file.st_ctim, file.st_birthtim}) {
    if (status.wants_bigints) {
      array->append(thread, bigint_from_int64(thread, time.tv_sec));
      array->append(thread, bigint_from_int64(thread, time.tv_nsec));
    } else {
      array->append(thread, number_value(static_cast<double>(time.tv_sec) * 1e3 + time.tv_nsec / 1e6));
    }
  }
  return array;
}

Value to_script(Thread& thread, const FileSystemStatus& status) {
  const uv_statfs_t& disk = status.numbers;
  auto counts = {disk.f_type, disk.f_bsize, disk.f_blocks, disk.f_bfree, disk.f_bavail, disk.f_files, disk.f_ffree};
  return counts_of(thread, counts, status.wants_bigints, counts.size());
}

}  // namespace weft::js::node
