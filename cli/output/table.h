// Printing for people, and for programs.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "coordinator/report/json.h"
#include "coordinator/report/text.h"

namespace sumito {

void Print(const Table& table);
void Print(const Document& document);
void PrintJson(const Json& json);
// To standard error.
void Note(std::string_view text);

std::string FormatDate(int64_t unix_seconds, const char* format);

}  // namespace sumito
