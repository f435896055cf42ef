#include "vm/embed/settings.h"

#include <cmath>

#include "jit/passes/pipeline.h"

namespace weft::embed {
namespace {

using Table = OptionTable<Settings>;

constexpr std::string_view kTierSettings[] = {"off", "baseline", "on"};
// A run with a seed is of a real program, which passes many more places that could exit than a test does.
constexpr uint32_t kForcedExitRarityWithSeed = 1021;

struct Switch {
  std::string_view name;
  bool Options::* member;
};

constexpr Switch kDumps[] = {{"bytecode", &Options::dump_bytecode},
                             {"graph", &Options::dump_graph},
                             {"passes", &Options::dump_passes},
                             {"llvm", &Options::dump_llvm},
                             {"asm", &Options::dump_asm}};
constexpr Switch kStresses[] = {
    {"jit", &Options::stress_jit}, {"deopt", &Options::stress_deopt}, {"gc", &Options::stress_gc}};

std::vector<std::string_view> split_at_commas(std::string_view list) {
  std::vector<std::string_view> names;
  for (size_t begin = 0; begin <= list.size(); begin += names.back().size() + 1)
    names.push_back(list.substr(begin, list.find(',', begin) - begin));
  return names;
}

bool turn_on(Options& options, std::span<const Switch> switches, std::string_view list) {
  for (std::string_view name : split_at_commas(list)) {
    auto found = std::ranges::find(switches, name, &Switch::name);
    if (found == switches.end()) return false;
    options.*found->member = true;
  }
  return true;
}

bool disable_passes(Settings& settings, std::string_view list) {
  for (std::string_view name : split_at_commas(list)) {
    if (const jit::Pass* pass = jit::find_pass(name)) {
      jit::disable_pass(settings.options, *pass);
      continue;
    }
    std::string names;
    for (const jit::Pass& known : jit::all_passes()) names.append(names.empty() ? "" : ", ").append(known.name);
    settings.error = fmt::format("no pass is called '{}'; the passes are {}", name, names);
    break;
  }
  return true;  // The error above says more than the usual one could.
}

bool choose_tier(Settings& settings, std::string_view name) {
  const auto* found = std::ranges::find(kTierSettings, name);
  if (found == std::end(kTierSettings)) return false;
  settings.options.highest_tier = static_cast<Tier>(found - kTierSettings);
  return true;
}

bool choose_back_end(Settings& settings, std::string_view name) {
  settings.options.back_ends = name == "quick" ? BackEnds::Quick : BackEnds::Llvm;
  return name == "quick" || name == "llvm";
}

// The value is the end of a word, so it ends with a zero.
template <const char* Options::* kMember>
bool choose_file(Settings& settings, std::string_view file) {
  settings.options.*kMember = file.data();
  return !file.empty();
}

bool choose_log_level(Settings& settings, std::string_view name) {
  std::optional<log::Level> level = log::level_named(name);
  settings.log_level = level.value_or(log::Level::Off);
  return level.has_value();
}

// In bytes, or with K, M or G for a power of 1024.
bool choose_heap_limit(Settings& settings, std::string_view text) {
  constexpr double kLeast = 1 << 20, kMost = 0x1p62;
  double size = 0;
  auto [end, error] = std::from_chars(text.begin(), text.end(), size, std::chars_format::fixed);
  std::string unit(end, text.end());
  std::ranges::transform(unit, unit.begin(), [](unsigned char letter) { return std::toupper(letter); });
  if (unit.ends_with('B')) unit.resize(unit.size() - (unit.size() == 3 && unit[1] == 'I' ? 2 : 1));
  constexpr std::string_view kUnits[] = {"", "K", "M", "G"};
  const auto* found = std::ranges::find(kUnits, unit);
  size *= std::pow(1024, found - kUnits);
  if (error != std::errc() || found == std::end(kUnits) || !(size >= kLeast && size <= kMost)) return false;
  settings.options.max_heap = static_cast<size_t>(size);
  return true;
}

template <bool kSamples, bool kSamplesAllocations>
void add_profile(Settings& settings, std::string_view file) {
  if (!settings.profile) settings.profile = {.samples = kSamples, .samples_allocations = kSamplesAllocations};
  ProfileOptions& profile = *settings.profile;
  if (profile.samples_allocations != kSamplesAllocations) {
    settings.error = fmt::format("--sample-allocations cannot be combined with {}",
                                 profile.samples || kSamples ? "--sample" : "--profile");
  } else if (profile.samples != kSamples) {
    settings.error = "--profile and --sample cannot be combined: tracing would distort the samples";
  }
  profile.files.emplace_back(file);
}

template <bool kSamples, bool kSamplesAllocations>
bool add_profile_file(Settings& settings, std::string_view file) {
  add_profile<kSamples, kSamplesAllocations>(settings, file);
  return !file.empty();
}

constexpr Table::Setting kSettings[] = {
    {"--jit", "on, baseline or off", choose_tier},
    {"--back-end", "quick or llvm", choose_back_end},
    {"--log", "trace, debug, info, warn, error, critical or off", choose_log_level},
    {"--stats", "the name of a file",
     [](Settings& settings, std::string_view file) { return !settings.statistics_file.emplace(file).empty(); }},
    {"--max-heap", "a size of at least 1M, such as 512M or 2G", choose_heap_limit},
    {"--seed", "a whole number above 0",
     [](Settings& settings, std::string_view text) {
       settings.options.forced_exit_rarity = kForcedExitRarityWithSeed;
       return read_number<uint64_t>(text, 1, UINT64_MAX, settings.options.random_seed);
     }},
    {"--list-compiled", "the name of a file", choose_file<&Options::compiled_list>},
    {"--compile-only", "the name of a file", choose_file<&Options::compile_only>},
    {"--profile", "the name of a file", add_profile_file<false, false>},
    {"--sample", "the name of a file", add_profile_file<true, false>},
    {"--sample-allocations", "the name of a file", add_profile_file<false, true>},
    {"--dump", "any of bytecode,graph,passes,llvm,asm",
     [](Settings& settings, std::string_view list) { return turn_on(settings.options, kDumps, list); }},
    {"--disable-pass", "the name of a pass", disable_passes},
    {"--stress", "any of jit,deopt,gc",
     [](Settings& settings, std::string_view list) { return turn_on(settings.options, kStresses, list); }},
};

constexpr Table::Flag kFlags[] = {
    {"--stats", [](Settings& settings) { settings.statistics_file = ""; }},
    {"--profile", [](Settings& settings) { add_profile<false, false>(settings, ""); }},
    {"--sample", [](Settings& settings) { add_profile<true, false>(settings, ""); }},
    {"--sample-allocations", [](Settings& settings) { add_profile<false, true>(settings, ""); }},
    {"--perf", [](Settings& settings) { settings.options.writes_perf_map = true; }},
    {"--verify", [](Settings& settings) { settings.options.verify = true; }},
    {"--test-hooks", [](Settings& settings) { settings.options.test_hooks = true; }},
};

}  // namespace

constinit const Table kEngineOptions{kSettings, kFlags};

std::string_view setting_of(Tier tier) { return kTierSettings[static_cast<size_t>(tier)]; }

std::string find_tier_conflict(const Options& options) {
  struct Need {
    bool is_given;
    std::string_view option;
    Tier tier;
  };
  const Need needs[] = {{options.explains, "--explain", Tier::Optimized},
                        {options.back_ends != BackEnds::Both, "--back-end", Tier::Optimized},
                        {options.stress_deopt, "--stress=deopt", Tier::Optimized},
                        {options.dump_graph, "--dump=graph", Tier::Optimized},
                        {options.dump_passes, "--dump=passes", Tier::Optimized},
                        {options.dump_llvm, "--dump=llvm", Tier::Optimized},
                        {options.stress_jit, "--stress=jit", Tier::Baseline},
                        {options.dump_asm, "--dump=asm", Tier::Baseline},
                        {options.writes_perf_map, "--perf", Tier::Baseline},
                        {options.compiled_list != nullptr, "--list-compiled", Tier::Baseline},
                        {options.compile_only != nullptr, "--compile-only", Tier::Baseline}};
  for (const Need& need : needs) {
    if (need.is_given && options.highest_tier < need.tier) {
      return fmt::format("{} cannot be combined with --jit={}, which {} nothing", need.option,
                         setting_of(options.highest_tier), need.tier == Tier::Optimized ? "optimizes" : "compiles");
    }
  }
  return {};
}

}  // namespace weft::embed
