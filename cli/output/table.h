// Printing for people, and for programs.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "coordinator/report/json.h"
#include "coordinator/report/text.h"
#include "core/status/status.h"

namespace sumito {

void Print(const Table& table);
void Print(const Document& document);
void PrintJson(const Json& json);
bool HasPrintedJson();
// For --csv, if it is given: these keys of each object of a list. The path "-" is standard output,
// unless --json has that.
absl::Status WriteCsv(const std::string& path, bool json, const Json& objects,
                      const std::vector<std::string>& columns);
// To standard error.
void Note(std::string_view text);

std::string FormatDate(int64_t unix_seconds, const char* format);

}  // namespace sumito
