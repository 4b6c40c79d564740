#include "coordinator/web/api/listing.h"

#include <cstring>
#include <numeric>
#include <set>

namespace sumito {
namespace {

constexpr size_t kMaxSimilarNames = 8;
constexpr size_t kMaxSlips = 2;

size_t EditDistance(std::string_view a, std::string_view b) {
  std::vector<size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  for (const char letter : a) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i <= b.size(); ++i) {
      const size_t replaced = diagonal + (letter == b[i - 1] ? 0 : 1);
      diagonal = std::exchange(row[i], std::min({replaced, row[i] + 1, row[i - 1] + 1}));
    }
  }
  return row.back();
}

}  // namespace

bool IsNameBefore(const std::string& a, const std::string& b) {
  return strverscmp(Lower(a).c_str(), Lower(b).c_str()) < 0;
}

absl::StatusOr<PageRange> PageRange::Of(const Parameters& parameters, size_t total) {
  SUMITO_ASSIGN_OR_RETURN(const size_t cursor, parameters.Number<size_t>("cursor", 0));
  SUMITO_ASSIGN_OR_RETURN(const uint32_t limit, parameters.Limit());
  const size_t first = std::min(cursor, total);
  return PageRange{first, std::min(first + limit, total), total};
}

Json PageRange::With(const char* key, Json rows) const {
  return {{key, std::move(rows)}, {"next", end < total ? Json(end) : Json()}, {"total", total}};
}

std::optional<std::string> NameMeantBy(std::string_view name, std::span<const std::string> known) {
  if (std::ranges::count(known, Trim(name)) > 0) return std::string(Trim(name));
  const auto is_alike = [&](const std::string& other) {
    return EqualsIgnoreCase(other, Trim(name));
  };
  if (std::ranges::count_if(known, is_alike) != 1) return std::nullopt;
  return *std::ranges::find_if(known, is_alike);
}

std::vector<std::string> SimilarNames(std::string_view name, std::span<const std::string> known) {
  const std::string wanted = Lower(Trim(name).substr(0, 200));
  std::set<std::pair<size_t, std::string>> ranked;
  for (const std::string& candidate : known) {
    const std::string lower = Lower(candidate);
    const size_t slips = EditDistance(wanted, lower);
    if (slips <= kMaxSlips || lower.find(wanted) != std::string::npos)
      ranked.emplace(slips, candidate);
  }
  std::vector<std::string> names;
  for (const auto& [slips, candidate] : ranked) {
    if (names.size() < kMaxSimilarNames) names.push_back(candidate);
  }
  return names;
}

}  // namespace sumito
