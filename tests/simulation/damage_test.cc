// Damage to a store that has every kind of job is harmless or named, and can be repaired.
#include <fmt/format.h>
#include <fmt/ranges.h>
#include <gmock/gmock.h>

#include <cstdlib>
#include <deque>
#include <filesystem>
#include <fstream>

#include "coordinator/catalog/stored_ratings.h"
#include "coordinator/catalog/trees/stored_tree.h"
#include "coordinator/jobs/book_compare/book_compare.pb.h"
#include "coordinator/repair/repair.h"
#include "coordinator/report/job_report.h"
#include "coordinator/store/batch_log.h"
#include "coordinator/store/catalog_tables.h"
#include "coordinator/store/data_directory.h"
#include "coordinator/store/tree_table.h"
#include "core/files/files.h"
#include "eval/storage/digest.h"
#include "eval/storage/packing.h"
#include "tests/simulation/scenarios.h"
#include "tests/simulation/simulated_worker.h"
#include "worker/play/batch_runner.h"

namespace sumito {
namespace {

// By question.
using Answers = std::map<std::string, absl::StatusOr<std::string>>;

bool IsOfAFit(const std::vector<std::string>& named) {
  return std::ranges::any_of(
      named, [](const std::string& what) { return what.starts_with("units 0 to 0 "); });
}

void FillStore(World& world) {
  for (int i = 0; i < 3; ++i) world.AddWorker({.threads = 2});
  Database& database = world.database();
  const std::string book = "x5o/7/7/7/7/7/o5x x 0 1\nx5o/7/7/3-3/7/7/o5x x 0 1\n";
  ASSERT_TRUE(database
                  .Write([&] {
                    v1::Token token;
                    token.set_name("lab");
                    SaveToken(database, Sha256Hex("secret"), token);
                    SaveQuarantine(database, "liar", "it lied");
                    SaveSetting(database, "endpoint", "somewhere");
                    SaveFile(database, Sha256Hex(book), book);
                    return absl::OkStatus();
                  })
                  .ok());
  std::vector<Scenario> scenarios = SmallScenarios();
  v1::BookCompareSpec books;
  books.set_games(4);
  books.add_books()->set_sha256(Sha256Hex(book));
  Wrap(books, *scenarios.emplace_back(Scenario{"books", QuickSpec(), {"greedy", "random"}})
                   .spec.mutable_other());
  for (const Scenario& scenario : scenarios)
    ASSERT_EQ(world.Submit(scenario.spec, scenario.engines).status(), absl::OkStatus());
  ASSERT_TRUE(world.RunJobs(10'000));
  // A paused job has a checkpoint and a reserved name.
  v1::JobSpec endless = QuickSpec();
  AddSpsaParameter(endless);
  endless.mutable_spsa()->set_name("unfinished");
  endless.mutable_spsa()->set_games(1'000'000);
  const uint64_t paused = *world.Submit(endless, {"material"});
  world.Run(4);
  ASSERT_TRUE(world.Change(paused, v1::ChangeJobRequest::PAUSE).ok());
  ASSERT_TRUE(world.RunJobs(100));
}

class DamagedStore : public testing::Test {
 protected:
  using Question = std::function<absl::StatusOr<std::string>(Database&)>;

  void SetUp() override {
    World world(1);
    FillStore(world);
    std::filesystem::create_directory(directory_.path());
    world.database().Run("VACUUM main INTO ?", path_);
    ASSERT_EQ(world.database().TakeError(), absl::OkStatus());
    whole_ = *ReadBytes(path_, 1 << 30);
    for (const uint64_t id : AllJobIds(world.database())) AskAboutJob(id);
    AskAboutTheRest(world.database());
    calm_ = Ask();
    for (const auto& [question, answer] : calm_) ASSERT_EQ(answer.status(), absl::OkStatus());
    ASSERT_THAT(Verify(), testing::IsEmpty());
  }
  void TearDown() override { std::filesystem::remove_all(directory_.path()); }

  void AskAboutJob(uint64_t id) {
    const std::string job = fmt::format("job {}", id);
    questions_[job] = [id](Database& database) -> absl::StatusOr<std::string> {
      SUMITO_ASSIGN_OR_RETURN(const v1::JobStatus status, ReadJob(database, id));
      return DumpJson(DescribeJob(status)) + DumpJson(ReportOf(status));
    };
    questions_[job + "'s games"] = [id](Database& database) -> absl::StatusOr<std::string> {
      std::string all;
      SUMITO_RETURN_IF_ERROR(
          ScanGames(database, id, 0, CountedUnits(database, id), [&](const v1::GameRecords& games) {
            for (v1::GameRecord game : games.games()) {
              game.clear_efforts();  // A game that is played again takes other times.
              all += game.SerializeAsString();
            }
            return absl::OkStatus();
          }));
      return all;
    };
    questions_[job + " resumed"] = [id](Database& database) -> absl::StatusOr<std::string> {
      SUMITO_ASSIGN_OR_RETURN(StoredJob stored, LoadJob(database, id));
      if (IsFinished(stored.status.state()))
        return fmt::format("{}", fmt::join(ChildIds(database, id), " "));
      StoreInputs inputs(database);
      SUMITO_ASSIGN_OR_RETURN(const auto ledger,
                              RebuildJob(database, stored.status, inputs, false));
      DescribeWith(ledger->logic(), stored.status);
      return DumpJson(ReportOf(stored.status));
    };
  }

  void AskAboutTheRest(Database& whole) {
    questions_["jobs"] = [](Database& database) {
      std::string all;
      for (const v1::JobStatus& job : ListJobs(database, 0, 0, 100)) all += job.headline();
      return all;
    };
    questions_["ratings"] = [](Database& database) -> absl::StatusOr<std::string> {
      SUMITO_ASSIGN_OR_RETURN(const v1::RatingList ratings, RateStoredGames(database, {}));
      for (const std::string& note : ratings.notes()) {
        if (note.find("damaged") != std::string::npos) return absl::DataLossError(note);
      }
      return ratings.SerializeAsString();
    };
    questions_["tree"] = [](Database& database) -> absl::StatusOr<std::string> {
      SUMITO_ASSIGN_OR_RETURN(const StoredTree tree, StoredTree::Open(database, "tree"));
      SUMITO_ASSIGN_OR_RETURN(const v1::TreePosition root, tree.Show({}));
      return root.SerializeAsString();
    };
    questions_["whole tree"] = [](Database& database) -> absl::StatusOr<std::string> {
      SUMITO_ASSIGN_OR_RETURN(const StoredTree tree, StoredTree::Open(database, "tree"));
      std::string all = std::to_string(TreeNames(database).size());
      tree.ForEachNode([&](const TreeNode& node) { all += AsBytes<TreeNode>({&node, 1}); });
      return all;
    };
    questions_["engines"] = [](Database& database) {
      std::string all;
      for (const v1::NamedEngine& named : AllEngines(database)) all += named.SerializeAsString();
      return all;
    };
    for (const v1::NamedEngine& named : AllEngines(whole)) {
      questions_["engine " + named.engine().name()] = [named](Database& database) {
        return FindEngine(database, named.engine().name())
            .value_or(v1::NamedEngine())
            .SerializeAsString();
      };
    }
    for (const std::string& sha256 : AllFiles(whole))
      questions_["file " + sha256] = [sha256](Database& database) {
        return LoadFile(database, sha256);
      };
    questions_["the small tables"] = [](Database& database) {
      std::string all = LoadSetting(database, "endpoint") +
                        std::to_string(FindReservation(database, "unfinished", false));
      for (const auto& [hash, token] : AllTokens(database)) all += hash + token.SerializeAsString();
      for (const auto& [worker, reason] : AllQuarantined(database)) all += worker + reason;
      return all;
    };
  }

  Answers Ask() const {
    Answers answers;
    const auto database = directory_.OpenForReading();
    for (const auto& [name, question] : questions_) {
      absl::StatusOr<std::string>& answer = answers[name];
      const auto ask = [&, &asked = question] { return (answer = asked(**database)).status(); };
      if (absl::Status status = database.ok() ? (*database)->Read(ask) : database.status();
          !status.ok())
        answer = status;
    }
    return answers;
  }

  std::vector<std::string> Verify() const {
    const auto database = directory_.OpenForReading();
    if (!database.ok()) return {MessageOf(database.status())};
    std::vector<std::string> named;
    for (const Damage& damage : FindDamage(**database)) named.push_back(damage.what);
    return named;
  }

  // Returns whether the store is whole afterwards, with nothing removed.
  bool Repair() const {
    const auto database = Database::Open(path_, /*writable=*/true);
    (*database)->RunScript("PRAGMA synchronous = OFF;");
    if (!UpgradeStore(**database).ok()) return false;
    FileCache files("", [&](const std::string& sha256) { return LoadFile(**database, sha256); });
    PlayerPool players(files, {});
    const std::atomic<bool> never = false;
    const RepairReport report = RepairStore(
        **database, [&](const v1::Batch& batch) { return RunBatch(batch, players, never, never); });
    return report.remaining.empty() && report.notes.empty() && report.dropped.empty();
  }

  void Restore(const std::string& bytes) const { std::ofstream(path_, std::ios::binary) << bytes; }

  // Each of these three returns what it did.
  std::string FlipBitOfFile(Random& random) const {
    std::string bytes = whole_;
    // Most of the file's zeros are unused space.
    size_t at = 0;
    do {
      at = random.Below(static_cast<uint32_t>(bytes.size()));
    } while (bytes.substr(at, 16) == std::string(16, '\0'));
    bytes[at] = static_cast<char>(bytes[at] ^ 1 << random.Below(8));
    Restore(bytes);
    return fmt::format("flipped a bit of byte {}", at);
  }

  std::string ChangeRow(Random& random, bool drop) const {
    Restore(whole_);
    const std::unique_ptr<Database> other = *Database::Open(path_, /*writable=*/true);
    other->RunScript("PRAGMA synchronous = OFF;");
    // Statements are known by their text's address, so each text lasts as long as the connection.
    std::deque<std::string> texts;
    const auto pick = [&](const std::string& sql) {
      std::vector<std::string> values;
      for (Database::Rows rows = other->Query(texts.emplace_back(sql).c_str()); rows.Next();)
        values.emplace_back(rows.Bytes(0));
      return values.empty() ? "" : values[random.Below(static_cast<uint32_t>(values.size()))];
    };
    std::string table;
    std::string row;
    while (row.empty()) {
      table = random.Below(3) == 0 ? "batches"
                                   : pick("SELECT name FROM sqlite_schema WHERE type = 'table'");
      row = pick(table == "checksums" ? "SELECT format('kind = %d AND key = %Q AND subkey = %d', "
                                        "kind, key, subkey) FROM checksums"
                                      : "SELECT 'rowid = ' || rowid FROM " + table);
    }
    if (drop) {
      other->RunScript(fmt::format("DELETE FROM {} WHERE {};", table, row));
      return fmt::format("{}: dropped {}", table, row);
    }
    const std::string column = pick(fmt::format("SELECT name FROM pragma_table_info('{}')", table));
    const std::string type =
        pick(fmt::format("SELECT typeof({}) FROM {} WHERE {}", column, table, row));
    std::string value = pick(fmt::format("SELECT {} FROM {} WHERE {}", column, table, row));
    if (type == "integer") {
      value = std::to_string(std::stoll(value) ^ int64_t{1} << random.Below(8));
    } else if (!value.empty()) {
      char& byte = value[random.Below(static_cast<uint32_t>(value.size()))];
      byte = static_cast<char>(byte ^ 1 << random.Below(8));
    }
    texts.push_back(fmt::format("UPDATE OR REPLACE {} SET {} = CAST(? AS {}) WHERE {}", table,
                                column, type == "null" ? "blob" : type, row));
    other->Run(texts.back().c_str(), Blob{value});
    return fmt::format("{}: flipped a bit of {} at {}", table, column, row);
  }

  // Returns how many answers were refused.
  int ExpectNoneWrong(const Answers& answers) const {
    int refused = 0;
    for (const auto& [question, answer] : answers) {
      refused += answer.ok() ? 0 : 1;
      EXPECT_FALSE(absl::IsNotFound(answer.status())) << question << ": " << answer.status();
      EXPECT_TRUE(!answer.ok() || *answer == *calm_.at(question)) << question << " changed";
    }
    return refused;
  }

  const DataDirectory directory_{std::filesystem::temp_directory_path() /
                                 ("sumito-" + SecretHex(8))};
  const std::string path_ = directory_.File("sumito.db");
  std::string whole_;
  std::map<std::string, Question> questions_;
  Answers calm_;
};

TEST_F(DamagedStore, NeverChangesAnAnswerSilently) {
  const char* wanted = std::getenv("SUMITO_DAMAGE_TRIALS");
  const int trials = wanted != nullptr ? std::stoi(wanted) : 60;
  std::map<std::string, int> counts;
  for (int seed = 0; seed < trials; ++seed) {
    Random random(seed);
    const std::string done =
        seed % 3 == 0 ? FlipBitOfFile(random) : ChangeRow(random, seed % 3 == 1);
    SCOPED_TRACE(fmt::format("seed {}: {}", seed, done));
    const int refused = ExpectNoneWrong(Ask());
    if (Verify().empty()) {
      EXPECT_EQ(refused, 0);
      ++counts["harmless"];
    } else if (Repair()) {
      EXPECT_EQ(ExpectNoneWrong(Ask()), 0);
      ++counts["named and repaired"];
    } else {
      // A fit's one unit is not played again.
      EXPECT_TRUE(!done.starts_with("batches") || IsOfAFit(Verify()))
          << testing::PrintToString(Verify());
      ++counts["named"];
    }
  }
  EXPECT_GT(counts["named and repaired"], trials / 3);
  for (const auto& [outcome, count] : counts) fmt::print("{}: {}\n", outcome, count);
}

// A row that is in the way stands for any write that fails for one job alone.
TEST(Writes, ThatFailForOneJobLeaveTheOthersRunning) {
  World world(1);
  world.AddWorker({.threads = 2});
  const Scenario match = SmallScenarios().front();
  const uint64_t blocked = *world.Submit(match.spec, match.engines);
  const uint64_t unsaved = *world.Submit(match.spec, match.engines);
  const uint64_t healthy = *world.Submit(match.spec, match.engines);
  world.database().RunScript(fmt::format(
      "CREATE TEMP TRIGGER a BEFORE INSERT ON batches WHEN new.job = {} BEGIN SELECT RAISE(ABORT, "
      "'in the way'); END; CREATE TEMP TRIGGER b BEFORE UPDATE ON jobs WHEN new.id = {} BEGIN "
      "SELECT RAISE(ABORT, 'in the way'); END;",
      blocked, unsaved));
  ASSERT_TRUE(world.RunJobs(1000));
  EXPECT_THAT(world.Status(blocked).error(), testing::HasSubstr("in the way"));
  EXPECT_EQ(world.Status(unsaved).state(), v1::INTERRUPTED);
  EXPECT_EQ(world.Status(healthy).state(), v1::DONE);
  world.database().RunScript("DROP TRIGGER a; DROP TRIGGER b;");
  for (const uint64_t job : {blocked, unsaved}) {
    ASSERT_TRUE(world.Change(job, v1::ChangeJobRequest::RESUME).ok());
    ASSERT_TRUE(world.RunJobs(1000));
    EXPECT_EQ(world.Answer(job), world.Answer(healthy));
  }
}

}  // namespace
}  // namespace sumito
