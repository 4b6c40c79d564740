#include "cli/commands/commands.h"

#include <algorithm>
#include <array>

#include "cli/commands/store/store_commands.h"

namespace sumito {
namespace {

struct CommandGroup {
  void (*add)(const Command&, GlobalOptions&);
  std::string_view names;
};

// In the order of --help.
constexpr auto kCommandGroups = std::to_array<CommandGroup>({
    {AddTuningCommands, "train selfplay fit"},
    {AddChoosingCommands, "tune spsa race"},
    {AddDataCommands, "data"},
    {AddMatchCommands, "match sprt tournament bisect"},
    {AddRatingCommands, "ratings stats"},
    {AddAnalyseCommands, "analyse annotate"},
    {AddExploreCommands, "explore layouts"},
    {AddBookCommands, "book"},
    {AddEngineCommands, "engine"},
    {AddJobsCommands, "jobs"},
    {AddClusterCommands, "coordinator worker workers backup"},
    {AddPruneCommand, "prune"},
    {AddVerifyCommand, "verify"},
    {AddDashboardCommand, "dashboard"},
    {AddTokenCommands, "token"},
    {AddCoreCommands, "games perft bench uai"},
    {AddReplayCommand, "replay"},
    {AddPlayCommand, "play"},
});

}  // namespace

void AddCommands(const Command& root, GlobalOptions& global,
                 const std::vector<std::string>& arguments) {
  const auto* named = std::ranges::find_if(kCommandGroups, [&](const CommandGroup& group) {
    return !arguments.empty() && std::ranges::count(Words(group.names), arguments[0]) > 0;
  });
  // A config file is checked against every command.
  const bool configured = std::ranges::any_of(
      arguments, [](const std::string& argument) { return argument.starts_with("--config"); });
  if (named != kCommandGroups.end() && !configured) return named->add(root, global);
  for (const CommandGroup& group : kCommandGroups) group.add(root, global);
}

}  // namespace sumito
