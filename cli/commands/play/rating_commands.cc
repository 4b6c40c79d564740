#include "cli/client/session.h"
#include "cli/commands/commands.h"
#include "cli/commands/play/sprt_options.h"
#include "cli/output/table.h"
#include "coordinator/jobs/results/statistics.h"
#include "coordinator/stats/pgn_results.h"
#include "core/files/files.h"

namespace sumito {
namespace {

struct RatingsCommand {
  GlobalOptions& global;
  v1::RatingsRequest request;
  std::vector<std::string> files;
  FirstPlayer first_player = FirstPlayer::kUnknown;
  std::string csv;

  absl::Status SetAnchor(const std::string& text) {
    const size_t equals = text.rfind('=');
    const std::optional<double> elo =
        equals == std::string::npos ? 0 : ParseNumber<double>(text.substr(equals + 1));
    if (!elo || equals == 0) return BadInput("{} is not NAME=ELO", Quote(text));
    request.set_anchor(ToUtf8(text.substr(0, equals)));
    request.set_anchor_elo(*elo);
    return absl::OkStatus();
  }

  absl::StatusOr<v1::RatingList> Rate() const {
    if (files.empty()) {
      SUMITO_ASSIGN_OR_RETURN(const auto session, Session::Open(global, Session::Need::kRead));
      SUMITO_ASSIGN_OR_RETURN(const v1::Report report, session->GetRatings(request));
      return ParseResult<v1::RatingList>(report.json());
    }
    SUMITO_ASSIGN_OR_RETURN(const PgnResults results,
                            ReadPgnResults(files, first_player, request.pool()));
    SUMITO_ASSIGN_OR_RETURN(v1::RatingList report,
                            RatePools(results.pools, {request.first_move_advantage(),
                                                      request.anchor(), request.anchor_elo()}));
    for (const std::string& note : results.notes) report.add_notes(ToUtf8(note));
    for (const std::string& warning : results.warnings) {
      Note("warning: " + warning);
      report.add_warnings(ToUtf8(warning));
    }
    return report;
  }

  CommandResult Run() const {
    SUMITO_ASSIGN_OR_RETURN(const v1::RatingList report, Rate());
    if (!csv.empty() && csv != "-") SUMITO_RETURN_IF_ERROR(WriteBytes(csv, RatingsAsCsv(report)));
    if (global.json) {
      PrintJson(ToJson(report));
    } else if (csv == "-") {
      fmt::print("{}", RatingsAsCsv(report));
    } else if (report.players().empty()) {
      fmt::print("There are no rated games yet: a match, a test or a tournament makes some.\n");
    } else {
      Document text;
      PrintRatings(report, text);
      Print(text);
    }
    return kExitOk;
  }
};

void AddRatings(const Command& root, GlobalOptions& global) {
  const Command command =
      root.Subcommand("ratings", "Rate every stored version, or the players in PGN files",
                      "sumito ratings games.pgn --anchor base=0");
  const std::shared_ptr<RatingsCommand> ratings(new RatingsCommand{global});
  v1::RatingsRequest* request = &ratings->request;
  command.Texts("FILE", "PGN files (default: the store)", ratings->files);
  command.Text("--game NAME", "Only this game, from the store", *request->mutable_game());
  command.Option("--anchor NAME=ELO", "Fix one player, and measure margins from it",
                 [ratings](const std::string& text) { return ratings->SetAnchor(text); });
  command.Flag("--advantage", "Also fit what the first move is worth",
               [request] { request->set_first_move_advantage(true); });
  command.Flag("--pool", "Rate games of different limits and rule options together",
               [request] { request->set_pool(true); });
  command.Choice("--first-player", {"black", "white"},
                 "Who 1-0 means, where there is no Winner tag", [ratings](int choice) {
                   ratings->first_player = choice == 0 ? FirstPlayer::kBlack : FirstPlayer::kWhite;
                 });
  command.Text("--csv FILE", "Write CSV; - is standard output", ratings->csv);
  global.AddAll(command);
  command.OnRun([ratings] { return ratings->Run(); });
}

struct StatsCommand {
  GlobalOptions& global;
  Pentanomial pentanomial{};
  v1::SprtBounds bounds;

  absl::Status SetPentanomial(const std::string& text) {
    const std::vector<std::string_view> fields = Split(text, ',');
    if (fields.size() != pentanomial.size())
      return BadInput("{} has {} counts, not five", Quote(text), fields.size());
    for (size_t i = 0; i < fields.size(); ++i) {
      const std::optional<uint64_t> count = ParseNumber<uint64_t>(fields[i]);
      if (!count || *count > 1'000'000'000'000)
        return BadInput("{} is not a count of pairs", Quote(fields[i]));
      pentanomial[i] = *count;
    }
    return pentanomial == Pentanomial() ? BadInput("there are no pairs") : absl::OkStatus();
  }

  CommandResult Run() {
    const UnitScores scores(pentanomial);
    ResolveSprt(bounds);
    const Sprt sprt = SprtOf(bounds);
    SUMITO_RETURN_IF_ERROR(sprt.Check());
    v1::StatsResult result;
    result.set_games(2 * scores.units());
    *result.mutable_estimate() = EloResultOf(scores);
    *result.mutable_sprt() = SprtResultOf(sprt, sprt.Llr(scores));
    Document text;
    PrintElo(result.estimate(), text);
    PrintSprt(result.sprt(), text);
    global.json ? PrintJson(ToJson(result)) : Print(text);
    return kExitOk;
  }
};

void AddStats(const Command& root, GlobalOptions& global) {
  const Command command =
      root.Subcommand("stats", "Work out Elo and the log-likelihood ratio from counts of pairs",
                      "sumito stats --penta 20,0,50,0,30 --elo0 0 --elo1 10");
  const std::shared_ptr<StatsCommand> stats(new StatsCommand{global});
  command
      .Option("--penta LL,LD,DD,WD,WW", "Pairs by score",
              [stats](const std::string& text) { return stats->SetPentanomial(text); })
      .Required();
  AddSprtOptions(command, &stats->bounds);
  global.AddJson(command);
  command.OnRun([stats] { return stats->Run(); });
}

}  // namespace

void AddRatingCommands(const Command& root, GlobalOptions& global) {
  AddRatings(root, global);
  AddStats(root, global);
}

}  // namespace sumito
