#include "eval/records/limits.h"

#include <cmath>
#include <optional>

#include "core/text/strings.h"

namespace sumito {
namespace {

constexpr uint64_t kMaxNodes = 1'000'000'000'000;
constexpr uint32_t kMaxDepth = kMaxPly - 10;
constexpr uint32_t kMaxMilliseconds = 86'400'000;

std::optional<uint32_t> ParseSeconds(std::string_view text) {
  const std::optional<double> seconds = ParseNumber<double>(text);
  if (!seconds || *seconds < 0 || *seconds * 1000 > kMaxMilliseconds) return std::nullopt;
  return static_cast<uint32_t>(std::lround(*seconds * 1000));
}

}  // namespace

absl::Status CheckLimit(const v1::Limit& limit) {
  int kinds = 0;
  for (const uint64_t value : std::initializer_list<uint64_t>{
           limit.nodes(), limit.depth(), limit.movetime_ms(), limit.base_ms()}) {
    kinds += value > 0 ? 1 : 0;
  }
  if (kinds != 1) return BadInput("give exactly one of nodes, depth, movetime and tc");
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
  v1::Limit limit;
  if (key == "tc") {
    const std::vector<std::string_view> parts = Split(value, '+');
    const std::optional<uint32_t> base = ParseSeconds(parts[0]);
    const std::optional<uint32_t> increment = parts.size() > 1 ? ParseSeconds(parts[1]) : 0;
    if (parts.size() > 2 || !base || !increment || *base == 0) {
      return BadInput("tc is {} but must be seconds and an optional increment, as in 8+0.08",
                      Quote(value));
    }
    limit.set_base_ms(*base);
    limit.set_increment_ms(*increment);
    return limit;
  }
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

std::string DescribeLimit(const v1::Limit& limit) {
  if (limit.nodes() > 0) return fmt::format("nodes={}", limit.nodes());
  if (limit.depth() > 0) return fmt::format("depth={}", limit.depth());
  if (limit.movetime_ms() > 0) return fmt::format("movetime={}", limit.movetime_ms());
  return fmt::format("tc={}+{}", limit.base_ms() / 1000.0, limit.increment_ms() / 1000.0);
}

SearchLimits ToSearchLimits(const v1::Limit& limit) {
  return {.nodes = limit.nodes(),
          .depth = static_cast<int>(limit.depth()),
          .movetime_ms = limit.movetime_ms(),
          .clock_ms = limit.base_ms(),
          .increment_ms = limit.increment_ms()};
}

}  // namespace sumito
