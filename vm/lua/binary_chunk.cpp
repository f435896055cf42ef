#include "vm/lua/binary_chunk.h"

#include <algorithm>
#include <cstring>

namespace weft::lua {
namespace {

using namespace std::string_view_literals;

struct HeaderField {
  std::string_view bytes;
  std::string_view complaint;
};

// PUC Lua's header, which programs inspect, and then ours.
constexpr HeaderField kHeader[] = {
    {"\x1bLua", "not a binary chunk"},
    {"\x54", "version mismatch"},
    {"\0"sv, "format mismatch"},
    {"\x19\x93\r\n\x1a\n", "corrupted chunk"},
    {"\x04", "Instruction size mismatch"},
    {"\x08", "lua_Integer size mismatch"},
    {"\x08", "lua_Number size mismatch"},
    {"\x78\x56\0\0\0\0\0\0"sv, "integer format mismatch"},
    {"\0\0\0\0\0\x28\x77\x40"sv, "float format mismatch"},
    {"weft", "it is PUC Lua bytecode, as luac writes; weft needs the source text"},
    {"\x01", "it was written by a later version of weft"},
};
constexpr std::string_view kTruncated = "truncated chunk";
constexpr std::string_view kDamaged = "damaged chunk";

// The format numbers these itself, so that Tag stays free to change.
constexpr Tag kConstantTags[] = {Tag::Nil, Tag::False, Tag::True, Tag::Integer, Tag::Float, Tag::String};
constexpr FunctionForm kForms[] = {FunctionForm::Chunk, FunctionForm::Function, FunctionForm::Method};

// FNV-1a.
uint64_t checksum(std::string_view bytes) {
  uint64_t hash = 0xcbf29ce484222325;
  for (unsigned char byte : bytes) hash = (hash ^ byte) * 0x100000001b3;
  return hash;
}

class Writer {
 public:
  template <class Number>
  void number(std::type_identity_t<Number> value) {
    bytes.append(reinterpret_cast<const char*>(&value), sizeof value);
  }
  void text(std::string_view text) {
    number<uint32_t>(text.size());
    bytes += text;
  }
  template <class Choices, class Choice>
  void choice(const Choices& choices, Choice chosen) {
    number<uint8_t>(std::ranges::find(choices, chosen) - std::begin(choices));
  }

  std::string bytes;
};

// Past the end, it reads zeroes and remembers that it failed.
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest(bytes) {}

  std::string_view take(size_t size) {
    failed |= size > rest.size();
    std::string_view taken = rest.substr(0, size);
    rest.remove_prefix(taken.size());
    return taken;
  }
  template <class Number>
  Number number() {
    Number value = 0;
    std::string_view bytes = take(sizeof value);
    if (!failed) std::memcpy(&value, bytes.data(), sizeof value);
    return value;
  }
  uint32_t number_up_to(size_t limit) {
    auto value = number<uint32_t>();
    failed |= value > limit;
    return failed ? 0 : value;
  }
  std::string text() { return std::string(take(number<uint32_t>())); }
  template <class Choices>
  auto choice(const Choices& choices) {
    auto index = number<uint8_t>();
    failed |= index >= std::size(choices);
    return choices[failed ? 0 : index];
  }

  std::string_view rest;
  bool failed = false;
};

std::string write_body(const CompilationUnit& unit) {
  Writer body;
  body.number<uint8_t>(unit.hides_debug_info);
  body.choice(kForms, unit.form);
  body.number<uint32_t>(unit.first_line);
  body.number<uint32_t>(unit.text_line);
  body.text(unit.source->name);
  body.text(unit.name);
  body.text(unit.source->text);
  body.number<uint32_t>(unit.upvalues.size());
  for (const std::string& name : unit.upvalues) body.text(name);
  body.number<uint32_t>(unit.constants.size());
  for (const OuterConstant& constant : unit.constants) {
    body.text(constant.name);
    body.choice(kConstantTags, constant.value.tag());
    if (constant.value.is_number()) body.number<uint64_t>(constant.value.payload());
    if (constant.value.is_string()) body.text(constant.text);
  }
  return std::move(body.bytes);
}

bool read_body(Reader body, CompilationUnit& unit, Source& source) {
  unit.hides_debug_info = body.number<uint8_t>() != 0;
  unit.form = body.choice(kForms);
  unit.first_line = static_cast<int>(body.number_up_to(INT32_MAX - 1));
  unit.text_line = static_cast<int>(body.number_up_to(INT32_MAX - 1));
  source.name = body.text();
  unit.name = body.text();
  source.text = body.text();
  unit.upvalues.resize(body.number_up_to(Function::kMaxCaptures));
  for (std::string& name : unit.upvalues) name = body.text();
  for (auto count = body.number<uint32_t>(); count > 0 && !body.failed; count--) {
    OuterConstant& constant = unit.constants.emplace_back();
    constant.name = body.text();
    constant.value = {body.choice(kConstantTags), 0};
    if (constant.value.is_number()) constant.value = {constant.value.tag(), body.number<uint64_t>()};
    if (constant.value.is_string()) constant.text = body.text();
  }
  return !body.failed && body.rest.empty();
}

}  // namespace

std::string write_binary_chunk(const CompilationUnit& unit) {
  std::string body = write_body(unit);
  Writer chunk;
  for (const HeaderField& field : kHeader) chunk.bytes += field.bytes;
  chunk.number<uint64_t>(body.size());
  chunk.number<uint64_t>(checksum(body));
  return chunk.bytes + body;
}

std::string_view read_binary_chunk(std::string_view bytes, CompilationUnit& unit, Source& source) {
  Reader chunk(bytes);
  for (const HeaderField& field : kHeader) {
    if (chunk.take(field.bytes.size()) != field.bytes) return chunk.failed ? kTruncated : field.complaint;
  }
  auto size = chunk.number<uint64_t>();
  auto expected = chunk.number<uint64_t>();
  std::string_view body = chunk.take(size);
  if (chunk.failed) return kTruncated;
  return checksum(body) == expected && read_body(Reader(body), unit, source) ? "" : kDamaged;
}

}  // namespace weft::lua
