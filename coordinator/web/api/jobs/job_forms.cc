#include "coordinator/web/api/jobs/job_forms.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/text_format.h>

#include <algorithm>

#include "absl/strings/str_replace.h"
#include "coordinator/catalog/jobs/repeats.h"
#include "coordinator/jobs/job_kind.h"
#include "coordinator/web/api/jobs/annotations.h"
#include "coordinator/web/api/jobs/form_parts.h"
#include "eval/records/limits.h"

namespace sumito {
namespace {

using google::protobuf::FieldDescriptor;
using google::protobuf::Message;

struct FormField {
  std::string name;
  // In the kind's spec, with dots. Empty means `name`.
  std::string path;
  // Empty means that of `name`.
  std::string flag;
};

struct FormKind {
  std::string name;
  // A JobSpec in text form, with the values that the command starts from.
  std::string spec;
  std::vector<FormField> fields;
  // The engine where the form names none, and the flag that names another.
  std::string usual_engine;
  std::string engine_flag;
  // Reads the fields that are not single values.
  absl::Status (*complete)(ControlPlane&, const Parameters&, FormJob&) = nullptr;
};

const std::vector<FormKind>& FormKinds() {
  static const std::vector<FormKind> kKinds = {
      {"match", "match { games: 1000 }", {{"games"}, {"until_elo95"}}},
      {"sprt",
       "match { sprt { elo1: 5 } }",
       {{"elo0", "sprt.elo0"}, {"elo1", "sprt.elo1"}, {"games", "", "--max-games"}}},
      {"tournament", "tournament { games: 100 }", {{"format"}, {"games"}, {"rounds"}}},
      {"race", "other { type: 'sumito.v1.RaceSpec' }", {{"margin"}, {"confidence"}, {"games"}}},
      {"bisect", "bisect {}", {{"elo"}, {"confidence"}, {"max_games"}}},
      {"tune",
       "other { type: 'sumito.v1.TuneSpec' }",
       {{"all"}, {"games"}, {"name"}},
       "",
       "",
       AddTunedOptions},
      {"spsa", "spsa {}", {{"games"}, {"name"}}, "", "", AddTunedOptions},
      {"train",
       "train {}",
       {{"generations"},
        {"budget", "budget_seconds"},
        {"games"},
        {"gate_games"},
        {"model", "fit.model"},
        {"name"}},
       "material",
       "--from"},
      {"selfplay", "selfplay { games: 1000 }", {{"games"}}, "default"},
      {"fit", "fit {}", {{"model", "settings.model"}, {"name"}}, "material", "--from", AddFitData},
      {"explore",
       "explore {}",
       {{"positions"}, {"playouts"}, {"max_ply"}, {"name"}, {"line"}, {"follow_games"}, {"solve"}},
       "default"},
      {"analyse", "other { type: 'sumito.v1.AnalyseSpec' }", {{"line"}, {"multipv"}}, "default"},
      {"annotate",
       "other { type: 'sumito.v1.AnnotateSpec' }",
       {},
       "default",
       "--engine",
       AddAnnotatedGames},
      {"layouts", "other { type: 'sumito.v1.LayoutsSpec' }", {{"games"}}, "default"},
      {"book compare",
       "other { type: 'sumito.v1.BookCompareSpec' }",
       {{"games"}},
       "",
       "",
       AddComparedBooks}};
  return kKinds;
}

absl::Status SetEnum(const std::string& name, const std::string& text, const FieldDescriptor& field,
                     Message& message) {
  std::vector<std::string> choices;
  for (int i = 0; i < field.enum_type()->value_count(); ++i) {
    const auto* value = field.enum_type()->value(i);
    if (choices.emplace_back(absl::StrReplaceAll(Lower(value->name()), {{"_", "-"}})) != text)
      continue;
    message.GetReflection()->SetEnum(&message, &field, value);
    return absl::OkStatus();
  }
  return BadInput("{} is {} but must be one of: {}", name, Quote(text), Join(choices, ", "));
}

absl::Status SetValue(const Parameters& form, const std::string& name, const FieldDescriptor& field,
                      Message& message) {
  const google::protobuf::Reflection& fields = *message.GetReflection();
  const auto number = [&]<typename T>(void (google::protobuf::Reflection::*set)(
                          Message*, const FieldDescriptor*, T) const) {
    const absl::StatusOr<T> value = form.Number<T>(name, 0);
    if (value.ok()) (fields.*set)(&message, &field, *value);
    return value.status();
  };
  switch (field.cpp_type()) {
    case FieldDescriptor::CPPTYPE_INT32:
      return number(&google::protobuf::Reflection::SetInt32);
    case FieldDescriptor::CPPTYPE_UINT32:
      return number(&google::protobuf::Reflection::SetUInt32);
    case FieldDescriptor::CPPTYPE_UINT64:
      return number(&google::protobuf::Reflection::SetUInt64);
    case FieldDescriptor::CPPTYPE_DOUBLE:
      return number(&google::protobuf::Reflection::SetDouble);
    case FieldDescriptor::CPPTYPE_ENUM:
      return SetEnum(name, form.Text(name), field, message);
    case FieldDescriptor::CPPTYPE_BOOL:
      fields.SetBool(&message, &field, true);
      return absl::OkStatus();
    default:
      fields.SetString(&message, &field, form.Text(name));
      return absl::OkStatus();
  }
}

// Sets those that the form has, and adds their flags to `command`.
absl::Status ReadFields(const Parameters& form, const std::vector<FormField>& wanted, Message& root,
                        std::string& command) {
  for (const auto& [name, path, flag] : wanted) {
    if (form.Text(name).empty()) continue;
    Message* message = &root;
    const FieldDescriptor* field = nullptr;
    for (const std::string_view part : Split(path.empty() ? name : path, '.')) {
      if (field != nullptr) message = message->GetReflection()->MutableMessage(message, field);
      field = message->GetDescriptor()->FindFieldByName(std::string(part));
    }
    SUMITO_RETURN_IF_ERROR(SetValue(form, name, *field, *message));
    command += flag.empty() ? " --" + absl::StrReplaceAll(name, {{"_", "-"}}) : " " + flag;
    if (field->type() != FieldDescriptor::TYPE_BOOL) command += " " + ShellWord(form.Text(name));
  }
  return absl::OkStatus();
}

// From `a` and `b`, or else from the lines of `engines`.
absl::Status ReadEngines(const Parameters& form, const FormKind& kind, FormJob& job) {
  std::vector<std::string> texts = form.Lines("engines");
  if (texts.empty() && KindOf(job.spec()).min_engines == 2 && KindOf(job.spec()).max_engines == 2) {
    for (const char* field : {"a", "b"}) {
      if (texts.emplace_back(Trim(form.Text(field))).empty())
        return BadInput("{} must name an engine", field);
    }
  }
  if (texts.empty() && !kind.usual_engine.empty()) texts.push_back(kind.usual_engine);
  if (texts.empty()) return BadInput("engines must name an engine");
  for (const std::string& text : texts) {
    SUMITO_ASSIGN_OR_RETURN(*job.request.add_engines(), ReadEngineText(text));
    job.command +=
        (kind.engine_flag.empty() ? " " : " " + kind.engine_flag + " ") + ShellWord(text);
  }
  return absl::OkStatus();
}

absl::Status ReadConditions(const Parameters& form, FormJob& job) {
  v1::JobSpec& spec = job.spec();
  SUMITO_RETURN_IF_ERROR(ReadFields(form,
                                    {{"game", "conditions.rules.game"},
                                     {"blocked", "conditions.rules.blocked"},
                                     {"fen", "openings.start"}},
                                    spec, job.command));
  if (const std::string layout = form.Text("layout"); !layout.empty()) {
    if (!spec.openings().start().empty()) return BadInput("give layout or fen, not both");
    SUMITO_ASSIGN_OR_RETURN(const Variant variant, Variant::Of(spec.conditions().rules()));
    SUMITO_ASSIGN_OR_RETURN(const Position start, variant.rules->FindLayout(layout));
    spec.mutable_openings()->set_start(variant.rules->FormatPosition(start));
    job.command += " --layout " + ShellWord(layout);
  }
  for (const char* key : {"nodes", "depth", "movetime", "tc"}) {
    const std::string value = form.Text(key);
    if (value.empty()) continue;
    if (IsSet(spec.conditions().limit()))
      return BadInput("give only one of nodes, depth, movetime and tc");
    SUMITO_ASSIGN_OR_RETURN(*spec.mutable_conditions()->mutable_limit(), ParseLimit(key, value));
    job.command += fmt::format(" --{} {}", key, ShellWord(value));
  }
  return absl::OkStatus();
}

}  // namespace

std::vector<std::string> FormKindNames() {
  std::vector<std::string> names;
  for (const FormKind& kind : FormKinds()) names.push_back(kind.name);
  return names;
}

absl::StatusOr<v1::SubmitRequest> ReadJobForm(ControlPlane& control, const Parameters& form) {
  const auto kind = std::ranges::find(FormKinds(), form.Text("kind"), &FormKind::name);
  if (kind == FormKinds().end()) {
    return BadInput("kind is {} but must be one of: {}", Quote(form.Text("kind")),
                    Join(FormKindNames(), ", "));
  }
  FormJob job = {.command = "sumito " + kind->name};
  v1::JobSpec& spec = job.spec();
  google::protobuf::TextFormat::ParseFromString(kind->spec + " seed: 1", &spec);
  SUMITO_RETURN_IF_ERROR(ReadEngines(form, *kind, job));
  SUMITO_RETURN_IF_ERROR(ReadConditions(form, job));
  SUMITO_RETURN_IF_ERROR(EditKindSpec(
      spec, [&](Message& own) { return ReadFields(form, kind->fields, own, job.command); }));
  // A match that plays to an error bar has no limit of games, unless one is given.
  if (spec.match().until_elo95() > 0 && form.Text("games").empty())
    spec.mutable_match()->clear_games();
  if (kind->complete != nullptr) SUMITO_RETURN_IF_ERROR(kind->complete(control, form, job));
  SUMITO_RETURN_IF_ERROR(
      ReadFields(form, {{"seed"}, {"priority"}, {"title"}, {"note"}}, spec, job.command));
  spec.set_command(job.command);
  job.request.set_request_id(form.Text("request_id"));
  return std::move(job.request);
}

}  // namespace sumito
