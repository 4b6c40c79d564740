// Every command. Each function declares some, with their options and what they do.
#pragma once

#include "cli/parsing/shared_options.h"

namespace sumito {

// train, selfplay and fit.
void AddTuningCommands(const Command& root, GlobalOptions& global);
// tune, spsa and race.
void AddChoosingCommands(const Command& root, GlobalOptions& global);
void AddDataCommands(const Command& root, GlobalOptions& global);
// match, sprt, tournament and bisect.
void AddMatchCommands(const Command& root, GlobalOptions& global);
// ratings and stats.
void AddRatingCommands(const Command& root, GlobalOptions& global);
// analyse and annotate.
void AddAnalyseCommands(const Command& root, GlobalOptions& global);
// explore and layouts.
void AddExploreCommands(const Command& root, GlobalOptions& global);
void AddBookCommands(const Command& root, GlobalOptions& global);
void AddEngineCommands(const Command& root, GlobalOptions& global);
void AddJobsCommands(const Command& root, GlobalOptions& global);
// coordinator, worker, workers and backup.
void AddClusterCommands(const Command& root, GlobalOptions& global);
void AddVerifyCommand(const Command& root, GlobalOptions& global);
void AddDashboardCommand(const Command& root, GlobalOptions& global);
void AddTokenCommands(const Command& root, GlobalOptions& global);
// games, perft, bench and uai.
void AddCoreCommands(const Command& root, GlobalOptions& global);
void AddReplayCommand(const Command& root, GlobalOptions& global);
void AddPlayCommand(const Command& root, GlobalOptions& global);

}  // namespace sumito
