// The reports that --json prints, as text.
#pragma once

#include <string>

#include "coordinator/stats/report.h"
#include "sumito/v1/job.pb.h"

namespace sumito {

void PrintJobReport(const v1::JobStatus& job);

// These take part of a report.
void PrintElo(const Json& report);
void PrintRatings(const Json& report);
void PrintTerms(const Json& weights);

// A name that a spreadsheet would run as a formula starts with an apostrophe.
std::string RatingsAsCsv(const Json& report);

}  // namespace sumito
