// The options of a built-in engine, as the schemas hold them.
#pragma once

#include "core/search/options.h"
#include "sumito/v1/play.pb.h"

namespace sumito {

using Settings = google::protobuf::RepeatedPtrField<v1::Setting>;

inline void AddSetting(Settings& settings, std::string_view name, std::string_view value) {
  v1::Setting& setting = *settings.Add();
  setting.set_name(std::string(name));
  setting.set_value(std::string(value));
}

inline absl::Status ApplySettings(const Settings& settings, SearchOptions& options) {
  for (const v1::Setting& setting : settings) {
    SUMITO_RETURN_IF_ERROR(SetSearchOption(options, setting.name(), setting.value()));
  }
  return absl::OkStatus();
}

inline Settings SettingsOf(const SearchOptions& options) {
  Settings settings;
  for (const SearchOption& option : SearchOptionTable()) {
    if (const int value = options.*option.field; value != 0 || option.listed_at_zero)
      AddSetting(settings, option.name, std::to_string(value));
  }
  return settings;
}

}  // namespace sumito
