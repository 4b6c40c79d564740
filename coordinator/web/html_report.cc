#include "coordinator/web/html_report.h"

#include "absl/strings/escaping.h"
#include "absl/strings/str_replace.h"
#include "coordinator/web/api/jobs/jobs_api.h"
#include "coordinator/web/assets.h"
#include "core/status/status.h"

namespace sumito {
namespace {

constexpr std::string_view kReportPage = R"(<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy"
      content="default-src 'none'; script-src data: 'unsafe-inline'; style-src data:">
<title>Sumito</title>
{}<script type="importmap">{}</script>
<script type="application/json" id="job">{}</script>
<script type="module">import 'report.js';</script>
<main></main>
</html>
)";

std::string DataUrl(std::string_view type, std::string_view bytes) {
  return fmt::format("data:{};charset=utf-8;base64,{}", type,
                     absl::Base64Escape({bytes.data(), bytes.size()}));
}

// A module at a data: address cannot import by a relative path, but can by a name in the import
// map.
std::string WithBareImports(std::string_view module) {
  constexpr std::string_view kFrom = " from '";
  std::string text;
  for (size_t at = module.find(kFrom); at != std::string_view::npos; at = module.find(kFrom)) {
    text += module.substr(0, at + kFrom.size());
    module.remove_prefix(at + kFrom.size());
    if (module.starts_with('.')) module.remove_prefix(module.rfind('/', module.find('\'')) + 1);
  }
  return text += module;
}

}  // namespace

std::string JobAsHtml(const v1::JobStatus& job) {
  std::string head;
  Json modules;
  for (const auto& [name, bytes] : WebAssets()) {
    if (name.ends_with(".css")) {
      head += fmt::format("<link rel=\"stylesheet\" href=\"{}\">\n", DataUrl("text/css", bytes));
    } else if (name.ends_with(".min.js")) {
      head += fmt::format("<script src=\"{}\"></script>\n", DataUrl("text/javascript", bytes));
    } else if (name.ends_with(".js")) {
      modules["imports"][std::string(name)] = DataUrl("text/javascript", WithBareImports(bytes));
    }
  }
  // No name or title can end the script element that holds it.
  const std::string data = absl::StrReplaceAll(DumpJson(DescribeJobPage(job)), {{"<", "\\u003c"}});
  return fmt::format(kReportPage, head, DumpJson(modules), data);
}

}  // namespace sumito
