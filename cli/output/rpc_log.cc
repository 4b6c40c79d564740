#include "cli/output/rpc_log.h"

#include <spdlog/spdlog.h>

#ifdef SUMITO_GRPC_LOGS_WITH_ABSEIL
#include <absl/log/globals.h>
#include <absl/log/initialize.h>
#include <absl/log/log_sink.h>
#include <absl/log/log_sink_registry.h>
#else
#include <grpc/support/log.h>
#endif

namespace sumito {
namespace {

// gRPC's threads can log after main() has returned, so their logger is never freed.
spdlog::logger& RpcLogger() {
  static const auto* const kLogger = new std::shared_ptr(spdlog::default_logger());
  return **kLogger;
}

void LogRpc(bool fatal, std::string_view text, std::string_view file, int line) {
  RpcLogger().log(fatal ? spdlog::level::critical : spdlog::level::debug, "gRPC: {} ({}:{})", text,
                  file, line);
}

}  // namespace

void TakeOverRpcLog() {
  RpcLogger();
#ifdef SUMITO_GRPC_LOGS_WITH_ABSEIL
  struct Sink final : absl::LogSink {
    void Send(const absl::LogEntry& entry) override {
      LogRpc(entry.log_severity() == absl::LogSeverity::kFatal, entry.text_message(),
             entry.source_basename(), entry.source_line());
    }
  };
  absl::InitializeLog();
  absl::SetStderrThreshold(absl::LogSeverityAtLeast::kInfinity);
  absl::AddLogSink(new Sink);
#else
  gpr_set_log_function([](gpr_log_func_args* entry) {
    const std::string_view text = entry->message;
    LogRpc(text.starts_with("assertion failed") || text.starts_with("API misuse"), text,
           entry->file, entry->line);
  });
#endif
}

}  // namespace sumito
