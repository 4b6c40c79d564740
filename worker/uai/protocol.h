// The text of UAI, as engines really write it.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "worker/players/player.h"

namespace sumito {

struct DeclaredOption {
  std::string name;
  std::string type;
  std::optional<double> min;
  std::optional<double> max;
  std::vector<std::string> choices;
};

// Nothing unless the line declares an option.
std::optional<DeclaredOption> ParseOptionLine(std::string_view line);

// The `setoption` line, with the name as the engine spells it. An error says what the engine takes.
absl::StatusOr<std::string> FormatSetOption(std::span<const DeclaredOption> declared,
                                            std::string_view name, std::string_view value);

// The score in an `info` line, if it has one.
std::optional<int16_t> ParseInfoScore(std::string_view line);

// The rest of the line if its first word is `command`.
std::optional<std::string_view> AfterCommand(std::string_view line, std::string_view command);

// The `position` and `go` lines.
std::string FormatRequest(const Turn& turn);

}  // namespace sumito
