#include "cli/inputs/cuteataxx_settings.h"

#include <algorithm>
#include <filesystem>
#include <map>

#include "coordinator/report/json_text.h"
#include "core/text/line_reader.h"
#include "core/text/strings.h"
#include "eval/records/limits.h"

namespace sumito {
namespace {

// cuteataxx keeps a value for every kind of limit, and plays by the kind that was named last. An
// engine starts with the tournament's, so it can change the increment alone.
struct TimeControl {
  std::string kind = "movetime";
  std::map<std::string, uint32_t> values = {{"movetime", 10}};
};

// Each key is removed as it is read, so what is left at the end is what was not used.
class SettingsReader {
 public:
  explicit SettingsReader(std::string path) : path_(std::move(path)) {}

  absl::StatusOr<CuteataxxSettings> Read(Json& root) {
    v1::JobSpec& spec = settings_.spec;
    const auto games = Take<uint64_t>(root, "games", 100);
    const std::string format = Lower(Take<std::string>(root, "tournament", "roundrobin"));
    if (!format.starts_with("roundrobin") && format != "gauntlet")
      Fail(fmt::format("the tournament {} is neither roundrobin nor gauntlet", Quote(format)));
    spec.mutable_tournament()->set_games(games);
    spec.mutable_tournament()->set_format(format == "gauntlet" ? v1::TournamentSpec::GAUNTLET
                                                               : v1::TournamentSpec::ROUND_ROBIN);
    settings_.concurrency = Take<uint16_t>(root, "concurrency", 0);
    settings_.book = Locate(Take<std::string>(Section(root, "openings"), "path", ""));
    spec.mutable_openings()->set_in_order(!Take<bool>(Section(root, "openings"), "shuffle", false));
    TakeTimeControl(Section(root, "timecontrol"), shared_time_);
    *spec.mutable_conditions()->mutable_limit() = LimitOf(shared_time_);
    Json& adjudicate = Section(root, "adjudicate");
    v1::Adjudication& adjudication = *spec.mutable_conditions()->mutable_adjudication();
    adjudication.set_move_number(Take<uint32_t>(adjudicate, "gamelength", 0));
    adjudication.set_material(Take<uint32_t>(adjudicate, "material", 0));
    adjudication.set_material_on_move(adjudication.material() > 0);
    if (adjudicate.contains("timeout_buffer"))
      spec.mutable_conditions()->set_margin_ms(Take<uint32_t>(adjudicate, "timeout_buffer", 0));
    if (Json& pgn = Section(root, "pgn"); Take<bool>(pgn, "enabled", pgn.contains("path"))) {
      settings_.pgn = Take<std::string>(pgn, "path", "games.pgn");
      settings_.append_pgn = !Take<bool>(pgn, "override", false);
      spec.set_title(Take<std::string>(pgn, "event", ""));
    }
    TakeOptions(Section(root, "options"), "", settings_.shared_options);
    if (!root["engines"].is_array()) Fail("engines must be a list");
    for (size_t i = 0; error_.ok() && i < root["engines"].size(); ++i)
      TakeEngine(root["engines"][i]);
    TakeSprt(Section(root, "sprt"), games);
    SUMITO_RETURN_IF_ERROR(error_);
    ListLeftovers(root, "");
    return settings_;
  }

 private:
  void Fail(const std::string& message) { error_.Update(BadInput("{}: {}", path_, message)); }

  Json& Section(Json& parent, const char* key) {
    if (!parent.is_object() || (parent.contains(key) && !parent[key].is_object()))
      Fail(fmt::format("{} must be an object", key));
    return error_.ok() && parent.contains(key) ? parent[key] : nothing_;
  }

  template <typename T>
  T Take(Json& object, const char* key, T otherwise) {
    if (!object.is_object() || !object.contains(key)) return otherwise;
    const Json value = object[key];
    object.erase(key);
    bool fits = value.is_string();
    if constexpr (std::is_same_v<T, bool>) {
      fits = value.is_boolean();
    } else if constexpr (std::is_arithmetic_v<T>) {
      fits = value.is_number() && value >= std::numeric_limits<T>::lowest() &&
             value <= std::numeric_limits<T>::max();
    }
    if (!fits) Fail(fmt::format("{} cannot be {}", key, Quote(DumpJson(value))));
    return fits ? value.get<T>() : otherwise;
  }

