#include "vm/lua/load.h"

#include <fmt/core.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "vm/bytecode/dump.h"
#include "vm/bytecode/source_text.h"
#include "vm/lua/binary_chunk.h"
#include "vm/lua/compiler/strip.h"
#include "vm/lua/names.h"
#include "vm/lua/state.h"
#include "vm/lua/surroundings.h"
#include "vm/support/bundled_files.h"
#include "vm/support/grants.h"

namespace weft::lua {
namespace {

constexpr size_t kMaxDisplayLength = 59;
constexpr size_t kMaxQuotedLength = kMaxDisplayLength - std::string_view("[string \"...\"]").size();

struct ChargedSource : Source {
  gc::Charge charge;
};

// "=name" is shown as it is, "@path" by its end, and anything else is source text, shown by its start.
std::string display_name_of(std::string_view name) {
  name = name.substr(0, name.find('\0'));
  if (name.starts_with('=')) return std::string(name.substr(1, kMaxDisplayLength));
  if (name.starts_with('@')) {
    if (name.size() - 1 <= kMaxDisplayLength) return std::string(name.substr(1));
    return fmt::format("...{}", name.substr(name.size() - (kMaxDisplayLength - 3)));
  }
  std::string_view start = name.substr(0, std::min(name.find('\n'), kMaxQuotedLength));
  bool is_whole = start.size() == name.size() && name.size() < kMaxQuotedLength;
  return fmt::format("[string \"{}{}\"]", start, is_whole ? "" : "...");
}

std::string_view binary_name_of(std::string_view name) {
  if (name.starts_with('@') || name.starts_with('=')) return name.substr(1);
  return name.starts_with(kBinaryChunkMark) ? "binary string" : name;
}

Function* instantiate(Thread& thread, const Code& code) {
  Runtime& runtime = *thread.runtime;
  size_t count = code.description.captures.size();
  Function* function = Function::create(runtime, &code, count);
  for (size_t i = 0; i < count; i++) {
    function->captures()[i] = Box::create(runtime, i == 0 ? Realm::of(thread).globals() : Value::nil());
  }
  return function;
}

// What it takes to compile this function again, alone.
CompilationUnit unit_of(const Code& code) {
  const CodeDescription& description = code.description;
  const Origin& origin = Origin::of(code);
  const Source& whole = *description.source;
  std::string text = whole.text.substr(origin.text_begin, origin.text_end - origin.text_begin);
  CompilationUnit unit{.source = std::make_shared<Source>(whole.name, whole.display_name, std::move(text)),
                       .form = origin.form,
                       .name = description.name,
                       .first_line = description.first_line,
                       .text_line = origin.text_line,
                       .upvalues = {},
                       .constants = origin.constants,
                       .hides_debug_info = description.hides_debug_info};
  for (const Capture& capture : std::span(description.captures).first(upvalue_count(code, description.captures.size())))
    unit.upvalues.push_back(capture.name);
  return unit;
}

// Leaves the reason for a failure in errno.
bool read_all(const gc::Heap& heap, std::FILE* file, std::string& bytes) {
  constexpr size_t kFirstRead = 16 << 10;
  size_t size = 0;
  do {
    size_t capacity = size + std::max(size, kFirstRead);
    if (!heap.could_fit(capacity)) {
      errno = ENOMEM;
      return false;
    }
    bytes.resize(capacity);
    size += std::fread(bytes.data() + size, 1, bytes.size() - size, file);
  } while (size == bytes.size() && size <= String::kMaxLength);
  bytes.resize(size);
  bytes.shrink_to_fit();
  return std::ferror(file) == 0;
}

// A comment's line break stays, so that lines keep their numbers, unless a binary chunk follows it.
void skip_preamble(std::string& bytes) {
  bytes.erase(0, bytes.size() - without_byte_order_mark(bytes).size());
  if (!bytes.starts_with('#')) return;
  bytes.erase(0, bytes.find('\n'));
  if (bytes.size() > 1 && bytes[1] == kBinaryChunkMark) bytes.erase(0, 1);
}

}  // namespace

Loaded load_chunk(Thread& thread, std::string bytes, std::string_view chunk_name, std::string_view mode) {
  bool is_binary = bytes.starts_with(kBinaryChunkMark);
  if (mode.find(is_binary ? 'b' : 't') == std::string_view::npos) {
    return {.error = fmt::format("attempt to load a {} chunk (mode is '{}')", is_binary ? "binary" : "text", mode)};
  }

  auto source = std::make_shared<ChargedSource>();
  CompilationUnit unit{.source = source};
  if (!is_binary) {
    source->name = chunk_name;
    source->text = std::move(bytes);
  } else if (std::string_view complaint = read_binary_chunk(bytes, unit, *source); !complaint.empty()) {
    return {.error = fmt::format("{}: bad binary format ({})", binary_name_of(chunk_name), complaint)};
  }
  source->display_name = display_name_of(source->name);

  Compiled compiled = compile(*thread.runtime, unit);
  if (!compiled.code) return {.error = std::move(compiled.error)};
  source->charge.add(thread.runtime->heap, sizeof *source + source->name.size() + source->text.size(),
                     gc::Account::Code);
  if (thread.runtime->options.dump_bytecode) std::fputs(dump_bytecode(*compiled.code).c_str(), stderr);
  return {.function = instantiate(thread, *compiled.code)};
}

Loaded load_file(Thread& thread, const char* path, std::string_view mode) {
  auto failure = [path](std::string_view action, std::string_view why) {
    return Loaded{.error = fmt::format("cannot {} {}: {}", action, path ? path : "stdin", why), .is_unreadable = true};
  };
  if (!is_granted(kGrantFiles)) return failure("open", missing_grant("that", kGrantFiles));
  std::FILE* file = path ? bundled::fopen(path, "rb") : standard_input();
  if (!file) return failure("open", std::strerror(errno));
  std::string bytes;
  bool is_read = read_all(thread.runtime->heap, file, bytes);
  int error = errno;
  if (path) std::fclose(file);
  if (!is_read) return failure("read", std::strerror(error));
  if (std::string_view complaint = encoding_complaint(bytes); !complaint.empty()) return failure("read", complaint);
  skip_preamble(bytes);
  return load_chunk(thread, std::move(bytes), path ? fmt::format("@{}", path) : "=stdin", mode);
}

bool can_dump(Function& function) { return lua_code_of(function) != nullptr; }

std::string dump_function(Thread& thread, Function& function, bool strips) {
  CompilationUnit unit = unit_of(*static_cast<const Code*>(function.executable));
  return write_binary_chunk(strips || unit.hides_debug_info ? strip(*thread.runtime, unit) : unit);
}

}  // namespace weft::lua
