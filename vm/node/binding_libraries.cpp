// Hashes from libmd, random bytes from libuv, and compression from zlib.
#include <md5.h>
#include <rmd160.h>
#include <sha1.h>
#include <sha2.h>
#include <uv.h>
#include <zlib.h>

#include "vm/node/binding.h"

namespace weft::js::node {
namespace {

// The state of a hash is plain data, which the script keeps in a typed array of its own.
struct Algorithm {
  template <class State, auto kStart, auto kUpdate, auto kFinish>
  static constexpr Algorithm of(size_t digest_size) {
    return {sizeof(State), digest_size, [](void* state) { kStart(static_cast<State*>(state)); },
            [](void* state, Bytes bytes) { kUpdate(static_cast<State*>(state), bytes.data(), bytes.size()); },
            [](void* state, uint8_t* digest) { kFinish(digest, static_cast<State*>(state)); }};
  }

  size_t state_size, digest_size;
  void (*start)(void* state);
  void (*update)(void* state, Bytes bytes);
  void (*finish)(void* state, uint8_t* digest);
};

// In the order of lib/crypto.js.
constexpr Algorithm kAlgorithms[] = {
    Algorithm::of<MD5_CTX, MD5Init, MD5Update, MD5Final>(MD5_DIGEST_LENGTH),
    Algorithm::of<RMD160_CTX, RMD160Init, RMD160Update, RMD160Final>(RMD160_DIGEST_LENGTH),
    Algorithm::of<SHA1_CTX, SHA1Init, SHA1Update, SHA1Final>(SHA1_DIGEST_LENGTH),
    Algorithm::of<SHA2_CTX, SHA256Init, SHA256Update, SHA256Final>(SHA256_DIGEST_LENGTH),
    Algorithm::of<SHA2_CTX, SHA384Init, SHA384Update, SHA384Final>(SHA384_DIGEST_LENGTH),
    Algorithm::of<SHA2_CTX, SHA512Init, SHA512Update, SHA512Final>(SHA512_DIGEST_LENGTH)};

const Algorithm& algorithm_at(size_t index) {
  WEFT_CHECK(index < std::size(kAlgorithms));
  return kAlgorithms[index];
}

void* checked_state(size_t index, Bytes state) {
  WEFT_CHECK(state.size() == algorithm_at(index).state_size);
  return state.data();
}

Result<Value> start_hash(Thread& thread, size_t index) {
  std::string state(algorithm_at(index).state_size, '\0');
  algorithm_at(index).start(state.data());
  return create_array_buffer(thread, state);
}

void update_hash(size_t index, Bytes state, Bytes bytes) {
  algorithm_at(index).update(checked_state(index, state), bytes);
}

Result<Value> finish_hash(Thread& thread, size_t index, Bytes state) {
  std::string digest(algorithm_at(index).digest_size, '\0');
  algorithm_at(index).finish(checked_state(index, state), reinterpret_cast<uint8_t*>(digest.data()));
  return create_array_buffer(thread, digest);
}

Value fill_randomly(Bytes bytes) {
  return Value::integer(uv_random(nullptr, nullptr, bytes.data(), bytes.size(), 0, nullptr));
}

struct ZlibStream : Object {
  static const ObjectClass kClass;

  ~ZlibStream() { (inflates ? inflateEnd : deflateEnd)(&stream); }

  z_stream stream;
  bool inflates;
};

constinit const ObjectClass ZlibStream::kClass = define_class<ZlibStream>("Zlib");

Result<Value> open_zlib(Thread& thread, bool inflates, int level, int window_bits, int memory_level, int strategy) {
  constexpr size_t kTypicalBytes = 256 << 10;
  auto* self = create<ZlibStream>(thread, nullptr);
  self->inflates = inflates;
  heap_of(thread).charge_outside(kTypicalBytes);
  int status = inflates ? inflateInit2(&self->stream, window_bits)
                        : deflateInit2(&self->stream, level, Z_DEFLATED, window_bits, memory_level, strategy);
  return status == Z_OK ? Result<Value>(self) : throw_error(thread, Intrinsic::Error, zError(status));
}

// zlib's status, how many bytes it took and gave, and its message.
Result<Value> run_zlib(Thread& thread, Value handle, Bytes input, Bytes output, int flush) {
  ZlibStream* self = as<ZlibStream>(handle);
  if (!self) return throw_is_not(thread, handle, "a stream of zlib's");
  z_stream& stream = self->stream;
  auto offered = static_cast<uInt>(std::min<size_t>(input.size(), UINT32_MAX));
  stream.next_in = input.data();
  stream.avail_in = offered;
  stream.next_out = output.data();
  stream.avail_out = static_cast<uInt>(output.size());
  int status = (self->inflates ? inflate : deflate)(&stream, offered < input.size() ? Z_NO_FLUSH : flush);
  return array_of(thread, Value::integer(status), offered - stream.avail_in, output.size() - stream.avail_out,
                  std::string_view(stream.msg ? stream.msg : zError(status)));
}

constexpr Native kFunctions[] = {{"fillRandomly", bound<fill_randomly>}, {"finishHash", bound<finish_hash>},
                                 {"openZlib", bound<open_zlib>},         {"runZlib", bound<run_zlib>},
                                 {"startHash", bound<start_hash>},       {"updateHash", bound<update_hash>}};

}  // namespace

std::span<const Native> library_functions() { return kFunctions; }

}  // namespace weft::js::node
