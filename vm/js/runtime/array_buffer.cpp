#include <atomic>
#include <cstdlib>
#include <cstring>

#include "vm/js/runtime/buffer_memory.h"
#include "vm/js/runtime/errors.h"
#include "vm/js/runtime/typed_array.h"

namespace weft::js {
namespace {

constexpr uint64_t kMaxByteLength = uint64_t{1} << 36;

// It lies just before the bytes of a buffer.
struct alignas(std::max_align_t) MemoryHeader {
  static MemoryHeader* of(uint8_t* data) { return reinterpret_cast<MemoryHeader*>(data) - 1; }

  std::atomic<size_t> hold_count;       // Not counting the buffer's own hold.
  std::atomic<uint64_t> shared_length;  // If it is shared and can grow.
};

struct GrowableBuffers final : AgentPart {
  static constexpr Id kId = Id::Growth;

  // They outlive the agent.
  std::shared_ptr<std::vector<ArrayBuffer*>> all = std::make_shared<std::vector<ArrayBuffer*>>();
};

uint8_t* allocate_memory(size_t capacity) {
  auto* header = static_cast<MemoryHeader*>(std::calloc(sizeof(MemoryHeader) + capacity, 1));
  return header ? reinterpret_cast<uint8_t*>(header + 1) : nullptr;
}

// The heap has reserved the memory already.
ArrayBuffer* wrap_memory(Thread& thread, Object* prototype, uint8_t* data, uint64_t byte_length,
                         std::optional<uint64_t> max_byte_length, const ObjectClass& object_class) {
  uint64_t capacity = max_byte_length.value_or(byte_length);
  auto* buffer = js::create<ArrayBuffer>(thread, prototype, object_class);
  buffer->heap = &heap_of(thread);
  buffer->reserved_bytes = capacity;
  buffer->heap->note_held_outside(*buffer, capacity);
  buffer->total_bytes = Agent::of(thread).array_buffer_bytes;
  *buffer->total_bytes += capacity;
  buffer->data = data;
  buffer->byte_length = byte_length;
  buffer->max_byte_length = capacity;
  buffer->is_resizable = max_byte_length.has_value();
  if (buffer->is_resizable && buffer->is_shared()) {
    buffer->growable_buffers = Agent::of(thread).part<GrowableBuffers>().all;
    buffer->growable_buffers->push_back(buffer);
  }
  return buffer;
}

}  // namespace

LentBuffer LentBuffer::of(const ArrayBuffer& buffer) {
  return {hold_memory(buffer), buffer.byte_length,
          buffer.is_resizable ? std::optional(buffer.max_byte_length) : std::nullopt, buffer.is_shared()};
}

Result<ArrayBuffer*> LentBuffer::receive(Thread& thread) const {
  if (!heap_of(thread).reserve_outside(max_byte_length.value_or(byte_length)))
    return throw_range_error(thread, "Array buffer allocation failed");
  MemoryHeader::of(memory.get())->hold_count++;
  Intrinsic prototype = is_shared ? Intrinsic::SharedArrayBufferPrototype : Intrinsic::ArrayBufferPrototype;
  ArrayBuffer* buffer = wrap_memory(thread, intrinsic(thread, prototype), memory.get(), byte_length, max_byte_length,
                                    is_shared ? ArrayBuffer::kSharedClass : ArrayBuffer::kClass);
  notice_growth(thread);
  return buffer;
}

bool grow_shared_memory(ArrayBuffer& buffer, uint64_t byte_length) {
  std::atomic<uint64_t>& shared = MemoryHeader::of(buffer.data)->shared_length;
  for (uint64_t known = shared; known <= byte_length;)
    if (shared.compare_exchange_weak(known, byte_length)) return true;
  return false;
}

void notice_growth(Thread& thread) {
  for (ArrayBuffer* buffer : *Agent::of(thread).part<GrowableBuffers>().all) {
    uint64_t length = MemoryHeader::of(buffer->data)->shared_length;
    if (length > buffer->byte_length) buffer->resize(length);
  }
}

BufferMemoryHold hold_memory(const ArrayBuffer& buffer) {
  if (buffer.lender) return {buffer.data, ReleaseBufferMemory{buffer.lender}};
  if (buffer.data) MemoryHeader::of(buffer.data)->hold_count++;
  return BufferMemoryHold(buffer.data);
}

void ReleaseBufferMemory::operator()(uint8_t* data) {
  if (lender) return lender.reset();
  if (MemoryHeader::of(data)->hold_count-- == 0) std::free(MemoryHeader::of(data));
}

uint32_t ViewList::add(BufferView& view) {
  if (vacant_.empty()) {
    views_.push_back(&view);
    return views_.size() - 1;
  }
  uint32_t ticket = vacant_.back();
  vacant_.pop_back();
  views_[ticket] = &view;
  return ticket;
}

void ViewList::remove(uint32_t ticket) {
  views_[ticket] = nullptr;
  vacant_.push_back(ticket);
}

void ViewList::refresh_all() const {
  for (BufferView* view : views_) {
    if (view) view->refresh();
  }
}

constinit const ObjectClass ArrayBuffer::kClass = define_class<ArrayBuffer>("ArrayBuffer");
constinit const ObjectClass ArrayBuffer::kSharedClass = define_class<ArrayBuffer>("SharedArrayBuffer");
constinit const ObjectClass DataView::kClass = define_class<DataView>("DataView");

Result<ArrayBuffer*> ArrayBuffer::create(Thread& thread, Object* prototype, uint64_t byte_length,
                                         std::optional<uint64_t> max_byte_length, const ObjectClass& object_class) {
  uint64_t capacity = max_byte_length.value_or(byte_length);
  gc::Heap& heap = heap_of(thread);
  bool is_reserved = capacity <= kMaxByteLength && heap.reserve_outside(capacity);
  uint8_t* data = is_reserved ? allocate_memory(capacity) : nullptr;
  if (is_reserved && !data) heap.release_outside(capacity);
  if (!data) return throw_range_error(thread, "Array buffer allocation failed");
  MemoryHeader::of(data)->shared_length.store(byte_length, std::memory_order_relaxed);
  return wrap_memory(thread, prototype, data, byte_length, max_byte_length, object_class);
}

ArrayBuffer* ArrayBuffer::borrow(Thread& thread, Object* prototype, std::span<uint8_t> bytes,
                                 std::shared_ptr<void> lender) {
  auto* buffer = js::create<ArrayBuffer>(thread, prototype);
  buffer->heap = &heap_of(thread);
  buffer->total_bytes = Agent::of(thread).array_buffer_bytes;
  buffer->lender = std::move(lender);
  buffer->data = bytes.data();
  buffer->byte_length = buffer->max_byte_length = bytes.size();
  return buffer;
}

ArrayBuffer* ArrayBuffer::from(Value value) {
  bool is_shared = value.is_instance() && &as_instance(value)->object_class() == &kSharedClass;
  return is_shared ? static_cast<ArrayBuffer*>(as_instance(value)) : as<ArrayBuffer>(value);
}

ArrayBuffer::~ArrayBuffer() {
  if (growable_buffers) std::erase(*growable_buffers, this);
  free_data();
}

void ArrayBuffer::free_data() {
  if (data) ReleaseBufferMemory{std::move(lender)}(std::exchange(data, nullptr));
  *total_bytes -= reserved_bytes;
  heap->release_outside(std::exchange(reserved_bytes, 0));
}

Result<void> ArrayBuffer::require_attached(Thread& thread) const {
  return is_detached() ? throw_type_error(thread, "The ArrayBuffer is detached") : Result<void>();
}

void ArrayBuffer::resize(uint64_t new_byte_length) {
  if (new_byte_length < byte_length) std::memset(data + new_byte_length, 0, byte_length - new_byte_length);
  byte_length = new_byte_length;
  if (views) views->refresh_all();
}

void ArrayBuffer::detach() {
  free_data();
  byte_length = max_byte_length = 0;
  if (views) views->refresh_all();
}

BufferView::~BufferView() { siblings->remove(ticket); }

void BufferView::attach(ArrayBuffer& viewed, ElementKind kind, uint64_t offset, std::optional<uint64_t> count) {
  if (!viewed.views) viewed.views = std::make_shared<ViewList>();
  siblings = viewed.views;
  ticket = siblings->add(*this);
  buffer = &viewed;
  element_kind = kind;
  byte_offset = offset;
  fixed_length = count;
  refresh();
}

void BufferView::refresh() {
  size_t size = element_size(element_kind);
  is_out_of_bounds = buffer->is_detached() || byte_offset + fixed_length.value_or(0) * size > buffer->byte_length;
  data = is_out_of_bounds ? nullptr : buffer->data + byte_offset;
  length = is_out_of_bounds ? 0 : fixed_length ? *fixed_length : (buffer->byte_length - byte_offset) / size;
}

Result<void> BufferView::require_in_bounds(Thread& thread) const {
  if (!is_out_of_bounds) return {};
  return throw_type_error(
      thread, std::string(object_class().name) + (buffer->is_detached() ? " has a detached ArrayBuffer"
                                                                        : " is outside the bounds of its ArrayBuffer"));
}

}  // namespace weft::js
