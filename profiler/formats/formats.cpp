#include "profiler/formats/formats.h"

#include <algorithm>

#include "profiler/text.h"

namespace weft::profiler {
namespace {

template <void (*kWrite)(const Profile&, Output&)>
class Summary final : public Listener {
 public:
  static std::unique_ptr<Listener> make(std::unique_ptr<Output> output) {
    return std::make_unique<Summary>(std::move(output));
  }
  explicit Summary(std::unique_ptr<Output> output) : output_(std::move(output)) {}

  std::string finish(const Profile& profile) override {
    kWrite(profile, *output_);
    return output_->finish();
  }

 private:
  std::unique_ptr<Output> output_;
};

struct Format {
  std::string_view pattern;
  std::unique_ptr<Listener> (*make)(std::unique_ptr<Output>);
  bool is_only_for_allocations = false;
};

constexpr Format kFormats[] = {{"callgrind.out*", Summary<write_callgrind>::make},
                               {"*.html", Summary<write_flame_graph>::make},
                               {"*.json", make_chrome_trace},
                               {"*.cpuprofile", Summary<write_cpu_profile>::make},
                               {"*.folded", Summary<write_folded>::make},
                               {"*.trace", make_android_trace},
                               {"*.txt", Summary<write_table>::make},
                               {"*.heapprofile", Summary<write_heap_profile>::make, true}};

const Format* format_for(std::string_view path) {
  std::string name(path.substr(path.rfind('/') + 1));
  std::ranges::transform(name, name.begin(), [](unsigned char letter) { return std::tolower(letter); });
  const auto* found = std::ranges::find_if(kFormats, [&](const Format& format) {
    std::string_view pattern = format.pattern;
    return pattern.starts_with('*') ? name.ends_with(pattern.substr(1))
                                    : name.starts_with(pattern.substr(0, pattern.size() - 1));
  });
  return found != std::end(kFormats) ? found : nullptr;
}

}  // namespace

std::string check_format(const std::string& path, Method method) {
  auto suits = [&](const Format& format) {
    return !format.is_only_for_allocations || method == Method::SamplingAllocations;
  };
  const Format* named = format_for(path);
  if (path.empty() || (named != nullptr && suits(*named))) return {};
  if (named != nullptr) return fmt::format("'{}' can hold only a profile of allocations", printable(path));
  std::string error = fmt::format("no profile format has a name like '{}'; the known ones are", printable(path));
  for (const Format& format : kFormats) {
    if (suits(format)) error += fmt::format("{} {}", &format == kFormats ? "" : ",", format.pattern);
  }
  return error;
}

std::unique_ptr<Listener> open_listener(const std::string& path, std::string& error, std::optional<int> descriptor) {
  if (path.empty() && descriptor) {
    std::unique_ptr<Output> output = Output::open("the table", error, descriptor);
    return output ? Summary<write_table>::make(std::move(output)) : nullptr;
  }
  if (path.empty()) return Summary<write_table>::make(Output::standard_error());
  error = check_format(path, Method::SamplingAllocations);
  std::unique_ptr<Output> output = error.empty() ? Output::open(path, error, descriptor) : nullptr;
  return output ? format_for(path)->make(std::move(output)) : nullptr;
}

}  // namespace weft::profiler
