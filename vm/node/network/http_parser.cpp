// HTTP/1 messages from bytes, by Debian's parser. No script runs inside it: each call of `parseHttp` goes as far as the
// end of a head, of a message or of the bytes, and gives all that it has found at once.
#include <http_parser.h>

#include <algorithm>
#include <climits>
#include <vector>

#include "vm/js/runtime/memory.h"
#include "vm/node/bytes/encodings.h"
#include "vm/node/network/http_framing.h"
#include "vm/node/network/network.h"

namespace weft::js::node {
namespace {

// lib/internal/http/parser.js repeats these three enums.
enum Stop : uint8_t { kOutOfBytes, kEndOfHead, kEndOfMessage, kFault };
enum Fact : uint8_t {
  kKeepsAlive = 1,
  kUpgrades = 2,
  kHasHost = 4,
  kHasExpect = 8,
  kHasTrailers = 16,
  kIsUnderWay = 32
};
struct Report {
  double stop, offset, facts, major, minor, method_or_status;
};

constexpr HttpFault kLongHead{"HPE_HEADER_OVERFLOW", "Header overflow"};
constexpr HttpFault kBadMethod{"HPE_INVALID_METHOD", "Invalid method encountered"};
constexpr HttpFault kBadVersion{"HPE_INVALID_VERSION", "Invalid HTTP version"};
constexpr HttpFault kBadUrl{"HPE_INVALID_URL", "Invalid characters in url"};
constexpr HttpFault kBadCoding{"HPE_INVALID_TRANSFER_ENCODING", "Invalid `Transfer-Encoding` header value"};
constexpr HttpFault kTwoFramings{"HPE_UNEXPECTED_CONTENT_LENGTH",
                                 "Content-Length can't be present with Transfer-Encoding"};
constexpr HttpFault kFramingInTrailer{"HPE_INVALID_HEADER_TOKEN", "A trailer cannot say how long the body is"};
constexpr HttpFault kAfterClose{"HPE_CLOSED_CONNECTION", "Data after `Connection: close`"};

#define WEFT_METHOD_NAME(number, name, text) #text,
constexpr std::string_view kMethods[] = {HTTP_METHOD_MAP(WEFT_METHOD_NAME) "QUERY"};
#undef WEFT_METHOD_NAME

// The library is older than the method QUERY. In its place it is shown one that it knows, of the same length.
constexpr size_t kQueryNumber = std::size(kMethods) - 1;
constexpr std::string_view kQuery = kMethods[kQueryNumber], kStandInForQuery = "MERGE";

std::string_view trimmed(std::string_view text) {
  text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
  return text.substr(0, text.find_last_not_of(" \t") + 1);
}

// Programs look for some of Node's words.
std::string_view reason_for(http_errno error) {
  switch (error) {
    case HPE_INVALID_METHOD: return kBadMethod.reason;
    case HPE_INVALID_CONSTANT: return "Expected HTTP/";
    case HPE_INVALID_EOF_STATE: return "Invalid EOF state";
    case HPE_UNEXPECTED_CONTENT_LENGTH: return "Duplicate Content-Length";
    case HPE_INVALID_CHUNK_SIZE: return "Invalid character in chunk size";
    default: return http_errno_description(error);
  }
}

class MessageParser {
 public:
  void initialize(bool reads_requests, size_t head_limit, bool is_lenient) {
    // The library has one limit for the whole process, so each parser keeps its own.
    [[maybe_unused]] static const bool is_unlimited = (http_parser_set_max_header_size(INT_MAX), true);
    http_parser_init(&parser_, reads_requests ? HTTP_REQUEST : HTTP_RESPONSE);
    parser_.data = this;
    parser_.lenient_http_headers = is_lenient_ = is_lenient;
    head_limit_ = head_limit;
  }

  // No bytes mean that the input has ended. The result is the number that were used.
  size_t parse(std::string_view bytes);
  // Called between the head and the body, since only the script knows what the request was, and whether to upgrade.
  void decide(bool has_no_body, bool upgrades) {
    if (has_no_body || upgrades) parser_.flags |= F_SKIPBODY;
    parser_.upgrade = upgrades;
  }
  void report(Report& report) const;
  Array* take_fields(Thread& thread);

