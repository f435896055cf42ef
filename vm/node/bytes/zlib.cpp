// Compression and decompression, with zlib, and the natives that drive any coder.
#include <zlib.h>

#include <mutex>

#include "vm/node/bytes/coder.h"
#include "vm/node/offload.h"

namespace weft::js::node {
namespace {

// Node's numbers, which `zlib.constants` shows.
enum Format : uint8_t { kDeflate = 1, kInflate, kGzip, kGunzip, kDeflateRaw, kInflateRaw, kUnzip };

constexpr size_t kTypicalDeflaterSize = 256 << 10, kTypicalInflaterSize = 40 << 10;

bool deflates(uint8_t format) { return format == kDeflate || format == kGzip || format == kDeflateRaw; }

struct Settings {
  int level, strategy;
};

class ZlibCoder final : public Coder {
 public:
  ZlibCoder(Format format, Bytes dictionary) : format_(format), dictionary_(dictionary.begin(), dictionary.end()) {}
  ~ZlibCoder() override { (deflates(format_) ? deflateEnd : inflateEnd)(&stream_); }

  int start(int window_bits, int memory_level, Settings settings) {
    // zlib is told the framing through the size of the window.
    if (format_ == kDeflateRaw || format_ == kInflateRaw) window_bits = -window_bits;
    if (format_ == kGzip || format_ == kGunzip) window_bits += 16;
    if (format_ == kUnzip) window_bits += 32;
    int status = deflates(format_)
                     ? deflateInit2(&stream_, settings.level, Z_DEFLATED, window_bits, memory_level, settings.strategy)
                     : inflateInit2(&stream_, window_bits);
    return status == Z_OK ? prepare() : status;
  }

  void reset() override {
    std::scoped_lock lock(mutex_);
    restart();
  }

  // It takes effect in the next run, since it may need room for output.
  void change(int level, int strategy) override {
    std::scoped_lock lock(mutex_);
    if (deflates(format_)) next_settings_ = {level, strategy};
  }

  Progress run(Bytes input, Bytes output, int flush) override {
    std::scoped_lock lock(mutex_);
    auto offered = static_cast<uInt>(std::min<size_t>(input.size(), UINT32_MAX));
    auto room = static_cast<uInt>(std::min<size_t>(output.size(), UINT32_MAX));
    if (offered < input.size()) flush = Z_NO_FLUSH;
    stream_.next_out = output.data();
    stream_.avail_out = room;
    stream_.avail_in = 0;
    if (next_settings_ && deflateParams(&stream_, next_settings_->level, next_settings_->strategy) == Z_OK)
      next_settings_.reset();
    stream_.next_in = input.data();
    stream_.avail_in = offered;
    int status = deflates(format_) ? deflate(&stream_, flush) : inflate_members(flush);
    return {status, offered - stream_.avail_in, room - stream_.avail_out, describe(status)};
  }

 private:
  int use_dictionary() {
    return (deflates(format_) ? deflateSetDictionary : inflateSetDictionary)(&stream_, dictionary_.data(),
                                                                             dictionary_.size());
  }

  // A framed stream says itself when it needs the dictionary, and gzip has none.
  int prepare() {
    if (format_ == kGunzip || format_ == kUnzip) inflateGetHeader(&stream_, &gzip_header_);
    bool needs_it_now = format_ == kDeflate || format_ == kDeflateRaw || format_ == kInflateRaw;
    return needs_it_now && !dictionary_.empty() ? use_dictionary() : Z_OK;
  }

  void restart() {
    (deflates(format_) ? deflateReset : inflateReset)(&stream_);
    prepare();
  }

  // A gzip file may have several members, one after another, and then zeros.
  int inflate_members(int flush) {
    int status = inflate(&stream_, flush);
    if (status == Z_NEED_DICT && !dictionary_.empty() && use_dictionary() == Z_OK) status = inflate(&stream_, flush);
    while (status == Z_STREAM_END && gzip_header_.done == 1 && stream_.avail_in > 0 && *stream_.next_in != 0) {
      restart();
      status = inflate(&stream_, flush);
    }
    return status;
  }

