// Making and passing on absl::Status errors.
#pragma once

#include <fmt/core.h>

#include <string>
#include <string_view>
#include <utility>

#include "absl/status/status.h"
#include "absl/status/statusor.h"

namespace sumito {

template <typename... Args>
absl::Status Error(absl::StatusCode code, fmt::format_string<Args...> format, Args&&... args) {
  return absl::Status(code, fmt::format(format, std::forward<Args>(args)...));
}

// Something that the user can correct. The command line exits with status 2.
template <typename... Args>
absl::Status BadInput(fmt::format_string<Args...> format, Args&&... args) {
  return Error(absl::StatusCode::kInvalidArgument, format, std::forward<Args>(args)...);
}

// The input was fine but the work failed. The command line exits with status 3.
template <typename... Args>
absl::Status Failure(fmt::format_string<Args...> format, Args&&... args) {
  return Error(absl::StatusCode::kInternal, format, std::forward<Args>(args)...);
}

inline std::string MessageOf(const absl::Status& status) { return std::string(status.message()); }

// Puts "context: " before the message of an error.
inline absl::Status Within(std::string_view context, const absl::Status& status) {
  return status.ok() ? status : Error(status.code(), "{}: {}", context, MessageOf(status));
}

template <typename T>
absl::StatusOr<T> Within(std::string_view context, absl::StatusOr<T> result) {
  if (result.ok()) return result;
  return Within(context, result.status());
}

}  // namespace sumito

#define SUMITO_RETURN_IF_ERROR(expression)                                \
  do {                                                                    \
    if (absl::Status sumito_status = (expression); !sumito_status.ok()) { \
      return sumito_status;                                               \
    }                                                                     \
  } while (false)

#define SUMITO_JOIN_TOKENS(a, b) a##b
#define SUMITO_JOIN(a, b) SUMITO_JOIN_TOKENS(a, b)

// NOLINTBEGIN(bugprone-macro-parentheses): `target` may be a declaration.
#define SUMITO_ASSIGN_OR_RETURN(target, ...)                 \
  auto SUMITO_JOIN(sumito_result, __LINE__) = (__VA_ARGS__); \
  if (!SUMITO_JOIN(sumito_result, __LINE__).ok()) {          \
    return SUMITO_JOIN(sumito_result, __LINE__).status();    \
  }                                                          \
  target = *std::move(SUMITO_JOIN(sumito_result, __LINE__))
// NOLINTEND(bugprone-macro-parentheses)