  Stop stop = kOutOfBytes;
  HttpFault fault;
  std::vector<std::string_view> body;  // The parts that the last call found.

 private:
  enum class Text : uint8_t { None, Target, Name, Value };

  static MessageParser& of(http_parser* parser) { return *static_cast<MessageParser*>(parser->data); }
  static const http_parser_settings kSettings;

  // As the library's callbacks do, these give 0 unless the parser is to stop.
  int fail(const HttpFault& found) {
    fault = found;
    stop = kFault;
    return -1;
  }
  int guard_up_to(const char* end);
  int on_begin();
  int on_text(Text kind, std::string_view part);
  int on_head();
  int on_body(std::string_view part);
  int on_end();
  int pause(Stop reason) {
    stop = reason;
    http_parser_pause(&parser_, 1);
    return 0;
  }
  size_t read_query_method(std::string_view bytes);
  int check_codings();
  void settle(const char* end);

  size_t field_count() const { return starts_.size(); }
  std::string_view field(size_t index) const {
    size_t end = index + 1 < starts_.size() ? starts_[index + 1] : text_.size();
    return std::string_view(text_).substr(starts_[index], end - starts_[index]);
  }
  std::string_view target() const {
    return std::string_view(text_).substr(0, starts_.empty() ? text_.size() : starts_[0]);
  }

