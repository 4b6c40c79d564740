#include "cli/output/progress.h"

#include <unistd.h>

#include <cstdlib>

#include "cli/output/table.h"
#include "coordinator/jobs/job_kind.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

constexpr int kBarWidth = 20;
constexpr std::chrono::seconds kLineEvery{5};

}  // namespace

ProgressDisplay::ProgressDisplay() : last_line_(std::chrono::steady_clock::now()) {
  const char* kind = std::getenv("TERM");
  terminal_ = isatty(STDERR_FILENO) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

void ProgressDisplay::Clear() {
  if (std::exchange(drawn_, false)) std::fputs("\r\x1b[K", stderr);
}

void ProgressDisplay::Say(const std::string& text) {
  Clear();
  Note(text);
}

std::string ProgressDisplay::Describe(const v1::JobStatus& job) {
  const bool positions = KindOf(job.spec()).units == JobKind::Units::kPositions;
  const uint64_t count = positions ? job.units() : job.games();
  pace_.Add({job.seconds(), static_cast<double>(count), job.progress()});
  std::string text = fmt::format("{:3.0f}%", 100 * job.progress());
  if (count > 0) text += fmt::format("  {} {}", Grouped(count), positions ? "positions" : "games");
  // The end of a test moves, and its progress with it.
  const bool test = job.expected_games() > count;
  if (test) text += " of about " + Grouped(job.expected_games());
  if (const auto rate = pace_.CountRate()) text += "  " + FormatRate(*rate);
  const double left = test ? static_cast<double>(job.expected_games() - count) : 1 - job.progress();
  if (const auto rate = test ? pace_.CountRate() : pace_.ProgressRate())
    text += fmt::format("  {} left", FormatSeconds(left / *rate));
  return text + "  " + (job.waiting().empty() ? job.headline() : job.waiting());
}

void ProgressDisplay::Update(const v1::JobStatus& job) {
  for (const std::string& warning : job.warnings()) {
    // Its counts change as the job goes on, so it is known by its words.
    std::string words = warning.substr(0, warning.find(';'));
    std::erase_if(words, IsDigit);
    const auto [said, added] = said_.try_emplace(words, warning);
    if (added || (job.state() != v1::RUNNING && said->second != warning))
      Say("warning: " + warning);
  }
  if (job.state() != v1::RUNNING) return;
  if (job.expected_games() > 0 && !std::exchange(foretold_, true))
    Say(fmt::format("job {} is expected to need about {} games", job.id(),
                    Grouped(job.expected_games())));
  const std::string text = Printable(Describe(job));
  if (terminal_) {
    const int filled = static_cast<int>(job.progress() * kBarWidth);
    // Wrapping is off while it is drawn, so a long line is cut at the edge of the window.
    fmt::print(stderr, "\r\x1b[?7l[{:#<{}}{:-<{}}] {}\x1b[K\x1b[?7h", "", filled, "",
               kBarWidth - filled, text);
    drawn_ = true;
  } else if (const auto now = std::chrono::steady_clock::now(); now - last_line_ >= kLineEvery) {
    last_line_ = now;
    Note(fmt::format("job {}: {}", job.id(), text));
  }
}

}  // namespace sumito
