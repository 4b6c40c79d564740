#include "coordinator/jobs/tune/tuned_options.h"

#include <algorithm>
#include <set>

#include "core/text/strings.h"
#include "eval/engines/built_in.h"

namespace sumito {
namespace {

constexpr int kMaxChoices = 64;

bool IsChoice(const v1::TunedOption& option) {
  return option.type() == v1::TunedOption::CHECK || option.type() == v1::TunedOption::COMBO;
}

auto FindTunedOption(const TunedOptions& options, std::string_view name) {
  return std::ranges::find_if(
      options, [&](const v1::TunedOption& each) { return EqualsIgnoreCase(each.name(), name); });
}

absl::Status CompleteChoice(v1::TunedOption& option) {
  const int count = option.type() == v1::TunedOption::CHECK ? 2 : option.choices_size();
  if (count < 2 || count > kMaxChoices)
    return BadInput("it has {} choices, and from 2 to {} can be tuned", count, kMaxChoices);
  if ((option.has_low() && option.low() != 0) || (option.has_high() && option.high() != count - 1))
    return BadInput("it is a choice, so leave out the range");
  option.set_low(0);
  option.set_high(count - 1);
  return absl::OkStatus();
}

absl::Status CompleteRange(const v1::TunedOption& declared, v1::TunedOption& option) {
  if (!option.has_low() || !option.has_high())
    return BadInput("the engine declares no range, so give one, as in {}=0:100", option.name());
  const double least = declared.has_low() ? declared.low() : -1e15;
  const double most = declared.has_high() ? declared.high() : 1e15;
  if (!(option.low() >= least && option.high() <= most)) {
    return BadInput("the range {}:{} must lie within {}:{}", option.low(), option.high(), least,
                    most);
  }
  const std::string asked = fmt::format("{}:{}", option.low(), option.high());
  if (option.type() == v1::TunedOption::INTEGER) {
    option.set_low(std::ceil(option.low()));
    option.set_high(std::floor(option.high()));
  }
  if (option.high() - option.low() > 1e-9 * std::max(1e-3, std::abs(option.high())))
    return absl::OkStatus();
  return BadInput("the range {} is empty; give LO:HI with room for two {}{}", asked,
                  option.type() == v1::TunedOption::INTEGER ? "whole numbers" : "values",
                  declared.has_low() && declared.has_high() && least < most
                      ? fmt::format(", within {}:{}", least, most)
                      : "");
}

absl::Status CompleteOption(const v1::TunedOption& declared, v1::TunedOption& option) {
  v1::TunedOption complete = declared;
  if (option.has_low()) complete.set_low(option.low());
  if (option.has_high()) complete.set_high(option.high());
  option = std::move(complete);
  SUMITO_RETURN_IF_ERROR(IsChoice(option) ? CompleteChoice(option)
                                          : CompleteRange(declared, option));
  const bool known = option.has_start() && std::isfinite(option.start());
  const double start = known ? option.start() : (option.low() + option.high()) / 2;
  const double inside = std::clamp(start, option.low(), option.high());
  option.set_start(option.type() == v1::TunedOption::REAL ? inside : std::round(inside));
  return absl::OkStatus();
}

}  // namespace

absl::StatusOr<v1::TunedOption> ParseOptionArgument(const std::string& text) {
  const size_t equals = text.find('=');
  std::string_view name = Trim(std::string_view(text).substr(0, equals));
  if (name.starts_with("option.")) name.remove_prefix(std::string_view("option.").size());
  v1::TunedOption option;
  option.set_name(ToUtf8(name));
  if (equals == std::string::npos) return option;
  const std::vector<std::string_view> ends = Split(std::string_view(text).substr(equals + 1), ':');
  const std::optional<double> low = ParseNumber<double>(Trim(ends.front()));
  const std::optional<double> high = ParseNumber<double>(Trim(ends.back()));
  if (ends.size() != 2 || !low || !high)
    return BadInput("{} is not NAME or NAME=LO:HI, as in lmp_base=2:20", Quote(text));
  option.set_low(*low);
  option.set_high(*high);
  return option;
}

absl::StatusOr<TunedOptions> BuiltInOptions(const v1::Engine& engine) {
  if (engine.built_in().kind() != v1::BuiltInEngine::SEARCH)
    return BadInput("{} does not search, so it has no options", Quote(engine.name()));
  SearchOptions values{};
  SUMITO_RETURN_IF_ERROR(ApplySettings(engine.built_in().options(), values));
  TunedOptions options;
  for (const SearchOption& known : SearchOptionTable()) {
    v1::TunedOption& option = *options.Add();
    option.set_name(std::string(known.name));
    option.set_low(known.min);
    option.set_high(known.max);
    option.set_start(values.*known.field);
  }
  return options;
}

bool IsWorthTuning(const v1::TunedOption& option, bool timed) {
  std::string name = Lower(option.name());
  std::erase_if(name, [](char c) { return c == ' ' || c == '_'; });
  // More of the first two is always better, and the rest are not about strength.
  for (const std::string_view other : {"hash", "threads", "moveoverhead", "ponder", "multipv"}) {
    if (name == other) return false;
  }
  if (name.starts_with("uai") || (name.starts_with("time") && !timed)) return false;
  return IsChoice(option) ? option.choices_size() != 1
                          : option.has_high() && option.has_low() && option.low() < option.high();
}

absl::Status CompleteOptions(const TunedOptions& declared, TunedOptions& asked) {
  std::set<std::string> seen;
  for (v1::TunedOption& option : asked) {
    const auto found = FindTunedOption(declared, option.name());
    if (found == declared.end()) {
      std::vector<std::string> names;
      for (const v1::TunedOption& other : declared) names.push_back(other.name());
      return BadInput("the engine has no option {} that can be tuned; it has {}",
                      Quote(option.name()), names.empty() ? "none" : Join(names, ", "));
    }
    if (!seen.insert(found->name()).second)
      return BadInput("the option {} appears twice", Quote(option.name()));
    const std::string where = "the option " + Quote(found->name());
    SUMITO_RETURN_IF_ERROR(Within(where, CompleteOption(*found, option)));
  }
  return absl::OkStatus();
}

void AddAllOptions(const TunedOptions& declared, bool built_in, bool timed, TunedOptions& asked) {
  // A built-in engine's policy is no setting to tune, and takes the place of its order_* options.
  const auto policy = FindTunedOption(declared, "policy");
  const bool has_policy = built_in && policy != declared.end() && policy->start() != 0;
  for (const v1::TunedOption& option : declared) {
    if ((built_in && option.name() == "policy") ||
        (has_policy && option.name().starts_with("order_")))
      continue;
    if (IsWorthTuning(option, timed) && FindTunedOption(asked, option.name()) == asked.cend())
      asked.Add()->set_name(option.name());
  }
}

absl::Status AddSpsaParameters(const TunedOptions& options, v1::SpsaSpec& spsa) {
  for (const v1::TunedOption& option : options) {
    if (AxisOf(option).kind == Axis::Kind::kChoice)
      return BadInput("the option {} is no number, so use `sumito tune`", Quote(option.name()));
    v1::SpsaParameter& parameter = *spsa.add_parameters();
    parameter.set_name(option.name());
    parameter.set_integer(option.type() == v1::TunedOption::INTEGER);
    parameter.set_start(option.start());
    parameter.set_min(option.low());
    parameter.set_max(option.high());
  }
  return absl::OkStatus();
}

Axis AxisOf(const v1::TunedOption& option) {
  Axis::Kind kind = IsChoice(option) ? Axis::Kind::kChoice : Axis::Kind::kInteger;
  if (option.type() == v1::TunedOption::REAL) kind = Axis::Kind::kReal;
  return {kind, option.low(), option.high(), option.start()};
}

std::string FormatOptionValue(const v1::TunedOption& option, double value) {
  switch (option.type()) {
    case v1::TunedOption::REAL:
      return fmt::format("{:.13g}", value + 0.0);
    case v1::TunedOption::CHECK:
      return value != 0 ? "true" : "false";
    case v1::TunedOption::COMBO:
      return option.choices(static_cast<int>(value));
    default:
      return std::to_string(std::llround(value));
  }
}

}  // namespace sumito