  http_parser parser_{};
  FramingGuard guard_;
  const char* guarded_ = nullptr;  // The guard has seen all before this.
  std::string text_;               // The URL or the reason, and then names and values in turn.
  std::vector<uint32_t> starts_;   // Of those names and values.
  Text last_text_ = Text::None;
  size_t head_limit_ = 0;
  uint8_t facts_ = 0;
  uint8_t query_letters_ = 0;  // How many letters of QUERY this request has begun with.
  bool is_lenient_ = false;
  bool rereads_byte_ = false;  // The library stops short of the last byte of a head.
  bool is_closed_ = false;     // The last message said that none would follow.
};

const http_parser_settings MessageParser::kSettings = {
    .on_message_begin = [](http_parser* parser) { return of(parser).on_begin(); },
    .on_url = [](http_parser* parser, const char* at,
                 size_t size) { return of(parser).on_text(Text::Target, {at, size}); },
    .on_status = [](http_parser* parser, const char* at,
                    size_t size) { return of(parser).on_text(Text::Target, {at, size}); },
    .on_header_field = [](http_parser* parser, const char* at,
                          size_t size) { return of(parser).on_text(Text::Name, {at, size}); },
    .on_header_value = [](http_parser* parser, const char* at,
                          size_t size) { return of(parser).on_text(Text::Value, {at, size}); },
    .on_headers_complete = [](http_parser* parser) { return of(parser).on_head(); },
    .on_body = [](http_parser* parser, const char* at, size_t size) { return of(parser).on_body({at, size}); },
    .on_message_complete = [](http_parser* parser) { return of(parser).on_end(); },
    .on_chunk_header = nullptr,
    .on_chunk_complete = nullptr,
};

int MessageParser::guard_up_to(const char* end) {
  if (is_lenient_ || end <= guarded_) return 0;
  const HttpFault* found = guard_.check({guarded_, end});
  guarded_ = end;
  return found ? fail(*found) : 0;
}

int MessageParser::on_begin() {
  if (is_closed_ && !is_lenient_) return fail(kAfterClose);
  facts_ = kIsUnderWay;
  return 0;
}

// A text may come in several parts.
int MessageParser::on_text(Text kind, std::string_view part) {
  if (text_.size() + part.size() >= head_limit_) return fail(kLongHead);
  if (std::exchange(last_text_, kind) != kind && kind != Text::Target) starts_.push_back(text_.size());
  text_.append(part);
  return 0;
}

// The library must agree with a plain reading of the list: "chunked" frames the body if it comes last, and only once.
int MessageParser::check_codings() {
  bool is_chunked = false;
  for (size_t index = 0; index + 1 < field_count(); index += 2) {
    if (!equals_ignoring_case(field(index), "transfer-encoding")) continue;
    std::string_view list = field(index + 1);
    for (size_t start = 0, end = 0; end != std::string_view::npos; start = end + 1) {
      if (is_chunked && parser_.type == HTTP_REQUEST) return fail(kBadCoding);
      end = list.find(',', start);
      is_chunked = equals_ignoring_case(trimmed(list.substr(start, end - start)), "chunked");
    }
  }
  return is_chunked == ((parser_.flags & F_CHUNKED) != 0) ? 0 : fail(kBadCoding);
}

int MessageParser::on_head() {
  if (!is_lenient_) {
    int version = parser_.http_major * 10 + parser_.http_minor;
    if (version != 9 && version != 10 && version != 11 && version != 20) return fail(kBadVersion);
    if (parser_.type == HTTP_REQUEST && target().find('\t') != std::string_view::npos) return fail(kBadUrl);
    if (parser_.uses_transfer_encoding && check_codings() != 0) return -1;
  }
  for (size_t index = 0; index < field_count(); index += 2) {
    if (equals_ignoring_case(field(index), "host")) facts_ |= kHasHost;
    if (equals_ignoring_case(field(index), "expect")) facts_ |= kHasExpect;
  }
  unsigned status = parser_.status_code;
  if (parser_.type == HTTP_RESPONSE && (status < 200 || status == 204 || status == 304)) parser_.flags |= F_SKIPBODY;
  return pause(kEndOfHead);
}

int MessageParser::on_body(std::string_view part) {
  if (guard_up_to(part.data()) != 0) return -1;
  guarded_ = part.data() + part.size();
  guard_.expect(FramingGuard::Part::ChunkEnd);
  body.push_back(part);
  return 0;
}

int MessageParser::on_end() {
  for (size_t index = 0; index < field_count() && !is_lenient_; index += 2) {
    if (equals_ignoring_case(field(index), "content-length") || equals_ignoring_case(field(index), "transfer-encoding"))
      return fail(kFramingInTrailer);
  }
  query_letters_ = 0;
  facts_ = field_count() > 0 ? kHasTrailers : 0;
  is_closed_ = http_should_keep_alive(&parser_) == 0 && (parser_.type == HTTP_REQUEST || parser_.status_code >= 200);
  return pause(kEndOfMessage);
}

// Takes the empty lines before a request, and as much of QUERY as follows them. Gives the number of bytes taken.
size_t MessageParser::read_query_method(std::string_view bytes) {
  size_t used = 0;
  for (; used < bytes.size() && query_letters_ < kQuery.size() && HTTP_PARSER_ERRNO(&parser_) == HPE_OK; used++) {
    if (query_letters_ == 0 && (facts_ & kIsUnderWay) != 0) break;  // It has another method.
    char byte = bytes[used];
    if (byte == kQuery[query_letters_]) {
      byte = kStandInForQuery[query_letters_++];
    } else if (query_letters_ > 0) {
      fail(kBadMethod);
      break;
    } else if (byte != '\r' && byte != '\n') {
      break;
    }
    http_parser_execute(&parser_, &kSettings, &byte, 1);
  }
  return used;
}

size_t MessageParser::parse(std::string_view bytes) {
  body.clear();
  if (stop == kFault) return 0;
  stop = kOutOfBytes;
  guarded_ = bytes.data() + (!bytes.empty() && std::exchange(rereads_byte_, false));
  size_t used = parser_.type == HTTP_REQUEST ? read_query_method(bytes) : 0;
  std::string_view rest = bytes.substr(used);
  if (stop != kFault && (!rest.empty() || bytes.empty()))
    used += std::min(http_parser_execute(&parser_, &kSettings, rest.data(), rest.size()), rest.size());
  if (stop != kFault) settle(bytes.data() + std::min(used + (stop == kEndOfHead), bytes.size()));
  return used;
}

// Has the guard check the bytes up to `end`, and prepares for the next part of the message.
void MessageParser::settle(const char* end) {
  http_errno error = HTTP_PARSER_ERRNO(&parser_);
  if (guard_up_to(end) != 0) return;
  if (error == HPE_UNEXPECTED_CONTENT_LENGTH && parser_.uses_transfer_encoding) return void(fail(kTwoFramings));
  if (error != HPE_OK && error != HPE_PAUSED) return void(fail({http_errno_name(error), reason_for(error)}));
  http_parser_pause(&parser_, 0);
  rereads_byte_ = stop == kEndOfHead;
  if (stop == kEndOfHead) guard_.expect(FramingGuard::Part::ChunkSize);
  if (stop == kEndOfMessage) guard_.expect(FramingGuard::Part::StartLine);
}

void MessageParser::report(Report& report) const {
  report.stop = stop;
  report.facts = facts_;
  if (stop != kEndOfHead) return;
  report.facts = facts_ | (http_should_keep_alive(&parser_) != 0 ? kKeepsAlive : 0) | (parser_.upgrade ? kUpgrades : 0);
  report.major = parser_.http_major;
  report.minor = parser_.http_minor;
  size_t method = query_letters_ > 0 ? kQueryNumber : parser_.method;
  report.method_or_status = static_cast<double>(parser_.type == HTTP_REQUEST ? method : parser_.status_code);
}

// Names and values in turn, and last the URL or the reason.
Array* MessageParser::take_fields(Thread& thread) {
  Array* fields = Array::create(thread, field_count() + 1);
  for (size_t index = 0; index < field_count() / 2 * 2; index++)
    fields->append(thread, make_string(thread, trimmed(field(index))));
  fields->append(thread, make_string(thread, target()));
  text_.clear();
  starts_.clear();
  last_text_ = Text::None;
  return fields;
}

struct Parser : Object {
  static const ObjectClass kClass;

