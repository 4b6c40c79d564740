#include "cli/output/reports.h"

#include "cli/output/table.h"
#include "core/text/strings.h"

namespace sumito {
namespace {

double NumberAt(const Json& object, const char* key) {
  return object.contains(key) && object[key].is_number() ? object[key].get<double>() : 0;
}
std::string CountAt(const Json& object, const char* key) {
  return Grouped(std::llround(NumberAt(object, key)));
}
std::string TextAt(const Json& object, const char* key) {
  return object.contains(key) && object[key].is_string() ? Printable(object[key].get<std::string>())
                                                         : "";
}
Json ListAt(const Json& object, const char* key) { return object.value(key, Json::array()); }

std::string EloCell(const Json& player) {
  const std::string bound = TextAt(player, "bound");
  return fmt::format("{}{:+.1f}", bound.empty() ? "" : std::string(bound == "lower" ? "≥ " : "≤ "),
                     NumberAt(player, "elo"));
}

void PrintNotes(const Json& report) {
  for (const Json& note : ListAt(report, "notes"))
    fmt::print("Note: {}\n", Printable(note.get<std::string>()));
}

void PrintMatch(const Json& report) {
  fmt::print("{} against {}: {} games, +{} -{} ={}\n",
             Printable(report["engines"][0].get<std::string>()),
             Printable(report["engines"][1].get<std::string>()), CountAt(report, "games"),
             CountAt(report, "wins"), CountAt(report, "losses"), CountAt(report, "draws"));
  if (NumberAt(report, "games") > 0) PrintElo(report);
}

void PrintTournament(const Json& report) {
  const Json& players = report["players"];
  const bool swiss = report["format"] == "swiss";
  std::vector<std::string> headings = {
      ">#", "Engine", ">Points", ">Games", ">Elo", ">±", swiss ? ">Buchholz" : ">S-B"};
  for (size_t i = 1; i <= players.size(); ++i) headings.push_back(fmt::format(">{}", i));
  Table table(headings);
  for (size_t i = 0; i < players.size(); ++i) {
    const Json& p = players[i];
    std::vector<std::string> row = {
        std::to_string(i + 1),
        TextAt(p, "name"),
        fmt::format("{:.1f}", NumberAt(p, "points")),
        CountAt(p, "games"),
        EloCell(p),
        fmt::format("{:.1f}", NumberAt(p, "elo95")),
        fmt::format("{:.1f}", NumberAt(p, swiss ? "buchholz" : "sonneborn_berger"))};
    for (const Json& cell : report["cross_table"][i])
      row.push_back(cell.is_null() ? "." : fmt::format("{:.1f}", NumberAt(cell, "points")));
    table.Add(row);
  }
  table.Print();
  PrintNotes(report);
}

void PrintBisect(const Json& report) {
  Table table({"Earlier", "Later", ">Games", ">Later's Elo", ">±"});
  for (const Json& step : ListAt(report, "steps")) {
    table.Add({TextAt(step, "earlier"), TextAt(step, "later"), CountAt(step, "games"),
               EloCell(step), fmt::format("{:.1f}", NumberAt(step, "elo95"))});
  }
  table.Print();
}

void PrintTraining(const Json& report) {
  Table table(
      {">Generation", ">Games", ">Nodes", ">Positions", ">Validation loss", ">Gate Elo", ""});
  for (const Json& g : ListAt(report, "generations")) {
    table.Add({CountAt(g, "generation"), CountAt(g, "games"), CountAt(g, "nodes"),
               CountAt(g, "positions"), fmt::format("{:.4f}", NumberAt(g, "validation_loss")),
               fmt::format("{:+.0f}", NumberAt(g, "gate_elo")),
               g["promoted"] == true ? "promoted" : "rejected"});
  }
  table.Print();
  fmt::print("\nThe best version is {}. The ladder, from fresh games:\n", TextAt(report, "best"));
  PrintRatings(report);
}

void PrintFit(const Json& report) {
  if (report.contains("weights")) PrintTerms(report["weights"]);
  fmt::print("{} model on {} positions: loss {:.6f}", TextAt(report, "model"),
             CountAt(report, "positions"), NumberAt(report, "loss"));
  if (report["validation_loss"].is_number())
    fmt::print(", validation loss {:.6f}", NumberAt(report, "validation_loss"));
  fmt::print("\n");
  if (NumberAt(report, "skipped_rows") > 0)
    fmt::print("Skipped {} bad rows\n", CountAt(report, "skipped_rows"));
}

void PrintSpsa(const Json& report) {
  Table table({"Parameter", ">Start", ">Tuned"});
  for (const Json& p : ListAt(report, "parameters")) {
    table.Add({TextAt(p, "name"), fmt::format("{:g}", NumberAt(p, "start")),
               fmt::format("{:g}", report["params"][p["name"].get<std::string>()].get<double>())});
  }
  table.Print();
}

std::string CsvField(std::string text) {
  if (!text.empty() && std::string_view("=+-@\t\r").find(text[0]) != std::string_view::npos)
    text.insert(0, "'");
  if (text.find_first_of(",\"\n\r;") == std::string::npos) return text;
  std::string quoted = "\"";
  for (const char c : text) quoted.append(c == '"' ? 2 : 1, c);
  return quoted + '"';
}

}  // namespace

void PrintElo(const Json& report) {
  const double elo = NumberAt(report, "elo");
  if (report["elo_is_bound"] == true) {
    fmt::print("Elo    {:+.1f}, which is only a bound: one engine took every point\n", elo);
  } else {
    fmt::print("Elo    {:+.1f} ± {:.1f}\n", elo, NumberAt(report, "elo95"));
    fmt::print("nElo   {:+.1f} ± {:.1f}\n", NumberAt(report, "nelo"), NumberAt(report, "nelo95"));
  }
  fmt::print("LOS    {:.1f}%\nPairs  {} (LL, LD, DD or WL, WD, WW)\n",
             100 * NumberAt(report, "los"), DumpJson(report["penta"]));
  if (!report.contains("llr")) return;
  fmt::print("LLR    {:.3f} ({:.2f}, {:.2f}) for {} Elo in [{}, {}]: {}\n", NumberAt(report, "llr"),
             NumberAt(report, "llr_lower"), NumberAt(report, "llr_upper"),
             TextAt(report, "elo_model"), NumberAt(report, "elo0"), NumberAt(report, "elo1"),
             TextAt(report, "verdict"));
}

void PrintRatings(const Json& report) {
  const Json players = ListAt(report, "players");
  const auto heading = [](const Json& p) {
    return TextAt(p, "pool") +
           (p.contains("group") ? fmt::format(" (group {})", CountAt(p, "group")) : "");
  };
  for (size_t first = 0, next = 0; first < players.size(); first = next) {
    if (!heading(players[first]).empty())
      fmt::print("{}{}\n", first > 0 ? "\n" : "", Trim(heading(players[first])));
    Table table({">#", "Engine", ">Elo", ">±", ">Games", ">Points", ">Beats next"});
    for (; next < players.size() && heading(players[next]) == heading(players[first]); ++next) {
      const Json& p = players[next];
      table.Add({std::to_string(next - first + 1), TextAt(p, "name"), EloCell(p),
                 fmt::format("{:.1f}", NumberAt(p, "elo95")), CountAt(p, "games"),
                 fmt::format("{:.1f}", NumberAt(p, "points")),
                 p.contains("los") ? fmt::format("{:.0f}%", 100 * NumberAt(p, "los")) : ""});
    }
    table.Print();
  }
  for (const Json& a : ListAt(report, "advantages")) {
    fmt::print("The first move is worth {:+.1f} ± {:.1f} Elo{}{}\n", NumberAt(a, "elo"),
               NumberAt(a, "elo95"), TextAt(a, "pool").empty() ? "" : " in ", TextAt(a, "pool"));
  }
  PrintNotes(report);
}

void PrintTerms(const Json& weights) {
  Table table({"Term", ">Weight", ">Std. error"});
  for (const Json& term : weights)
    table.Add({TextAt(term, "name"), fmt::format("{:.5g}", NumberAt(term, "value")),
               fmt::format("{:.3g}", NumberAt(term, "error"))});
  table.Print();
}

std::string RatingsAsCsv(const Json& report) {
  std::string csv = "name,elo,elo95,games,points,los,bound,group,pool\n";
  for (const Json& p : report["players"]) {
    csv +=
        fmt::format("{},{:.4f},{:.4f},{},{},{},{},{},{}\n", CsvField(p["name"]), NumberAt(p, "elo"),
                    NumberAt(p, "elo95"), NumberAt(p, "games"), NumberAt(p, "points"),
                    p.contains("los") ? fmt::format("{:.4f}", NumberAt(p, "los")) : "",
                    TextAt(p, "bound"), p.value("group", 1), CsvField(TextAt(p, "pool")));
  }
  return csv;
}

void PrintJobReport(const v1::JobStatus& job) {
  const Json report = ParseJson(job.report_json());
  if (report.contains("penta")) PrintMatch(report);
  if (report.contains("cross_table")) PrintTournament(report);
  if (report.contains("steps")) PrintBisect(report);
  if (report.contains("params")) PrintSpsa(report);
  if (report.contains("loss")) PrintFit(report);
  if (job.spec().has_selfplay() || job.spec().has_bisect())
    fmt::print("{} games: {}\n", Grouped(job.games()), Printable(job.headline()));
  if (job.spec().has_explore())
    fmt::print("The tree {}: {}\n", TextAt(report, "name"), job.headline());
  for (const Json& f : ListAt(report, "forfeits"))
    fmt::print("Forfeits by {}: {} ({})\n", TextAt(f, "engine"), CountAt(f, "games"),
               TextAt(f, "reason"));
  if (report.contains("engine")) fmt::print("Registered as {}\n", TextAt(report, "engine"));
  fmt::print("Job {} {} after {}{}\n", job.id(),
             job.state() == v1::DONE ? "ended" : "is " + TextAt(report, "state"),
             FormatSeconds(job.seconds()),
             report.contains("digest") ? ", digest " + TextAt(report, "digest").substr(0, 16) : "");
  if (report.contains("best")) PrintTraining(report);
}

}  // namespace sumito