  // cuteataxx reads paths from the working directory. One that is not there may be beside the file.
  std::string Locate(const std::string& path) const {
    std::error_code ignored;
    const std::filesystem::path beside = std::filesystem::path(path_).parent_path() / path;
    return path.empty() || std::filesystem::exists(path, ignored) ||
                   !std::filesystem::exists(beside, ignored)
               ? path
               : beside.string();
  }

  // Returns whether the section names any limit.
  bool TakeTimeControl(Json& section, TimeControl& time) {
    const Json written = section;
    for (const auto& [key, value] : written.items()) {
      std::string name = key == "inc" ? "increment" : key;
      if (name == "ply") name = "depth";
      if (name != "time" && name != "increment" && name != "movetime" && name != "depth" &&
          name != "nodes")
        continue;
      time.values[name] = Take<uint32_t>(section, key.c_str(), 0);
      time.kind = name == "increment" ? "time" : name;
    }
    return section.size() < written.size();
  }

  v1::Limit LimitOf(TimeControl time) {
    v1::Limit limit;
    if (time.kind == "movetime") limit.set_movetime_ms(time.values["movetime"]);
    if (time.kind == "depth") limit.set_depth(time.values["depth"]);
    if (time.kind == "nodes") limit.set_nodes(time.values["nodes"]);
    if (time.kind == "time") {
      limit.set_base_ms(time.values["time"]);
      limit.set_increment_ms(time.values["increment"]);
    }
    if (!IsSet(limit)) Fail(fmt::format("the timecontrol's {} must be above 0", time.kind));
    error_.Update(Within(path_ + ": timecontrol", CheckLimit(limit)));
    return limit;
  }

  static void TakeOptions(Json& section, const std::string& prefix, Settings& settings) {
    for (const auto& [name, value] : section.items())
      AddSetting(settings, prefix + name,
                 value.is_string() ? value.get<std::string>() : DumpJson(value));
    section.clear();
  }

  void TakeEngine(Json& entry) {
    CuteataxxSettings::Engine& engine = settings_.engines.emplace_back();
    if (const auto name = Take<std::string>(entry, "name", ""); !name.empty())
      AddSetting(engine.overrides, "name", name);
    if (TimeControl time = shared_time_; TakeTimeControl(Section(entry, "timecontrol"), time)) {
      const std::string text = DescribeLimit(LimitOf(time));
      AddSetting(engine.overrides, text.substr(0, text.find('=')), text.substr(text.find('=') + 1));
    }
    if (const std::string built_in = Lower(Take<std::string>(entry, "builtin", ""));
        !built_in.empty()) {
      if (built_in != "random" && built_in != "mostcaptures")
        Fail(fmt::format("Sumito has no player like the builtin {}", Quote(built_in)));
      engine.base = built_in == "random" ? "random" : "greedy";
      return;
    }
    if (const auto protocol = Take<std::string>(entry, "protocol", "UAI");
        !EqualsIgnoreCase(protocol, "uai") && !EqualsIgnoreCase(protocol, "fsf"))
      Fail(fmt::format("Sumito speaks UAI and FSF, not {}", Quote(protocol)));
    engine.base = Locate(Take<std::string>(entry, "path", ""));
    if (engine.base.empty()) Fail("an engine has neither a path nor a builtin");
    if (engine.base.find('/') == std::string::npos) engine.base.insert(0, "./");
    const auto arguments = Take<std::string>(entry, "arguments", "");
    for (const std::string_view word : Words(arguments)) AddSetting(engine.overrides, "arg", word);
    TakeOptions(Section(entry, "options"), "force.", engine.overrides);
  }

