#include "vm/bytecode/source_map.h"

#include <fmt/core.h>

#include <algorithm>
#include <climits>
#include <cstring>
#include <mutex>
#include <nlohmann/json.hpp>

#include "vm/bytecode/source_text.h"
#include "vm/support/base64.h"
#include "vm/support/files.h"

namespace weft {
namespace {

using Json = nlohmann::json;
using Problem = std::string;  // Empty if there is none.

const Json& member(const Json& object, const char* name) {
  static const Json kMissing;
  return object.contains(name) ? object[name] : kMissing;
}

const Json& list_in(const Json& object, const char* name) {
  static const Json kEmpty = Json::array();
  return member(object, name).is_array() ? member(object, name) : kEmpty;
}

std::string text_of(const Json& value) { return value.is_string() ? value.get<std::string>() : ""; }

int offset_of(const Json& value) { return value.is_number_unsigned() && value < INT_MAX / 4 ? value.get<int>() : 0; }

// Reads a base64 VLQ. Each digit has five bits of the number, lowest first, and a sixth that says that more follow. The
// number's lowest bit is its sign.
std::optional<int64_t> take_number(std::string_view& digits) {
  int64_t bits = 0;
  for (int shift = 0; shift <= 30 && !digits.empty(); shift += 5) {
    int8_t digit = base64::kValues[static_cast<uint8_t>(digits[0])];
    if (digit < 0) break;
    digits.remove_prefix(1);
    bits |= int64_t{digit & 31} << shift;
    if (digit < 32) return (bits & 1) != 0 ? -(bits >> 1) : bits >> 1;
  }
  return std::nullopt;
}

class Reader {
 public:
  Reader(SourceMap& map, std::string directory) : map_(map), directory_(std::move(directory)) {}

  Problem read(std::string_view text) {
    Json json = Json::parse(text.starts_with(")]}") ? text.substr(text.find('\n') + 1) : text, nullptr, false);
    if (!json.is_object()) return "it is no JSON object";
    if (!json.contains("sections")) return read_section(json, 0, 0);
    for (const Json& section : list_in(json, "sections")) {
      const Json& offset = member(section, "offset");
      Problem problem =
          read_section(member(section, "map"), offset_of(member(offset, "line")), offset_of(member(offset, "column")));
      if (!problem.empty()) return problem;
    }
    return {};
  }

 private:
  Problem read_section(const Json& json, int first_line, int first_column) {
    if (!member(json, "mappings").is_string() || !member(json, "sources").is_array())
      return "it lacks 'mappings' or 'sources'";
    auto first_original = std::ssize(map_.originals), first_name = std::ssize(map_.names);
    add_originals(json);
    for (const Json& name : list_in(json, "names")) map_.names.push_back(text_of(name));

    enum Field : uint8_t { kColumn, kOriginal, kOriginalLine, kOriginalColumn, kName, kFieldCount };
    std::array<int64_t, kFieldCount> sums{first_column, first_original, 0, 0, first_name};
    int line = first_line + 1;
    for (std::string_view rest = json["mappings"].get_ref<const std::string&>(); !rest.empty();) {
      if (rest[0] == ';' || rest[0] == ',') {
        if (rest[0] == ';') line++, sums[kColumn] = 0;
        rest.remove_prefix(1);
        continue;
      }
      size_t count = 0;
      bool is_good = true;
      for (; is_good && !rest.empty() && rest[0] != ';' && rest[0] != ','; count++) {
        std::optional<int64_t> change = count < kFieldCount ? take_number(rest) : std::nullopt;
        is_good = change && (sums[count] += *change) >= 0 && sums[count] < INT_MAX;
      }
      bool has_origin = count > kOriginalColumn, has_name = count > kName;
      if (!is_good || (count > 1 && !has_origin) || (has_origin && sums[kOriginal] >= std::ssize(map_.originals)) ||
          (has_name && sums[kName] >= std::ssize(map_.names)))
        return fmt::format("its mappings for line {} are malformed", line);
      auto field = [&](Field which) { return static_cast<int>(sums[which]); };
      map_.segments.push_back({line, field(kColumn) + 1, has_origin ? field(kOriginal) : -1, field(kOriginalLine) + 1,
                               field(kOriginalColumn) + 1, has_name ? field(kName) : -1});
    }
    return {};
  }

