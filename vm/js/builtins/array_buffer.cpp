// #sec-arraybuffer-objects and #sec-sharedarraybuffer-objects.
#include <cstring>

#include "vm/js/builtins/library.h"
#include "vm/js/runtime/buffer_memory.h"
#include "vm/js/runtime/typed_array.h"

namespace weft::js {
namespace {

enum Sharing : bool { kPrivate, kShared };

const ObjectClass& class_for(Sharing sharing) {
  return sharing == kShared ? ArrayBuffer::kSharedClass : ArrayBuffer::kClass;
}
Intrinsic constructor_for(Sharing sharing) {
  return sharing == kShared ? Intrinsic::SharedArrayBuffer : Intrinsic::ArrayBuffer;
}

Result<ArrayBuffer*> to_buffer(Thread& thread, Value value, Sharing sharing) {
  ArrayBuffer* buffer = ArrayBuffer::from(value);
  if (!buffer || &buffer->object_class() != &class_for(sharing)) return throw_incompatible_receiver(thread, value);
  if (buffer->growable_buffers) notice_growth(thread);
  return buffer;
}

Thrown throw_beyond_maximum(Thread& thread) {
  return throw_range_error(thread, "The length exceeds the buffer's maxByteLength");
}

template <Sharing sharing>
Result<Value> construct_buffer(Thread& thread, Arguments arguments) {
  if (!arguments.new_target()) return throw_needs_new(thread);
  uint64_t length = TRY(to_index(thread, arguments[0]));
  std::optional<uint64_t> maximum;
  if (is_object(arguments[1])) {
    Value option = TRY(get(thread, arguments[1], PropertyKey::from_utf8(thread, "maxByteLength")));
    if (!option.is_undefined()) maximum = TRY(to_index(thread, option));
  }
  if (maximum && length > *maximum) return throw_beyond_maximum(thread);
  Object* prototype = TRY(prototype_for_new(thread, arguments, prototype_of(constructor_for(sharing))));
  return TRY(ArrayBuffer::create(thread, prototype, length, maximum, class_for(sharing)));
}

Result<Value> is_view(Thread&, Arguments arguments) {
  return Value::boolean(TypedArray::from(arguments[0]) || as<DataView>(arguments[0]));
}

template <Sharing sharing, uint64_t ArrayBuffer::* length>
Result<Value> get_length(Thread& thread, Arguments arguments) {
  return index_value(TRY(to_buffer(thread, arguments.receiver(), sharing))->*length);
}

template <Sharing sharing>
Result<Value> get_resizable(Thread& thread, Arguments arguments) {
  return Value::boolean(TRY(to_buffer(thread, arguments.receiver(), sharing))->is_resizable);
}

Result<Value> get_detached(Thread& thread, Arguments arguments) {
  return Value::boolean(TRY(to_buffer(thread, arguments.receiver(), kPrivate))->is_detached());
}

template <Sharing sharing>
Result<Value> resize(Thread& thread, Arguments arguments) {
  ArrayBuffer& buffer = *TRY(to_buffer(thread, arguments.receiver(), sharing));
  if (!buffer.is_resizable) return throw_type_error(thread, "The buffer has a fixed length");
  uint64_t length = TRY(to_index(thread, arguments[0]));
  TRY(buffer.require_attached(thread));
  if (length > buffer.max_byte_length) return throw_beyond_maximum(thread);
  if (sharing == kShared && !grow_shared_memory(buffer, length))
    return throw_range_error(thread, "A shared buffer cannot shrink");
  buffer.resize(length);
  return Value::undefined();
}

template <Sharing sharing>
Result<Value> slice(Thread& thread, Arguments arguments) {
  ArrayBuffer& buffer = *TRY(to_buffer(thread, arguments.receiver(), sharing));
  TRY(buffer.require_attached(thread));
  uint64_t length = buffer.byte_length;
  uint64_t begin = TRY(to_relative_index(thread, arguments[0], length, 0));
  uint64_t count = std::max(TRY(to_relative_index(thread, arguments[1], length, length)), begin) - begin;
  Value constructor = TRY(species_constructor(thread, &buffer, constructor_for(sharing)));
  ArrayBuffer& copy = *TRY(to_buffer(thread, TRY(construct(thread, constructor, {index_value(count)})), sharing));
  TRY(copy.require_attached(thread));
  if (copy.data == buffer.data || copy.byte_length < count) {
    return throw_type_error(thread, "The species constructor must make a new buffer that is long enough");
  }
  TRY(buffer.require_attached(thread));
  if (begin < buffer.byte_length)
    std::memcpy(copy.data, buffer.data + begin, std::min(count, buffer.byte_length - begin));
  return &copy;
}

// #sec-arraybuffercopyanddetach
template <bool stays_resizable>
Result<Value> transfer(Thread& thread, Arguments arguments) {
  ArrayBuffer& buffer = *TRY(to_buffer(thread, arguments.receiver(), kPrivate));
  uint64_t length = arguments[0].is_undefined() ? buffer.byte_length : TRY(to_index(thread, arguments[0]));
  TRY(buffer.require_attached(thread));
  if (buffer.lender) return throw_type_error(thread, "The ArrayBuffer of a WebAssembly.Memory cannot be detached");
  std::optional<uint64_t> maximum;
  if (stays_resizable && buffer.is_resizable) maximum = buffer.max_byte_length;
  if (maximum && length > *maximum) return throw_beyond_maximum(thread);
  ArrayBuffer* moved =
      TRY(ArrayBuffer::create(thread, intrinsic(thread, Intrinsic::ArrayBufferPrototype), length, maximum));
  if (length == buffer.byte_length && moved->max_byte_length == buffer.max_byte_length) {
    std::swap(moved->data, buffer.data);
  } else {
    std::memcpy(moved->data, buffer.data, std::min(length, buffer.byte_length));
  }
  buffer.detach();
  return moved;
}

constexpr Native kConstructor("ArrayBuffer", construct_buffer<kPrivate>, 1);
constexpr Native kIsView("ArrayBuffer.isView", is_view, 1);
constexpr Native kMethods[] = {
    {"get ArrayBuffer.prototype.byteLength", get_length<kPrivate, &ArrayBuffer::byte_length>},
    {"get ArrayBuffer.prototype.detached", get_detached},
    {"get ArrayBuffer.prototype.maxByteLength", get_length<kPrivate, &ArrayBuffer::max_byte_length>},
    {"get ArrayBuffer.prototype.resizable", get_resizable<kPrivate>},
    {"ArrayBuffer.prototype.resize", resize<kPrivate>, 1},
    {"ArrayBuffer.prototype.slice", slice<kPrivate>, 2},
    {"ArrayBuffer.prototype.transfer", transfer<true>},
    {"ArrayBuffer.prototype.transferToFixedLength", transfer<false>},
};
constexpr Native kSharedConstructor("SharedArrayBuffer", construct_buffer<kShared>, 1);
constexpr Native kSharedMethods[] = {
    {"get SharedArrayBuffer.prototype.byteLength", get_length<kShared, &ArrayBuffer::byte_length>},
    {"SharedArrayBuffer.prototype.grow", resize<kShared>, 1},
    {"get SharedArrayBuffer.prototype.growable", get_resizable<kShared>},
    {"get SharedArrayBuffer.prototype.maxByteLength", get_length<kShared, &ArrayBuffer::max_byte_length>},
    {"SharedArrayBuffer.prototype.slice", slice<kShared>, 2},
};

}  // namespace

void detach_array_buffer(Thread&, Value value) {
  if (ArrayBuffer* buffer = as<ArrayBuffer>(value); buffer && !buffer->lender) buffer->detach();
}

void install_array_buffers(Thread& thread) {
  Function& constructor = define_tagged_class(thread, Intrinsic::ArrayBuffer, kConstructor, kMethods);
  define_native(thread, constructor, kIsView);
  define_species(thread, constructor);
  define_species(thread, define_tagged_class(thread, Intrinsic::SharedArrayBuffer, kSharedConstructor, kSharedMethods));
}

}  // namespace weft::js
