// The named values of a request: its query, and the fields of a posted form.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "core/status/status.h"
#include "core/text/strings.h"

namespace sumito {

class Parameters {
 public:
  explicit Parameters(std::multimap<std::string, std::string> values)
      : values_(std::move(values)) {}

  // Empty if it is absent.
  std::string Text(const std::string& name) const {
    const auto found = values_.find(name);
    return found == values_.end() ? "" : ToUtf8(found->second);
  }

  // Trimmed, and without the empty ones.
  std::vector<std::string> Lines(const std::string& name) const {
    const std::string text = Text(name);
    std::vector<std::string> lines;
    for (const std::string_view line : Split(text, '\n')) {
      if (!line.empty()) lines.emplace_back(line);
    }
    return lines;
  }

  template <typename T>
  absl::StatusOr<T> Number(const std::string& name, T if_absent) const {
    const std::string text = Text(name);
    if (text.empty()) return if_absent;
    if (const std::optional<T> number = ParseNumber<T>(text)) return *number;
    return BadInput("{} is {} but must be a {}", name, Quote(text),
                    std::is_integral_v<T> ? "whole number in range" : "number");
  }

  // The size of a page.
  absl::StatusOr<uint32_t> Limit() const {
    SUMITO_ASSIGN_OR_RETURN(const uint32_t limit, Number<uint32_t>("limit", 25));
    if (limit == 0 || limit > 500) return BadInput("limit is {} but must be from 1 to 500", limit);
    return limit;
  }

 private:
  std::multimap<std::string, std::string> values_;
};

}  // namespace sumito