  MessageParser messages;
};

constinit const ObjectClass Parser::kClass = define_class<Parser>("HTTPParser");

// Only the scripts of lib/ have parsers.
MessageParser& parser_of(Value value) { return as<Parser>(value)->messages; }

Value create_parser(Thread& thread, bool reads_requests, size_t head_limit, bool is_lenient) {
  auto* parser = create<Parser>(thread, nullptr);
  parser->messages.initialize(reads_requests, head_limit, is_lenient);
  return parser;
}

// Fills in the report. At the end of a head it gives the fields. Otherwise it gives the start and the end of each part
// of the body, if there are any.
Value parse(Thread& thread, Value handle, Bytes bytes, size_t start, Bytes report_bytes) {
  MessageParser& parser = parser_of(handle);
  WEFT_CHECK(report_bytes.size() == sizeof(Report));
  auto& report = *reinterpret_cast<Report*>(report_bytes.data());
  report.offset = static_cast<double>(start + parser.parse(text_of(part_of(bytes, start))));
  parser.report(report);
  if (parser.stop == kEndOfHead) return parser.take_fields(thread);
  if (parser.body.empty()) return Value::undefined();
  Array* bounds = Array::create(thread, 2 * parser.body.size());
  for (std::string_view part : parser.body) {
    size_t offset = part.data() - text_of(bytes).data();
    bounds->append(thread, index_value(offset));
    bounds->append(thread, index_value(offset + part.size()));
  }
  return bounds;
}

void decide(Value handle, bool has_no_body, bool upgrades) { parser_of(handle).decide(has_no_body, upgrades); }

Value take_trailers(Thread& thread, Value handle) { return parser_of(handle).take_fields(thread); }

Value fault_of(Thread& thread, Value handle) {
  const HttpFault& fault = parser_of(handle).fault;
  return array_of(thread, fault.code, fault.reason);
}

std::vector<std::string_view> list_methods() { return {std::begin(kMethods), std::end(kMethods)}; }

constexpr Native kFunctions[] = {
    {"createHttpParser", bound<create_parser>},
    {"decideHttpBody", bound<decide>},
    {"httpFault", bound<fault_of>},
    {"httpMethods", bound<list_methods>},
    {"parseHttp", bound<parse>},
    {"takeHttpTrailers", bound<take_trailers>},
};

}  // namespace

std::span<const Native> http_parser_functions() { return kFunctions; }

}  // namespace weft::js::node
