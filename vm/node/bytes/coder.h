// A compressor or a decompressor, as lib/internal/zlib drives it. zlib.cpp has the natives that work on any.
#pragma once

#include <memory>

#include "vm/node/binding.h"

namespace weft::js::node {

// The outcome of one run. The status is one of zlib's, except that a failure in Brotli has Brotli's own number.
struct Progress {
  int status;
  size_t taken, given;
  const char* message;
};

Value to_script(Thread& thread, const Progress& progress);

// The script and the thread pool may both ask at once, so each request must take a lock.
class Coder {
 public:
  virtual ~Coder() = default;

  virtual Progress run(Bytes input, Bytes output, int flush) = 0;
  virtual void reset() = 0;
  virtual void change(int /*level*/, int /*strategy*/) {}
};

// `parameters` has Brotli's keys and values in turn. Null if Brotli refuses one.
std::shared_ptr<Coder> create_brotli_coder(bool compresses, std::vector<uint32_t> parameters);

}  // namespace weft::js::node
