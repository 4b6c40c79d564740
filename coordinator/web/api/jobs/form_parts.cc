#include "coordinator/web/api/jobs/form_parts.h"

#include <cmath>
#include <span>

#include "coordinator/jobs/book_compare/book_compare.pb.h"
#include "coordinator/jobs/results/typed.h"
#include "coordinator/jobs/tune/tuned_options.h"
#include "eval/engines/built_in.h"

namespace sumito {
namespace {

// The coordinator never runs a UAI engine, so the form's ranges stand for what it declares. An
// option starts at the value that the engine is given, or else in the middle.
TunedOptions AssumedOptions(const v1::Engine& engine, TunedOptions asked) {
  for (v1::TunedOption& option : asked) {
    for (const v1::Setting& given : engine.external().options()) {
      const std::optional<double> value = ParseNumber<double>(given.value());
      if (value && EqualsIgnoreCase(given.name(), option.name())) option.set_start(*value);
    }
    for (const double value : {option.low(), option.high(), option.start()}) {
      if (value != std::round(value)) option.set_type(v1::TunedOption::REAL);
    }
  }
  return asked;
}

}  // namespace

absl::StatusOr<uint64_t> JobInWord(std::string_view field, std::string_view word) {
  const auto id = ParseNumber<uint64_t>(word.substr(word.starts_with("job:") ? 4 : 0));
  if (id) return *id;
  return BadInput("{} has {}, which is not the number of a job", field, Quote(word));
}

absl::StatusOr<v1::EngineRequest> ReadEngineText(std::string_view text) {
  v1::EngineRequest engine;
  const std::vector<std::string_view> pieces = Split(text, ',');
  engine.set_name(std::string(pieces[0]));
  for (const std::string_view piece : std::span(pieces).subspan(1)) {
    const size_t equals = piece.find('=');
    if (equals == std::string_view::npos)
      return BadInput("{} in {} is not key=value", Quote(piece), Quote(text));
    AddSetting(*engine.mutable_overrides(), Trim(piece.substr(0, equals)),
               Trim(piece.substr(equals + 1)));
  }
  return engine;
}

absl::Status AddTunedOptions(ControlPlane& control, const Parameters& form, FormJob& job) {
  TunedOptions options;
  for (const std::string& line : form.Lines("options")) {
    SUMITO_ASSIGN_OR_RETURN(*options.Add(), ParseOptionArgument(line));
    job.command += " --option " + ShellWord(line);
  }
  v1::JobSpec& spec = job.spec();
  v1::AddEngineRequest wanted;
  wanted.set_game(spec.conditions().rules().game());
  *wanted.mutable_engine() = job.request.engines(0);
  SUMITO_ASSIGN_OR_RETURN(const v1::NamedEngine named, control.ResolveEngine(wanted));
  SUMITO_ASSIGN_OR_RETURN(const TunedOptions declared,
                          named.engine().has_built_in() ? BuiltInOptions(named.engine())
                                                        : AssumedOptions(named.engine(), options));
  SUMITO_RETURN_IF_ERROR(CompleteOptions(declared, options));
  if (spec.has_spsa()) return AddSpsaParameters(options, *spec.mutable_spsa());
  auto tune = Unwrap<v1::TuneSpec>(spec.other());
  *tune.mutable_options() = options;
  Wrap(tune, *spec.mutable_other());
  return absl::OkStatus();
}

absl::Status AddFitData(ControlPlane& /*control*/, const Parameters& form, FormJob& job) {
  const std::string data = form.Text("data");
  for (const std::string_view word : Words(data)) {
    SUMITO_ASSIGN_OR_RETURN(const uint64_t id, JobInWord("data", word));
    job.spec().mutable_fit()->add_data()->set_job(id);
    job.command += fmt::format(" job:{}", id);
  }
  return absl::OkStatus();
}

absl::Status AddComparedBooks(ControlPlane& control, const Parameters& form, FormJob& job) {
  auto compare = Unwrap<v1::BookCompareSpec>(job.spec().other());
  const std::string books = form.Text("books");
  for (const std::string_view word : Words(books)) {
    v1::BookCompareSpec::Book& book = *compare.add_books();
    book.set_name(std::string(word));
    book.set_random(word == "random");
    if (word != "random" && word != "default") {
      v1::JobRequest other;
      SUMITO_ASSIGN_OR_RETURN(const uint64_t id, JobInWord("books", word));
      other.set_id(id);
      SUMITO_ASSIGN_OR_RETURN(const v1::JobStatus holder, control.GetJob(other));
      if (holder.spec().openings().book().empty()) return BadInput("job {} has no book", id);
      book.set_sha256(holder.spec().openings().book());
      book.set_name(fmt::format("sumito-{}-book.txt", id));  // As its page saves it.
    }
    job.command += " " + book.name();
  }
  Wrap(compare, *job.spec().mutable_other());
  return absl::OkStatus();
}

}  // namespace sumito
