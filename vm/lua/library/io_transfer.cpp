#include "vm/lua/library/io_transfer.h"

#include <poll.h>
#include <stdio_ext.h>
#include <sys/stat.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <mutex>

#include "vm/lua/library/byte_set.h"
#include "vm/lua/library/support.h"
#include "vm/lua/library/text_buffer.h"
#include "vm/lua/numbers.h"
#include "vm/lua/surroundings.h"

namespace weft::lua {
namespace {

// Takes the longest run that could begin a numeral, and leaves the byte after it in the stream.
class NumeralScanner {
 public:
  explicit NumeralScanner(std::FILE* file) : file_(file), ahead_(getc_unlocked(file)) {}

  Value scan() {
    take(kSigns);
    bool has_digits = take(kZero);
    bool is_hexadecimal = has_digits && take(kHexMarks);
    const ByteSet& digits = is_hexadecimal ? kHexDigits : kDigits;
    has_digits = take_all(digits) || (has_digits && !is_hexadecimal);
    if (take(kPoint)) has_digits |= take_all(digits);
    if (has_digits && take(is_hexadecimal ? kBinaryExponents : kExponents)) {
      take(kSigns);
      take_all(kDigits);
    }
    std::ungetc(ahead_, file_);
    return is_too_long_ ? Value::nil() : parse_number({text_.data(), length_}).value_or(Value::nil());
  }

 private:
  static constexpr ByteSet kSigns{"+-"}, kZero{"0"}, kHexMarks{"xX"}, kPoint{"."}, kExponents{"eE"},
      kBinaryExponents{"pP"};

  bool sees(const ByteSet& set) const { return ahead_ != EOF && set.contains(static_cast<char>(ahead_)); }

  bool take(const ByteSet& set) {
    if (!sees(set)) return false;
    is_too_long_ = length_ == text_.size();
    if (is_too_long_) return false;
    text_[length_++] = static_cast<char>(ahead_);
    ahead_ = getc_unlocked(file_);
    return true;
  }

  bool take_all(const ByteSet& set) {
    size_t before = length_;
    while (take(set)) continue;
    return length_ > before;
  }

