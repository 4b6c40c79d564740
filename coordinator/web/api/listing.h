// Searching, sorting and paging a list that is in memory.
#pragma once

#include <algorithm>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "coordinator/report/json_text.h"
#include "coordinator/web/api/parameters.h"

namespace sumito {

// The words of `q`, all of which a row must hold somewhere, in any case.
class SearchWords {
 public:
  explicit SearchWords(const Parameters& parameters) {
    const std::string text = Lower(parameters.Text("q"));
    for (const std::string_view word : Words(text)) words_.emplace_back(word);
  }

  bool AreIn(std::string_view lower_case_text) const {
    return std::ranges::all_of(words_, [&](const std::string& word) {
      return lower_case_text.find(word) != std::string_view::npos;
    });
  }

 private:
  std::vector<std::string> words_;
};

// The values, between commas, that a parameter allows a column. If it is absent, it allows any.
class AllowedValues {
 public:
  AllowedValues(const Parameters& parameters, const std::string& name) {
    const std::string text = parameters.Text(name);
    for (const std::string_view value : Split(text, ',')) {
      if (!value.empty()) values_.emplace_back(value);
    }
  }

  bool Allow(std::string_view value) const {
    return values_.empty() || std::ranges::any_of(values_, [&](const std::string& each) {
             return EqualsIgnoreCase(each, value);
           });
  }

 private:
  std::vector<std::string> values_;
};

// Ignores case, and puts v9 before v10.
bool IsNameBefore(const std::string& a, const std::string& b);

template <typename Row>
using Orders = std::map<std::string, std::function<bool(const Row&, const Row&)>>;

// By the order that `sort` names, which a '-' before it reverses. Equal rows stay as they are.
template <typename Row>
absl::Status SortRows(const Parameters& parameters, const Orders<Row>& orders,
                      std::vector<Row>& rows) {
  const std::string sort = parameters.Text("sort");
  if (sort.empty()) return absl::OkStatus();
  const bool falling = sort.starts_with('-');
  const auto order = orders.find(sort.substr(falling ? 1 : 0));
  if (order == orders.end()) {
    std::vector<std::string> names;
    for (const auto& [name, before] : orders) names.push_back(name);
    return BadInput("sort is {} but must be one of: {}", Quote(sort), Join(names, ", "));
  }
  std::ranges::stable_sort(rows, [&](const Row& a, const Row& b) {
    return falling ? order->second(b, a) : order->second(a, b);
  });
  return absl::OkStatus();
}

// The rows that `cursor`, which is an offset, and `limit` ask for.
struct PageRange {
  size_t first = 0;
  size_t end = 0;
  size_t total = 0;

  static absl::StatusOr<PageRange> Of(const Parameters& parameters, size_t total);
  // The answer: the rows under `key`, with `total` and `next`.
  Json With(const char* key, Json rows) const;
};

// The one of `known` that `name` is, but for spaces around it or else for capitals.
std::optional<std::string> NameMeantBy(std::string_view name, std::span<const std::string> known);
// Those of `known` that `name` may be a slip for, likeliest first.
std::vector<std::string> SimilarNames(std::string_view name, std::span<const std::string> known);

}  // namespace sumito
