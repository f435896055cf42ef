// The API's runtimes, their limits and their errors.
#include <fmt/core.h>

#include <cstdarg>
#include <cstdio>
#include <cstdlib>

#include "vm/embed/api/embedding.h"
#include "vm/lua/library/support.h"

using namespace weft;
using namespace weft::embed;

namespace {

static_assert(WEFT_GRANT_FILES == +kGrantFiles && WEFT_GRANT_PROCESSES == +kGrantProcesses &&
              WEFT_GRANT_NETWORK == +kGrantNetwork && WEFT_GRANT_ENVIRONMENT == +kGrantEnvironment &&
              WEFT_GRANT_NATIVE_CODE == +kGrantNativeCode && WEFT_GRANT_SYSTEM == +kGrantSystem &&
              WEFT_GRANT_DEBUG == +kGrantDebug && WEFT_GRANT_ALL == kAllGrants);

std::string complaint_about(const weft_options& options) {
  constexpr size_t kLeastHeap = size_t{1} << 20;
  if (options.max_heap != 0 && options.max_heap < kLeastHeap)
    return fmt::format("max_heap is {} bytes, but must be at least 1 MiB, or 0 for no limit", options.max_heap);
  if (!(options.max_seconds >= 0))
    return fmt::format("the time limit is {} seconds, but must be above 0, or 0 for no limit", options.max_seconds);
  if ((options.grants & ~kAllGrants) != 0) return fmt::format("there is no grant {:#x}", options.grants & ~kAllGrants);
  return {};
}

weft_runtime* fail_to_make(weft_error_kind kind, std::string message) {
  Failure::without_runtime().set(kind, std::move(message));
  return nullptr;
}

}  // namespace

weft_runtime* weft_new(const weft_options* given) {
  weft_options options = given != nullptr ? *given : weft_options{};
  if (std::string complaint = complaint_about(options); !complaint.empty())
    return fail_to_make(WEFT_ERROR_ARGUMENT, std::move(complaint));
  auto runtime = embed::Runtime::create(options.max_heap != 0 ? std::optional(options.max_heap) : std::nullopt);
  if (!runtime) return fail_to_make(WEFT_ERROR_MEMORY, "not enough memory for a runtime");
  return (new Embedding(std::move(runtime), options))->address();
}

bool weft_free(weft_runtime* runtime) {
  if (runtime == nullptr) return true;
  Embedding* self = Embedding::usable(runtime);
  if (self == nullptr) return false;
  if (self->is_in_call()) {
    (void)self->refuse("a runtime cannot be freed from inside one of its calls");
    return false;
  }
  delete self;
  return true;
}

bool weft_set_time_limit(weft_runtime* runtime, double seconds) {
  Embedding* self = Embedding::usable(runtime);
  if (self == nullptr) return false;
  if (std::string complaint = complaint_about({.max_seconds = seconds}); !complaint.empty()) {
    (void)self->refuse(std::move(complaint));
    return false;
  }
  self->max_seconds = seconds;
  return true;
}

bool weft_interrupt(weft_runtime* runtime) {
  return runtime != nullptr && Embedding::at(runtime)->stopper.request(WEFT_ERROR_INTERRUPTED);
}

bool weft_collect(weft_runtime* runtime) {
  return !weft_failed(Embedding::enter(runtime, [](Thread& thread, Embedding&) -> Result<Value> {
    thread.runtime->collect(thread, gc::Collection::Full);
    return Value::nil();
  }));
}

int64_t weft_heap_size(weft_runtime* runtime) {
  Embedding* self = Embedding::usable(runtime);
  return self != nullptr ? static_cast<int64_t>(self->core().heap.bytes_in_use()) : -1;
}

const weft_error* weft_last_error(weft_runtime* runtime) {
  Embedding* self = runtime != nullptr ? Embedding::usable(runtime) : nullptr;
  return self != nullptr ? &self->last_error() : &Failure::without_runtime().error();
}

weft_value weft_raise(weft_runtime* runtime, const char* format, ...) {
  Embedding* self = Embedding::usable(runtime);
  if (self == nullptr || self->take_text(format, "the format").threw()) return kFailed;
  va_list arguments;
  va_start(arguments, format);
  char* message = nullptr;
  bool is_formatted = vasprintf(&message, format, arguments) >= 0;
  va_end(arguments);
  (void)self->fail(WEFT_ERROR_SCRIPT, is_formatted ? message : format);
  if (is_formatted) std::free(message);
  return kFailed;
}

weft_value weft_raise_value(weft_runtime* runtime, weft_value error) {
  return Embedding::enter(runtime, [error](Thread& thread, Embedding& self) -> Result<Value> {
    return self.fail_with(thread, TRY(self.take(error)));
  });
}
