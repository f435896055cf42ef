// Compression and decompression, with Brotli.
#include <brotli/decode.h>
#include <brotli/encode.h>
#include <zlib.h>

#include <mutex>

#include "vm/node/bytes/coder.h"

namespace weft::js::node {
namespace {

// The two halves of Brotli's API have the same form.
template <class State, class Parameter, auto kCreate, auto kDestroy, auto kSet>
class BrotliCoder : public Coder {
 public:
  explicit BrotliCoder(std::vector<uint32_t> parameters) : parameters_(std::move(parameters)) {}
  ~BrotliCoder() override { kDestroy(state_); }

  bool start() {
    kDestroy(std::exchange(state_, kCreate(nullptr, nullptr, nullptr)));
    for (size_t index = 0; state_ && index + 1 < parameters_.size(); index += 2)
      if (!kSet(state_, static_cast<Parameter>(parameters_[index]), parameters_[index + 1])) return false;
    return state_ != nullptr;
  }

  void reset() override {
    std::scoped_lock lock(mutex_);
    start();
  }

  Progress run(Bytes input, Bytes output, int flush) override {
    std::scoped_lock lock(mutex_);
    Cursor cursor{input.size(), input.data(), output.size(), output.data()};
    int status = state_ ? advance(*state_, cursor, flush) : Z_MEM_ERROR;
    return {status, input.size() - cursor.offered, output.size() - cursor.room, ""};
  }

 protected:
  struct Cursor {
    size_t offered;
    const uint8_t* input;
    size_t room;
    uint8_t* output;
  };

 private:
  virtual int advance(State& state, Cursor& cursor, int flush) = 0;

  std::mutex mutex_;
  State* state_ = nullptr;
  const std::vector<uint32_t> parameters_;
};

class Compressor final : public BrotliCoder<BrotliEncoderState, BrotliEncoderParameter, BrotliEncoderCreateInstance,
                                            BrotliEncoderDestroyInstance, BrotliEncoderSetParameter> {
  using BrotliCoder::BrotliCoder;

  int advance(BrotliEncoderState& state, Cursor& cursor, int flush) override {
    if (BrotliEncoderIsFinished(&state)) return Z_STREAM_END;
    if (!BrotliEncoderCompressStream(&state, static_cast<BrotliEncoderOperation>(flush), &cursor.offered, &cursor.input,
                                     &cursor.room, &cursor.output, nullptr))
      return Z_ERRNO;
    return BrotliEncoderIsFinished(&state) ? Z_STREAM_END : Z_OK;
  }
};

class Decompressor final : public BrotliCoder<BrotliDecoderState, BrotliDecoderParameter, BrotliDecoderCreateInstance,
                                              BrotliDecoderDestroyInstance, BrotliDecoderSetParameter> {
  using BrotliCoder::BrotliCoder;

  int advance(BrotliDecoderState& state, Cursor& cursor, int) override {
    BrotliDecoderResult result =
        BrotliDecoderDecompressStream(&state, &cursor.offered, &cursor.input, &cursor.room, &cursor.output, nullptr);
    if (result == BROTLI_DECODER_RESULT_ERROR) return BrotliDecoderGetErrorCode(&state);
    return result == BROTLI_DECODER_RESULT_SUCCESS ? Z_STREAM_END : Z_OK;
  }
};

template <class Kind>
std::shared_ptr<Coder> create_started(std::vector<uint32_t> parameters) {
  auto coder = std::make_shared<Kind>(std::move(parameters));
  return coder->start() ? coder : nullptr;
}

}  // namespace

std::shared_ptr<Coder> create_brotli_coder(bool compresses, std::vector<uint32_t> parameters) {
  return (compresses ? create_started<Compressor> : create_started<Decompressor>)(std::move(parameters));
}

}  // namespace weft::js::node