  std::FILE* file_;
  int ahead_;
  std::array<char, 200> text_;
  size_t length_ = 0;
  bool is_too_long_ = false;
};

size_t buffered_in(const std::FILE* file) { return file->_IO_read_end - file->_IO_read_ptr; }

// A finalizer or a debugger may close the file.
Result<void> poll_while_reading(Thread& thread, const Stream& stream) {
  TRY(thread.runtime->poll(thread));
  return stream.close != nullptr ? Result<void>() : raise_error(thread, "attempt to use a closed file");
}

// A worker's input from its parent has no descriptor to wait on.
bool is_own_input(std::FILE* file) { return file != stdin && file == standard_input(); }

// A blocking read would sleep on through a signal that wants a poll, such as a debugger's. So this does the waiting.
Result<std::FILE*> wait_until_readable(Thread& thread, const Stream& stream) {
  if (thread.is_poll_due()) TRY(poll_while_reading(thread, stream));
  std::FILE* file = stream.file;
  if (buffered_in(file) > 0 || feof_unlocked(file) != 0 || __freadable(file) == 0) return file;
  if (__flbf(stdout) != 0) std::fflush(stdout);  // A prompt, as the read would have.
  if (is_own_input(file)) {
    while (!own_surroundings->wait_for_input()) TRY(poll_while_reading(thread, stream));
    return file;
  }
  for (pollfd input{fileno(file), POLLIN, 0}; poll(&input, 1, -1) < 0 && errno == EINTR; errno = 0)
    TRY(poll_while_reading(thread, stream));
  return file;
}

bool may_block(std::FILE* file) {
  struct stat status{};
  return is_own_input(file) || (fstat(fileno(file), &status) == 0 && !S_ISREG(status.st_mode));
}

// What the stream has buffered, after it has read more if that was nothing. Empty at its end.
std::string_view peek_buffered(std::FILE* file) {
  if (buffered_in(file) == 0 && std::ungetc(getc_unlocked(file), file) == EOF) return {};
  return {file->_IO_read_ptr, buffered_in(file)};
}

Result<std::FILE*> skip_spaces(Thread& thread, const Stream& stream) {
  for (;;) {
    std::FILE* file = TRY(wait_until_readable(thread, stream));
    std::string_view bytes = peek_buffered(file);
    auto other = std::ranges::find_if_not(bytes, [](char byte) { return kSpaces.contains(byte); });
    file->_IO_read_ptr += other - bytes.begin();
    if (bytes.empty() || other != bytes.end()) return file;
  }
}

// A buffer at a time, so that a line with no end meets the heap's limit, and Ctrl-C.
Result<Value> read_line(Thread& thread, const Stream& stream, bool keeps_newline) {
  TextBuffer line;
  while (!line.has_failed()) {
    std::FILE* file = TRY(wait_until_readable(thread, stream));
    std::string_view bytes = peek_buffered(file);
    if (bytes.empty() && line.size() == 0) return Value::nil();
    size_t end = bytes.find('\n');
    bool is_whole = end != std::string_view::npos;
    file->_IO_read_ptr += is_whole ? end + 1 : bytes.size();
    if (is_whole) bytes = bytes.substr(0, end + keeps_newline);
    if (is_whole && line.size() == 0) return make_string(thread, bytes);
    line.append(bytes);
    if (is_whole || bytes.empty()) break;
  }
  return line.finish(thread);
}

// In growing pieces, so that a huge limit costs nothing on a small file.
Result<Value> read_up_to(Thread& thread, const Stream& stream, size_t limit) {
  std::FILE* file = stream.file;
  bool must_wait = limit > buffered_in(file) && may_block(file);
  TextBuffer text;
  while (text.size() < limit) {
    size_t wanted = std::min(limit - text.size(), std::clamp<size_t>(text.size(), 512, 1 << 20));
    if (must_wait) {
      TRY(wait_until_readable(thread, stream));
      wanted = std::clamp<size_t>(buffered_in(file), 1, wanted);
    } else if (text.size() > 0) {
      TRY(poll_while_reading(thread, stream));
    }
    char* room = text.reserve(wanted);
    size_t got = room ? fread_unlocked(room, 1, wanted, file) : 0;
    text.advance(got);
    if (got < wanted) break;
  }
  return text.finish(thread);
}

Result<Value> read_count(Thread& thread, const Stream& stream, size_t count) {
  std::FILE* file = TRY(wait_until_readable(thread, stream));
  if (count == 0) return std::ungetc(getc_unlocked(file), file) == EOF ? Value::nil() : literal(thread, "");
  Value text = TRY(read_up_to(thread, stream, count));
  return text.as_string()->length == 0 ? Value::nil() : text;
}

Result<Value> read_value(Thread& thread, const Stream& stream, Arguments formats, size_t index) {
  if (formats[index].is_number()) return read_count(thread, stream, TRY(check_integer(thread, formats, index)));
  const char* format = TRY(check_text(thread, formats, index)).data();
  switch (format[format[0] == '*' ? 1 : 0]) {
    case 'n': return NumeralScanner(TRY(skip_spaces(thread, stream))).scan();
    case 'l': return read_line(thread, stream, false);
    case 'L': return read_line(thread, stream, true);
    case 'a': return read_up_to(thread, stream, SIZE_MAX);
    default: return raise_argument_error(thread, index, "invalid format");
  }
}

// io.write, unlike tostring, adds no ".0" to a whole float.
std::string_view format_for_writing(Value number, NumberBuffer& buffer) {
  std::string_view text = format_number(number, buffer);
  if (text.ends_with(".0")) text.remove_suffix(2);
  return text;
}

}  // namespace

Result<bool> read_values(Thread& thread, const Stream& stream, Arguments formats, size_t first_index) {
  // All threads share standard input. Its own lock will not do: holding that through a wait would block an exit.
  [[clang::no_destroy]] static std::recursive_mutex input_mutex;
  auto lock = stream.file == stdin ? std::unique_lock(input_mutex) : std::unique_lock<std::recursive_mutex>();
  clearerr_unlocked(stream.file);
  errno = 0;
  if (first_index >= formats.size()) thread.push(TRY(read_line(thread, stream, false)));
  TRY(reserve_stack(thread, formats.size(), "too many arguments"));
  for (size_t index = first_index; index < formats.size(); index++) {
    Value value = TRY(read_value(thread, stream, formats, index));
    thread.push(value);
    if (value.is_nil()) break;
  }
  return ferror_unlocked(stream.file) == 0;
}

Result<bool> write_values(Thread& thread, std::FILE* file, Arguments arguments, size_t first_index) {
  bool succeeded = true;
  for (size_t index = first_index; index < arguments.size(); index++) {
    NumberBuffer digits;
    std::string_view text = arguments[index].is_number() ? format_for_writing(arguments[index], digits)
                                                         : TRY(check_text(thread, arguments, index));
    succeeded = succeeded && write_text(file, text);
  }
  return succeeded;
}

}  // namespace weft::lua
