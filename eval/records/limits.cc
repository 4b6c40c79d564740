#include "eval/records/limits.h"

#include <cmath>
#include <optional>

#include "core/text/strings.h"

namespace sumito {
namespace {

constexpr uint64_t kMaxNodes = 1'000'000'000'000;
constexpr uint32_t kMaxDepth = kMaxPly - 10;
constexpr uint32_t kMaxMilliseconds = 86'400'000;

// Seconds or MINUTES:SECONDS, as milliseconds.
std::optional<uint32_t> ParseTime(std::string_view text) {
  const std::vector<std::string_view> parts = Split(text, ':');
  const std::optional<uint32_t> minutes = parts.size() > 1 ? ParseNumber<uint32_t>(parts[0]) : 0;
  const std::optional<double> seconds = ParseNumber<double>(parts.back());
  if (parts.size() > 2 || !minutes || !seconds || *seconds < 0) return std::nullopt;
  const double milliseconds = 1000 * (*minutes * 60.0 + *seconds);
  if (milliseconds > kMaxMilliseconds) return std::nullopt;
  return static_cast<uint32_t>(std::lround(milliseconds));
}

absl::StatusOr<v1::Limit> ParseClock(std::string_view text) {
  if (IsEndlessClock(text)) return BadInput("tc is inf, so it needs nodes or depth as well");
  const std::vector<std::string_view> period = Split(text, '/');
  const std::vector<std::string_view> times = Split(period.back(), '+');
  const uint32_t moves = period.size() > 1 ? ParseNumber<uint32_t>(period[0]).value_or(0) : 0;
  const std::optional<uint32_t> base = ParseTime(times[0]);
  const std::optional<uint32_t> increment = times.size() > 1 ? ParseTime(times[1]) : 0;
  if (period.size() > (moves > 0 ? 2 : 1) || times.size() > 2 || !base || !increment ||
      *base + *increment == 0) {
    return BadInput(
        "tc is {} but must be [MOVES/]TIME[+INCREMENT] in seconds, up to a day, as in 8+0.08, 0+5 "
        "or 40/1:30",
        Quote(text));
  }
  v1::Limit limit;
  limit.set_base_ms(*base);
  limit.set_increment_ms(*increment);
  // A period without time adds nothing.
  limit.set_period_moves(*base > 0 ? moves : 0);
  return limit;
}

}  // namespace

absl::Status CheckLimit(const v1::Limit& limit) {
  int kinds = 0;
  for (const uint64_t value : std::initializer_list<uint64_t>{
           limit.nodes(), limit.depth(), limit.movetime_ms(), HasClock(limit) ? 1U : 0U}) {
    kinds += value > 0 ? 1 : 0;
  }
  if (kinds != 1) return BadInput("give exactly one of nodes, depth, movetime and tc");
  if (limit.period_moves() > 0 && limit.base_ms() == 0)
    return BadInput("moves for each period need a time for the period");
  if (limit.nodes() > kMaxNodes) return BadInput("nodes is at most {}", kMaxNodes);
  if (limit.depth() > kMaxDepth) return BadInput("depth is at most {}", kMaxDepth);
  if (std::max({limit.movetime_ms(), limit.base_ms(), limit.increment_ms()}) > kMaxMilliseconds) {
    return BadInput("a time limit is at most a day");
  }
  return absl::OkStatus();
}

bool IsLimitKey(std::string_view key) {
  return key == "nodes" || key == "depth" || key == "movetime" || key == "tc";
}

absl::StatusOr<v1::Limit> ParseLimit(std::string_view key, std::string_view value) {
  if (key == "tc") return ParseClock(value);
  v1::Limit limit;
  const uint64_t number = ParseNumber<uint64_t>(value).value_or(0);
  if (number == 0)
    return BadInput("{} is {} but must be a whole number above 0", key, Quote(value));
  const auto narrow = static_cast<uint32_t>(std::min<uint64_t>(number, kMaxMilliseconds + 1));
  if (key == "nodes") limit.set_nodes(number);
  if (key == "depth") limit.set_depth(narrow);
  if (key == "movetime") limit.set_movetime_ms(narrow);
  SUMITO_RETURN_IF_ERROR(CheckLimit(limit));
  return limit;
}

bool IsEndlessClock(std::string_view value) {
  return EqualsIgnoreCase(value, "inf") || EqualsIgnoreCase(value, "infinite");
}

std::string DescribeLimit(const v1::Limit& limit) {
  if (limit.nodes() > 0) return fmt::format("nodes={}", limit.nodes());
  if (limit.depth() > 0) return fmt::format("depth={}", limit.depth());
  if (limit.movetime_ms() > 0) return fmt::format("movetime={}", limit.movetime_ms());
  const std::string period =
      limit.period_moves() > 0 ? fmt::format("{}/", limit.period_moves()) : "";
  return fmt::format("tc={}{}+{}", period, limit.base_ms() / 1000.0, limit.increment_ms() / 1000.0);
}

SearchLimits ToSearchLimits(const v1::Limit& limit) {
  return {
      .nodes = limit.nodes(),
      .depth = static_cast<int>(limit.depth()),
      .movetime_ms = limit.movetime_ms(),
      .clock_ms = HasClock(limit) && limit.base_ms() == 0 ? limit.increment_ms() : limit.base_ms(),
      .increment_ms = limit.increment_ms()};
}

}  // namespace sumito
