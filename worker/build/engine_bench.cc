#include "worker/build/engine_bench.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "core/text/strings.h"
#include "worker/sandbox/captured_run.h"

namespace sumito {
namespace {

constexpr std::chrono::seconds kBenchPatience{120};

// The line's words and numbers, in lower case. "1,234" is one number, and "nodes/second" is "nps".
std::vector<std::string> BenchWords(std::string_view line) {
  std::string plain;
  for (size_t i = 0; i < line.size(); ++i) {
    const char c = Lower(line[i]);
    const bool groups =
        c == ',' && i > 0 && i + 1 < line.size() && IsDigit(line[i - 1]) && IsDigit(line[i + 1]);
    if (!groups) plain += IsDigit(c) || c == '/' || (c >= 'a' && c <= 'z') ? c : ' ';
  }
  std::vector<std::string> words;
  for (const std::string_view word : Words(plain)) {
    if (word != "searched") words.emplace_back(word.starts_with("nodes/s") ? "nps" : word);
  }
  return words;
}

// A line gives all its numbers before their labels, or all after them.
uint64_t NumberLabelled(const std::vector<std::string>& words, std::string_view label) {
  const auto found = std::ranges::find(words, label);
  if (found == words.end()) return 0;
  const auto before = found != words.begin() ? ParseNumber<uint64_t>(found[-1]) : std::nullopt;
  const auto after = found + 1 != words.end() ? ParseNumber<uint64_t>(found[1]) : std::nullopt;
  return IsDigit(words.back()[0]) ? after.value_or(before.value_or(0))
                                  : before.value_or(after.value_or(0));
}

void ScaleClock(double factor, v1::Limit& limit) {
  const auto scaled = [&](uint32_t ms) {
    return static_cast<uint32_t>(std::min(std::ceil(ms * factor), 1e9));
  };
  limit.set_movetime_ms(scaled(limit.movetime_ms()));
  limit.set_base_ms(scaled(limit.base_ms()));
  limit.set_increment_ms(scaled(limit.increment_ms()));
}

}  // namespace

EngineBench ParseBench(std::string_view output) {
  EngineBench bench;
  for (const std::string_view line : Split(output, '\n')) {
    const std::vector<std::string> words = BenchWords(line);
    if (const uint64_t nodes = NumberLabelled(words, "nodes"); nodes > 0) bench.nodes = nodes;
    if (const uint64_t speed = NumberLabelled(words, "nps"); speed > 0)
      bench.nodes_per_second = speed;
  }
  return bench;
}

// An engine that knows no `bench` waits for commands instead.
absl::StatusOr<EngineBench> RunEngineBench(Program engine, const std::atomic<bool>& abort) {
  engine.arguments.emplace_back("bench");
  SUMITO_ASSIGN_OR_RETURN(const CapturedRun run,
                          RunCaptured(engine, kBenchPatience, "uai\nquit\n", &abort));
  return run.timed_out ? EngineBench() : ParseBench(run.output);
}

absl::StatusOr<EngineBench> BenchChecks::Measure(const v1::ExternalEngine& engine,
                                                 const std::atomic<bool>& abort) {
  v1::ExternalEngine bare = engine;
  bare.clear_arguments();
  bare.clear_options();
  MutexLock lock(mutex_);
  Entry& entry = entries_[bare.SerializeAsString()];
  lock.unlock();
  const MutexLock measuring(entry.mutex);
  if (entry.bench) return *entry.bench;
  const Descriptor hold = files_.Hold(bare);
  SUMITO_ASSIGN_OR_RETURN(Program program, InstallProgram(bare, files_, policy_));
  SUMITO_ASSIGN_OR_RETURN(const EngineBench bench, RunEngineBench(std::move(program), abort));
  // One that gave nothing may have been killed, and is tried again.
  if (bench.nodes > 0) entry.bench = bench;
  return bench;
}

absl::Status BenchChecks::CheckAndScale(v1::Batch& batch, const std::atomic<bool>& abort) {
  uint64_t speed = 0;
  for (const auto& [index, engine] : batch.engines()) {
    const uint64_t expected = engine.external().bench();
    if (expected == 0) continue;
    SUMITO_ASSIGN_OR_RETURN(const EngineBench bench, Measure(engine.external(), abort));
    if (bench.nodes != expected) {
      return BadInput(
          "the bench of {} gives {} nodes on this worker, but gave {} where it was built "
          "(bench=off "
          "allows that)",
          Quote(engine.name()), bench.nodes, expected);
    }
    if (batch.has_speed_reference() && index == batch.speed_reference())
      speed = bench.nodes_per_second;
  }
  if (speed == 0) return absl::OkStatus();
  v1::Conditions& conditions = *batch.mutable_conditions();
  const double factor =
      static_cast<double>(conditions.reference_nps()) / static_cast<double>(speed);
  conditions.clear_reference_nps();
  ScaleClock(factor, *conditions.mutable_limit());
  for (auto& [index, engine] : *batch.mutable_engines())
    ScaleClock(factor, *engine.mutable_limit());
  return absl::OkStatus();
}

}  // namespace sumito
