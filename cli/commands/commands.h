// Every command. Each function declares some, with their options and what they do.
#pragma once

#include "cli/parsing/shared_options.h"

namespace sumito {

// Those that `arguments` may need. Declaring them all would take a quarter of the time to start.
void AddCommands(const Command& root, GlobalOptions& global,
                 const std::vector<std::string>& arguments);

void AddTuningCommands(const Command& root, GlobalOptions& global);
void AddChoosingCommands(const Command& root, GlobalOptions& global);
void AddDataCommands(const Command& root, GlobalOptions& global);
void AddMatchCommands(const Command& root, GlobalOptions& global);
void AddRatingCommands(const Command& root, GlobalOptions& global);
void AddAnalyseCommands(const Command& root, GlobalOptions& global);
void AddExploreCommands(const Command& root, GlobalOptions& global);
void AddBookCommands(const Command& root, GlobalOptions& global);
void AddEngineCommands(const Command& root, GlobalOptions& global);
void AddJobsCommands(const Command& root, GlobalOptions& global);
void AddClusterCommands(const Command& root, GlobalOptions& global);
void AddVerifyCommand(const Command& root, GlobalOptions& global);
void AddDashboardCommand(const Command& root, GlobalOptions& global);
void AddTokenCommands(const Command& root, GlobalOptions& global);
void AddCoreCommands(const Command& root, GlobalOptions& global);
void AddReplayCommand(const Command& root, GlobalOptions& global);
void AddPlayCommand(const Command& root, GlobalOptions& global);

}  // namespace sumito