  void TakeSprt(Json& sprt, uint64_t games) {
    if (settings_.engines.size() != 2 || !Take<bool>(sprt, "enabled", false) ||
        !sprt.contains("autostop") || sprt["autostop"] != true)
      return;
    sprt.erase("autostop");
    v1::MatchSpec& match = *settings_.spec.mutable_match();
    match.set_games(games);
    const double error_rate = 1 - Take<double>(sprt, "confidence", 0.95);
    match.mutable_sprt()->set_logistic(true);
    match.mutable_sprt()->set_elo0(Take<double>(sprt, "elo0", 0));
    match.mutable_sprt()->set_elo1(Take<double>(sprt, "elo1", 5));
    match.mutable_sprt()->set_alpha(Take<double>(sprt, "alpha", error_rate));
    match.mutable_sprt()->set_beta(Take<double>(sprt, "beta", error_rate));
  }

  void ListLeftovers(const Json& value, const std::string& path) {
    if (!value.is_structured()) return settings_.unused_keys.push_back(path);
    for (const auto& [key, inner] : value.items())
      ListLeftovers(inner, path.empty() ? key : fmt::format("{}.{}", path, key));
  }

  std::string path_;
  CuteataxxSettings settings_;
  TimeControl shared_time_;
  absl::Status error_;
  Json nothing_ = Json::object();
};

// Titles and # comments on top become empty lines, so that the parser's line numbers stay true.
absl::StatusOr<std::string> ReadBelowTitles(const std::string& path,
                                            std::vector<std::string>& notes) {
  SUMITO_ASSIGN_OR_RETURN(LineReader lines, LineReader::Open(path));
  lines.LimitTo(kMaxSettingsBytes);
  lines.SkipTitles([](std::string_view line) { return line.find_first_of("{[\"/") == 0; }, notes);
  std::string text(std::max<int64_t>(0, lines.line_number() - 1), '\n');
  while (const auto line = lines.Next()) text.append(*line) += '\n';
  SUMITO_RETURN_IF_ERROR(lines.status());
  return text;
}

// The names of engines' options stay as they are, and so does a key that would replace another.
void LowerKeys(Json& value) {
  if (value.is_array()) std::ranges::for_each(value, LowerKeys);
  if (!value.is_object()) return;
  Json lowered = Json::object();
  for (auto [key, inner] : value.items()) {
    const std::string lower = Lower(key);
    if (lower != "options") LowerKeys(inner);
    lowered[value.contains(lower) || lowered.contains(lower) ? key : lower] = std::move(inner);
  }
  value = std::move(lowered);
}

}  // namespace

absl::StatusOr<CuteataxxSettings> ReadCuteataxxSettings(const std::string& path) {
  std::vector<std::string> notes;
  SUMITO_ASSIGN_OR_RETURN(const std::string text, ReadBelowTitles(path, notes));
  bool too_deep = false;
  // The parser's time grows with the square of a list's length, so the values are limited too.
  constexpr int kMaxValues = 10'000;
  int values = 0;
  const auto watch_size = [&](int depth, Json::parse_event_t event, Json&) {
    using Event = Json::parse_event_t;
    if (event == Event::key || event == Event::object_start || event == Event::array_start ||
        event == Event::value) {
      ++values;
    }
    too_deep = too_deep || depth > 16;
    return !too_deep && values <= kMaxValues;
  };
  try {
    Json root = Json::parse(text, watch_size, /*allow_exceptions=*/true, /*ignore_comments=*/true);
    if (values > kMaxValues)
      return BadInput("{}: there are more than the limit of {} keys and values", path, kMaxValues);
    if (too_deep || !root.is_object())
      return BadInput("{}: the settings must be one JSON object, nested at most 16 deep", path);
    LowerKeys(root);
    SUMITO_ASSIGN_OR_RETURN(CuteataxxSettings settings, SettingsReader(path).Read(root));
    settings.notes = std::move(notes);
    return settings;
  } catch (const Json::exception& error) {
    const std::string_view what = error.what();
    return BadInput("{}: {}", path, ToUtf8(what.substr(what.find("] ") + 2, 300)));
  }
}

}  // namespace sumito
