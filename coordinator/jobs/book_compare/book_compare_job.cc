// Which book separates two engines in the fewest games: one match step for each.
#include <algorithm>
#include <cmath>

#include "coordinator/jobs/book_compare/book_compare.pb.h"
#include "coordinator/jobs/match/match.pb.h"
#include "coordinator/jobs/playing/openings.h"
#include "coordinator/jobs/results/typed.h"
#include "coordinator/jobs/spec.h"
#include "coordinator/stats/choosing/intervals.h"

namespace sumito {
namespace {

using BookRow = v1::BookCompareResult::Row;

// The games needed to reach a verdict fall with the square of normalized Elo.
void CompareWithFirst(const BookRow& first, BookRow& row) {
  const auto size = [](const BookRow& r) { return std::max(1e-3, std::abs(r.nelo())); };
  const double ratio = std::pow(size(first) / size(row), 2);
  const double error = std::hypot(first.nelo95() / size(first), row.nelo95() / size(row));
  const double spread = &row == &first ? 1 : std::exp(std::min(20.0, 2 * error));
  row.set_games_ratio(ratio);
  row.set_games_ratio_known(std::abs(first.nelo()) > first.nelo95());
  row.set_games_ratio_low(ratio / spread);
  row.set_games_ratio_high(ratio * spread);
}

class BookCompareJob final : public Job {
 public:
  BookCompareJob(const v1::JobSpec& spec, const Variant& variant)
      : Job(spec), asked_(Unwrap<v1::BookCompareSpec>(spec.other())), sides_(variant.sides()) {}

  StepPlan PlanSteps(double /*seconds*/) override {
    StepPlan plan;
    for (int book = 0; book < asked_.books_size(); ++book) {
      if (FindStep(StepName(book)) != nullptr) continue;
      v1::JobSpec& step = AddStep(StepName(book), plan).spec;
      *step.mutable_engines() = spec().engines();
      step.set_title(asked_.books(book).name());
      step.mutable_openings()->set_book(asked_.books(book).sha256());
      if (asked_.books(book).random()) step.mutable_openings()->set_method(v1::Openings::RANDOM);
      step.mutable_match()->set_games(asked_.games());
    }
    plan.done = plan.steps.empty() && unfinished_steps() == 0;
    return plan;
  }

 private:
  static std::string StepName(int book) { return fmt::format("book-{}", book + 1); }

  void Report(v1::JobStatus& status) const override {
    v1::BookCompareResult result;
    while (const v1::JobStatus* step = FinishedStep(StepName(result.books_size()))) {
      const auto match = Unwrap<v1::MatchResult>(step->result());
      BookRow& row = *result.add_books();
      row.set_book(step->spec().title());
      row.set_job(step->id());
      row.set_games(step->games());
      row.set_elo(match.estimate().elo());
      row.set_nelo(match.estimate().nelo());
      Pentanomial units{};
      std::ranges::copy(match.estimate().penta(), units.begin());
      row.set_nelo95(NormalizedEloMargin(units, row.nelo(), sides_));
      row.set_decided_by_opening(static_cast<double>(match.decided_by_opening()) /
                                 static_cast<double>(step->units()));
      CompareWithFirst(result.books(0), row);
      for (const std::string& warning : step->warnings())
        status.add_warnings(fmt::format("{}: {}", row.book(), warning));
    }
    if (result.books_size() == asked_.books_size())
      result.set_best(std::ranges::min_element(result.books(), {}, &BookRow::games_ratio)->book());
    Wrap(result, *status.mutable_result());
    status.set_progress(static_cast<double>(games_of_steps()) /
                        static_cast<double>(asked_.games() * asked_.books_size()));
    status.set_headline(result.has_best() ? result.best() + " needs the fewest games"
                                          : fmt::format("{} of {} books", result.books_size(),
                                                        asked_.books_size()));
  }

  v1::BookCompareSpec asked_;
  int sides_;
};

absl::Status ResolveBookCompare(v1::JobSpec& spec, const Variant& variant, JobInputs& inputs) {
  const auto asked = Unwrap<v1::BookCompareSpec>(spec.other());
  if (asked.books().empty() || asked.books_size() > 256)
    return BadInput("book compare takes from 1 to 256 books");
  for (const v1::BookCompareSpec::Book& book : asked.books()) {
    v1::JobSpec match = spec;
    match.mutable_openings()->set_book(book.sha256());
    SUMITO_RETURN_IF_ERROR(Within(book.name(), CheckOpenings(match, variant, inputs)));
  }
  return CheckGames(asked.games());
}

JobReferences ComparedBooks(const v1::JobSpec& spec) {
  const auto asked = Unwrap<v1::BookCompareSpec>(spec.other());
  JobReferences references;
  for (const v1::BookCompareSpec::Book& book : asked.books()) {
    if (!book.sha256().empty()) references.files.push_back(book.sha256());
  }
  return references;
}

void PrintBookCompare(const v1::JobStatus& job, Document& out) {
  const auto result = Unwrap<v1::BookCompareResult>(job.result());
  Table table({"Book", ">Games", ">Elo", ">nElo", ">±", ">Decided by opening", ">Games needed",
               "95% interval"});
  for (const BookRow& row : result.books()) {
    const bool known = row.games_ratio_known();
    table.Add({row.book(), Grouped(row.games()), fmt::format("{:+.1f}", row.elo()),
               fmt::format("{:+.1f}", row.nelo()), fmt::format("{:.1f}", row.nelo95()),
               fmt::format("{:.1f}%", 100 * row.decided_by_opening()),
               known ? fmt::format("{:.2f}x", row.games_ratio()) : "unknown",
               table.rows.empty() || !known ? ""
                                            : fmt::format("{:.2f} to {:.2f}", row.games_ratio_low(),
                                                          row.games_ratio_high())});
  }
  out.Add(std::move(table));
}

}  // namespace

extern const JobKind kBookCompareKind = {
    .name = "book compare",
    .matches = [](const v1::JobSpec& spec) { return Holds<v1::BookCompareSpec>(spec.other()); },
    .result_type = v1::BookCompareResult::descriptor,
    .units = JobKind::Units::kNone,
    .min_engines = 2,
    .max_engines = 2,
    .resolve = ResolveBookCompare,
    .start = StartPlain<BookCompareJob>,
    .print = PrintBookCompare,
    .references = ComparedBooks};

}  // namespace sumito
