// The log, which goes to standard error.
#pragma once

#include <cstdint>

namespace sumito {

enum class LogLevel : uint8_t { kDebug, kInfo, kWarning, kError };

// Call first. gRPC's own messages become debug lines.
void StartLogging();
// Until a level is asked for, the usual one applies. It starts as kWarning.
void SetUsualLogLevel(LogLevel level);
void SetLogLevel(LogLevel level);
void UseJsonLogs();

}  // namespace sumito