  const char* describe(int status) const {
    if (status == Z_NEED_DICT) return dictionary_.empty() ? "Missing dictionary" : "Bad dictionary";
    return stream_.msg ? stream_.msg : zError(status);
  }

  std::mutex mutex_;
  z_stream stream_{};
  gz_header gzip_header_{};
  const Format format_;
  const std::vector<uint8_t> dictionary_;
  std::optional<Settings> next_settings_;
};

// A run on the thread pool shares the coder, so the script may close it at any time.
struct SharedCoder {
  std::shared_ptr<Coder> coder;
};

struct CoderHandle : Object {
  static const ObjectClass kClass;

  ~CoderHandle() { close(); }
  void close() {
    shared = {};
    heap->release_outside(std::exchange(reserved_bytes, 0));
  }

  SharedCoder shared;
  gc::Heap* heap;
  size_t reserved_bytes;  // Of the heap's limit.
};

constinit const ObjectClass CoderHandle::kClass = define_class<CoderHandle>("Zlib");

bool from_script(Thread&, Value value, SharedCoder& shared) {
  if (auto* handle = as<CoderHandle>(value)) shared = handle->shared;
  return shared.coder != nullptr;
}

// Undefined if there is no coder.
Result<Value> create_handle(Thread& thread, std::shared_ptr<Coder> coder, size_t size) {
  if (!coder) return Value::undefined();
  auto* handle = create<CoderHandle>(thread, nullptr);
  handle->heap = &heap_of(thread);
  if (!handle->heap->reserve_outside(size)) return kLanguage.exceed(thread, Limit::Memory);
  handle->reserved_bytes = size;
  handle->shared.coder = std::move(coder);
  return handle;
}

Result<Value> open_coder(Thread& thread, uint8_t format, int window_bits, int memory_level, int level, int strategy,
                         Bytes dictionary) {
  auto coder = std::make_shared<ZlibCoder>(static_cast<Format>(format), dictionary);
  if (coder->start(window_bits, memory_level, {level, strategy}) != Z_OK) coder.reset();
  return create_handle(thread, coder,
                       (deflates(format) ? kTypicalDeflaterSize : kTypicalInflaterSize) + dictionary.size());
}

Result<Value> open_brotli(Thread& thread, bool compresses, const std::vector<uint32_t>& parameters) {
  constexpr size_t kTypicalSize = 1 << 20;
  return create_handle(thread, create_brotli_coder(compresses, parameters), kTypicalSize);
}

void close_coder(Value handle) {
  if (auto* self = as<CoderHandle>(handle)) self->close();
}

void reset_coder(const SharedCoder& shared) { shared.coder->reset(); }
void change_coder(const SharedCoder& shared, int level, int strategy) { shared.coder->change(level, strategy); }

Progress run_coder(const SharedCoder& shared, Bytes input, size_t input_start, Bytes output, size_t output_start,
                   int flush) {
  return shared.coder->run(part_of(input, input_start), part_of(output, output_start), flush);
}

uint32_t checksum(Bytes bytes, uint32_t start) {
  return bytes.empty() ? start : crc32_z(start, bytes.data(), bytes.size());
}

Value library_version() { return Value::integer(ZLIB_VERNUM); }

constexpr Native kFunctions[] = {
    {"changeZlib", bound<change_coder>}, {"closeZlib", bound<close_coder>},       {"crc32", bound<checksum>},
    {"openZlib", bound<open_coder>},     {"resetZlib", bound<reset_coder>},       {"runZlib", offloadable<run_coder>},
    {"openBrotli", bound<open_brotli>},  {"zlibVersion", bound<library_version>},
};

}  // namespace

Value to_script(Thread& thread, const Progress& progress) {
  Value message = progress.status == Z_OK ? Value::undefined() : from_utf8(thread, progress.message);
  return array_of(thread, Value::integer(progress.status), progress.taken, progress.given, message);
}

std::span<const Native> zlib_functions() { return kFunctions; }

}  // namespace weft::js::node
