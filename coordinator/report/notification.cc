#include "coordinator/report/notification.h"

#include <utility>
#include <variant>
#include <vector>

#include "absl/strings/str_replace.h"
#include "coordinator/report/job_report.h"
#include "coordinator/report/text.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

// Discord takes 2,000 characters, and escaping may double these.
constexpr size_t kMaxChatBytes = 800;

// The zero-width space keeps a name from mentioning a person.
std::string EscapeMarkdown(std::string_view text) {
  std::string escaped;
  for (const char c : Printable(text)) {
    if (std::string_view("\\`*_[]<>|#~&$").find(c) != std::string_view::npos) escaped += '\\';
    escaped += c;
    if (c == '@') escaped += "\u200b";
  }
  return escaped;
}

std::string OutcomeOf(const v1::JobStatus& job) {
  if (job.state() != v1::DONE) return StateName(job);
  if (job.conclusion() == v1::INCONCLUSIVE) return "inconclusive";
  if (job.conclusion() == v1::NEGATIVE) return "not passed";
  return job.spec().match().has_sprt() ? "passed" : "done";
}

std::string TitleOf(const v1::JobStatus& job) {
  const std::string subject = SubjectOf(job);
  return fmt::format("{}{}{}: {}", job.kind(), subject.empty() ? "" : " ", subject, OutcomeOf(job));
}

std::string MarkdownTable(const Table& table) {
  std::string heading = "|";
  std::string rule = "|";
  for (const std::string& name : table.headings) {
    const bool right = name.starts_with('>');
    heading += fmt::format(" {} |", EscapeMarkdown(name.substr(right ? 1 : 0)));
    rule += right ? " ---: |" : " --- |";
  }
  std::string text = heading + '\n' + rule + '\n';
  for (const std::vector<std::string>& row : table.rows) {
    text += '|';
    for (const std::string& cell : row) text += fmt::format(" {} |", EscapeMarkdown(cell));
    text += '\n';
  }
  return text;
}

// No line of `text` can close a fence that is indented.
std::string CodeBlock(const std::string& text) {
  return "    " + absl::StrReplaceAll(PrintableLines(text), {{"\n", "\n    "}}) + '\n';
}

}  // namespace

Json NotificationOf(const v1::JobStatus& job, const std::string& delivery,
                    const std::string& dashboard) {
  const std::string detail = job.error().empty() ? job.headline() : job.error();
  const std::string line = Printable(ToUtf8(
      fmt::format("Job {}, {}. {}", job.id(), TitleOf(job), detail.substr(0, detail.find('\n')))
          .substr(0, kMaxChatBytes)));
  const std::string url = dashboard.empty() ? "" : fmt::format("{}#/jobs/{}", dashboard, job.id());
  Json described = DescribeJob(job);
  described.update(ReportOf(job));
  described.erase("trace");
  return {{"event", "job.finished"},
          {"delivery", delivery},
          {"url", url},
          {"text", absl::StrReplaceAll(line, {{"&", "&amp;"}, {"<", "&lt;"}, {">", "&gt;"}}) +
                       (url.empty() ? "" : '\n' + url)},
          {"content", EscapeMarkdown(line) + (url.empty() ? "" : '\n' + url)},
          {"allowed_mentions", {{"parse", Json::array()}}},
          {"job", described}};
}

std::string MarkdownOf(const v1::JobStatus& job) {
  const v1::JobSpec& spec = job.spec();
  std::vector<std::string> blocks = {fmt::format("### {}\n", EscapeMarkdown(TitleOf(job)))};
  if (!spec.note().empty()) blocks.push_back("Note: " + EscapeMarkdown(spec.note()) + '\n');
  const Document document = DocumentOf(job);
  bool in_list = false;
  for (const Document::Block& block : document.blocks()) {
    const auto* line = std::get_if<std::string>(&block);
    if (line == nullptr) {
      blocks.push_back(MarkdownTable(std::get<Table>(block)));
      in_list = false;
    } else if (!Trim(*line).empty()) {
      if (!std::exchange(in_list, true)) blocks.emplace_back();
      blocks.back() += fmt::format("- {}\n", EscapeMarkdown(Trim(*line)));
    }
  }
  for (const std::string& warning : job.warnings())
    blocks.push_back("Warning: " + EscapeMarkdown(warning) + '\n');
  if (!job.error().empty()) blocks.push_back("Error:\n\n" + CodeBlock(job.error()));
  if (!spec.command().empty()) blocks.push_back("Command:\n\n" + CodeBlock(spec.command()));
  return Join(blocks, "\n");
}

}  // namespace sumito
