// The options that describe a sequential test.
#pragma once

#include "cli/parsing/command.h"
#include "sumito/v1/job.pb.h"

namespace sumito {

inline void AddSprtOptions(const Command& command, v1::SprtBounds* bounds) {
  bounds->set_elo1(5);
  command.Number("--elo0 X", "H0: the first engine is this much stronger (default 0)", bounds,
                 &v1::SprtBounds::set_elo0);
  command.Number("--elo1 X", "H1: it is this much stronger (default 5)", bounds,
                 &v1::SprtBounds::set_elo1);
  command.Choice("--elo-model", {"normalized", "logistic"},
                 "The scale of those two (default normalized)",
                 [bounds](int choice) { bounds->set_logistic(choice == 1); });
  command.Positive("--alpha X", "The chance of H1 when H0 holds (default 0.05)", bounds,
                   &v1::SprtBounds::set_alpha);
  command.Positive("--beta X", "The chance of H0 when H1 holds (default 0.05)", bounds,
                   &v1::SprtBounds::set_beta);
}

}  // namespace sumito
