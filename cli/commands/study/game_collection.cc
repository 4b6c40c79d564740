#include "cli/commands/study/game_collection.h"

#include "cli/client/job_outputs.h"
#include "cli/output/table.h"
#include "coordinator/jobs/trees/imported_games.h"
#include "coordinator/report/game_pgn.h"
#include "core/games/games.h"
#include "core/random/random.h"

namespace sumito {
namespace {

constexpr size_t kGamesFileBytes = 2 << 20;
constexpr uint64_t kMaxNotedSkips = 10;

// Of what a copy of the record in another file would share with it.
uint64_t FingerprintOfRecord(const GameText& text, const v1::ImportedGames::Game& game) {
  uint64_t hash = Fingerprint(game.moves(), Fingerprint(game.start(), game.winners()));
  for (const std::string& player : RecordedPlayers(text)) hash = Fingerprint(player, hash);
  for (const std::string_view name : {"Event", "Date", "Round"}) {
    const std::string_view value = text.Tag(name);
    const bool known = value.find_first_not_of("?.-") != std::string_view::npos;
    hash = Fingerprint(known ? value : "", hash);
  }
  return hash;
}

}  // namespace

absl::Status GameCollection::AddFile(const std::string& path) {
  std::vector<std::string> titles;
  SUMITO_ASSIGN_OR_RETURN(PgnReader reader, PgnReader::Open(path, titles));
  for (const std::string& title : titles) Note(title);
  const uint64_t before = games_ + skipped_;
  repeats_.clear();
  SUMITO_RETURN_IF_ERROR(Read(reader));
  return games_ + skipped_ > before ? absl::OkStatus() : BadInput("{}: found no games", path);
}

// By way of PGN, so that a job's games and an export of them are the same games.
absl::Status GameCollection::AddJob(Session& session, uint64_t id) {
  SUMITO_ASSIGN_OR_RETURN(const v1::JobStatus job, session.GetJob(id));
  if (job.state() != v1::DONE)
    Note(fmt::format("job {} has not finished; these are its games so far", id));
  const std::string name = fmt::format("job:{}", id);
  uint64_t index = 0;
  repeats_.clear();
  SUMITO_RETURN_IF_ERROR(ForEachGames(
      session, job, [&](const v1::JobStatus& part, const v1::GameRecords& games) -> absl::Status {
        std::string pgn;
        for (const v1::GameRecord& game : games.games()) {
          SUMITO_ASSIGN_OR_RETURN(const std::string text, StoredGameAsPgn(part, index++, game, {}));
          pgn += text;
        }
        PgnReader reader{LineReader(ByteStream::OfText(name, std::move(pgn)))};
        return Read(reader);
      }));
  return index > 0 ? absl::OkStatus() : BadInput("job {} has no games", id);
}

absl::Status GameCollection::Read(PgnReader& reader) {
  SUMITO_ASSIGN_OR_RETURN(const RecordDefaults defaults, options_.ToRecordDefaults());
  if (with_text_) reader.KeepSource();
  for (GameText text; reader.Next(text);) {
    const absl::Status added = Add(text, defaults);
    if (added.ok()) continue;
    if (with_text_) NewGame(text.source().size()).set_text(text.source());
    if (++skipped_ <= kMaxNotedSkips)
      Note(fmt::format("{}:{}: skipped a game: {}", reader.path(), text.line(), MessageOf(added)));
  }
  return reader.status();
}

absl::Status GameCollection::CheckRules(const GameState& game) {
  const GameInfo& info = game.rules().info();
  if (info.seats > 2) return BadInput("it is {}, which has more than two players", info.name);
  if (!info.has_blocked_rule) return absl::OkStatus();
  const std::string blocked(BlockedRuleName(game.start().blocked_rule));
  if (options_.rules.blocked().empty()) options_.rules.set_blocked(blocked);
  if (EqualsIgnoreCase(options_.rules.blocked(), blocked)) return absl::OkStatus();
  return BadInput("it is played with --blocked {}, not {}", blocked, options_.rules.blocked());
}

absl::Status GameCollection::Add(const GameText& text, const RecordDefaults& defaults) {
  const absl::StatusOr<const Rules*> rules = FindGame(options_.rules.game());
  SUMITO_ASSIGN_OR_RETURN(const GameState played, options_.rules.game().empty() || !rules.ok()
                                                      ? ReplayText(text, defaults)
                                                      : ReplayTextOf(**rules, text, defaults));
  SUMITO_RETURN_IF_ERROR(CheckRules(played));
  options_.rules.set_game(std::string(played.rules().name()));
  v1::ImportedGames::Game& game =
      NewGame(100 + played.moves().size_bytes() + 2 * text.source().size());
  ImportMoves(text, played, game);
  // A source that has the same record twice has two games.
  const uint64_t record = FingerprintOfRecord(text, game);
  game.set_identity(Mix(record, repeats_[record]++));
  ++starts_[game.start()];
  ++games_;
  if (with_text_) ImportText(text, defaults.notation, game);
  return absl::OkStatus();
}

v1::ImportedGames::Game& GameCollection::NewGame(size_t bytes) {
  if (files_.empty() || last_file_bytes_ >= kGamesFileBytes) {
    files_.emplace_back().set_version(kImportedGamesVersion);
    last_file_bytes_ = 0;
  }
  last_file_bytes_ += bytes;
  return *files_.back().add_games();
}

uint64_t GameCollection::GamesFrom(const std::string& fen) const {
  const auto found = starts_.find(fen);
  return found != starts_.end() ? found->second : 0;
}

GameOptions GameCollection::UsualGame() const {
  GameOptions usual = {.rules = options_.rules};
  const absl::StatusOr<const Rules*> rules = FindGame(options_.rules.game());
  if (!rules.ok()) return usual;
  uint64_t most = 0;
  for (const Layout& layout : (*rules)->info().layouts) {
    const std::string fen = (*rules)->FormatPosition(*(*rules)->ParsePosition(layout.fen));
    if (GamesFrom(fen) <= most) continue;
    most = GamesFrom(fen);
    usual.fen = fen;
  }
  for (const auto& [fen, games] : starts_) {
    if (2 * games > games_) usual.fen = fen;
  }
  return usual;
}

std::vector<std::string> GameCollection::Files() const {
  std::vector<std::string> files;
  files.reserve(files_.size());
  for (const v1::ImportedGames& file : files_) files.push_back(file.SerializeAsString());
  return files;
}

}  // namespace sumito