  void add_originals(const Json& json) {
    std::string root = text_of(member(json, "sourceRoot"));
    if (!root.empty() && !root.ends_with('/')) root += '/';
    const Json& contents = list_in(json, "sourcesContent");
    for (size_t index = 0; const Json& entry : list_in(json, "sources")) {
      std::string url = text_of(entry);
      if (!url.starts_with('/') && url.find("://") == url.npos) url.insert(0, root);
      bool is_path = url.starts_with("file:") || url.find("://") == url.npos;
      std::string path = url.starts_with("file:") ? url_to_path(url) : join_path(directory_, url);
      if (!is_file(path) && is_file(decode_percents(path))) path = decode_percents(path);
      std::string text = index < contents.size() ? text_of(contents[index]) : "";
      if (text.empty() && is_path && is_file(path)) text = read_file(path).value_or("");
      map_.originals.push_back(std::make_shared<Source>(is_path ? '@' + path : url, is_path ? path : url,
                                                        std::string(without_byte_order_mark(text))));
      index++;
    }
  }

  SourceMap& map_;
  std::string directory_;
};

// For a language whose compiler does not look for the comment, it must be the last line.
std::string_view url_in(const Source& source) {
  if (!source.map_url.empty()) return source.map_url;
  constexpr std::string_view kLead = "# sourceMappingURL=";
  constexpr size_t kCommentSigns = 2;
  std::string_view line = std::string_view(source.text).substr(0, source.text.find_last_not_of(" \t\r\n") + 1);
  line.remove_prefix(std::min(line.rfind('\n') + 1 + kCommentSigns, line.size()));
  return line.starts_with(kLead) ? line.substr(kLead.size(), line.find(' ', kLead.size()) - kLead.size()) : "";
}

std::string content_of_data_url(std::string_view url) {
  std::string_view kind = url.substr(0, url.find(',')), data = url.substr(std::min(kind.size() + 1, url.size()));
  if (!kind.ends_with(";base64")) return decode_percents(data);
  std::string text(data.size(), '\0');
  text.resize(base64::parse(data, {reinterpret_cast<uint8_t*>(text.data()), text.size()}));
  return text;
}

std::shared_ptr<const SourceMap> load(const Source& source) {
  std::string own_path = path_of(source).empty() ? "" : join_path(current_directory(), path_of(source));
  std::string_view url = url_in(source);
  if (url.empty() && (own_path.empty() || !is_file(own_path + ".map"))) return nullptr;
  bool is_inline = url.starts_with("data:");
  std::string path = is_inline                  ? own_path
                     : url.empty()              ? own_path + ".map"
                     : url.starts_with("file:") ? url_to_path(url)
                                                : join_path(directory_of(own_path), decode_percents(url));
  std::optional<std::string> text = is_inline       ? content_of_data_url(url)
                                    : is_file(path) ? read_file(path)
                                                    : std::nullopt;
  // Many packages are published without the maps that they name.
  if (!text && own_path.find("/node_modules/") != own_path.npos) return nullptr;

  auto map = std::make_shared<SourceMap>();
  map->is_named_in_text = !url.empty();
  Problem problem = text ? Reader(*map, directory_of(path)).read(without_byte_order_mark(*text))
                         : fmt::format("{} cannot be read", printable(url.empty() ? path : url));
  if (problem.empty()) {
    std::ranges::sort(map->segments, {}, [](const auto& each) { return std::pair(each.line, each.column); });
    return map;
  }
  fmt::print(stderr, "weft: the source map of {} is not used: {}\n", printable(source.display_name), problem);
  return nullptr;
}

}  // namespace

// Text that a script evaluates may have the `name` of that script's file, but then its `display_name` differs.
std::string path_of(const Source& source) {
  if (source.name.starts_with('@')) return source.name.substr(1);
  return source.name.starts_with('/') && source.name == source.display_name ? source.name : "";
}

const SourceMap* SourceMap::of(const Source& generated) {
  static std::mutex mutex;
  std::lock_guard lock(mutex);
  if (!std::exchange(generated.has_sought_map, true)) generated.map = load(generated);
  return generated.map.get();
}

std::optional<SourcePlace> SourceMap::origin_of(int line, int column) const {
  auto on_line = std::ranges::equal_range(segments, line, {}, &Segment::line);
  auto found = std::ranges::upper_bound(on_line, column, {}, &Segment::column);
  if (found != on_line.begin())
    --found;
  else
    found = std::ranges::find_if(on_line, [](const Segment& segment) { return segment.original >= 0; });
  if (found == on_line.end() || found->original < 0) return std::nullopt;
  return SourcePlace{originals[found->original], found->original_line, found->original_column,
                     found->name >= 0 ? std::string_view(names[found->name]) : ""};
}

}  // namespace weft
