// Typed results as JSON, and back. coordinator/jobs/results/results.proto says how fields appear.
#pragma once

#include <string>

#include "coordinator/report/json_text.h"

namespace google::protobuf {
class Message;
}  // namespace google::protobuf

namespace sumito {

// A JobStatus inside a result appears as that job's whole report.
Json ToJson(const google::protobuf::Message& result);
// Keys that the message lacks, and values of another type, are passed over.
void FromJson(const Json& json, google::protobuf::Message& result);

template <typename Result>
Result ParseResult(const std::string& json) {
  Result result;
  FromJson(ParseJson(json), result);
  return result;
}

}  // namespace sumito
