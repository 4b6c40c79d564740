#include "cli/output/logging.h"

#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/stdout_sinks.h>
#include <spdlog/spdlog.h>

#include "cli/output/rpc_log.h"
#include "coordinator/report/json.h"

namespace sumito {
namespace {

bool level_was_asked_for = false;

class JsonMessage final : public spdlog::custom_flag_formatter {
 public:
  void format(const spdlog::details::log_msg& message, const std::tm& /*time*/,
              spdlog::memory_buf_t& out) override {
    const std::string quoted =
        DumpJson(std::string(message.payload.begin(), message.payload.end()));
    out.append(quoted.data(), quoted.data() + quoted.size());
  }

  std::unique_ptr<custom_flag_formatter> clone() const override {
    return std::make_unique<JsonMessage>();
  }
};

}  // namespace

void StartLogging() {
  spdlog::set_default_logger(spdlog::stderr_logger_mt("sumito"));
  spdlog::set_pattern("%Y-%m-%d %T %l: %v");
  SetUsualLogLevel(LogLevel::kWarning);
  TakeOverRpcLog();
}

void SetUsualLogLevel(LogLevel level) {
  if (!level_was_asked_for)
    spdlog::set_level(
        static_cast<spdlog::level::level_enum>(spdlog::level::debug + static_cast<int>(level)));
}

void SetLogLevel(LogLevel level) {
  SetUsualLogLevel(level);
  level_was_asked_for = true;
}

void UseJsonLogs() {
  auto formatter = std::make_unique<spdlog::pattern_formatter>(spdlog::pattern_time_type::utc);
  formatter->add_flag<JsonMessage>('*').set_pattern(
      R"({"time":"%Y-%m-%dT%T.%eZ","level":"%l","pid":%P,"message":%*})");
  spdlog::set_formatter(std::move(formatter));
}

}  // namespace sumito
