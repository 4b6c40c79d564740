#include "coordinator/report/json.h"

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>

#include "coordinator/jobs/results/results.pb.h"
#include "coordinator/report/job_report.h"

namespace sumito {
namespace {

using google::protobuf::Message;
using Field = google::protobuf::FieldDescriptor;

v1::JsonForm FormOf(const Field* field) { return field->options().GetExtension(v1::json); }

Json FieldToJson(const Message& message, const Field* field);

Json MessageToJson(const Message& message, v1::JsonForm form) {
  if (form == v1::BARE) return FieldToJson(message, message.GetDescriptor()->field(0));
  if (message.GetDescriptor() == v1::JobStatus::descriptor()) {
    v1::JobStatus job;
    job.CopyFrom(message);
    return ReportOf(job);
  }
  return ToJson(message);
}

// The field's value or, with an index, one of its elements.
Json ValueToJson(const Message& message, const Field* field, int index) {
  const google::protobuf::Reflection& fields = *message.GetReflection();
#define SUMITO_GET(Type) \
  (index < 0 ? fields.Get##Type(message, field) : fields.GetRepeated##Type(message, field, index))
  switch (field->cpp_type()) {
    case Field::CPPTYPE_INT32:
      return SUMITO_GET(Int32);
    case Field::CPPTYPE_INT64:
      return SUMITO_GET(Int64);
    case Field::CPPTYPE_UINT32:
      return SUMITO_GET(UInt32);
    case Field::CPPTYPE_UINT64:
      return SUMITO_GET(UInt64);
    case Field::CPPTYPE_DOUBLE:
      return SUMITO_GET(Double);
    case Field::CPPTYPE_FLOAT:
      return SUMITO_GET(Float);
    case Field::CPPTYPE_BOOL:
      return SUMITO_GET(Bool);
    case Field::CPPTYPE_ENUM:
      return SUMITO_GET(Enum)->name();
    case Field::CPPTYPE_STRING:
      return SUMITO_GET(String);
    case Field::CPPTYPE_MESSAGE:
      break;
  }
  const Message& inner = SUMITO_GET(Message);
#undef SUMITO_GET
  const bool null = index >= 0 && FormOf(field) == v1::OR_NULL && inner.ByteSizeLong() == 0;
  return null ? Json() : MessageToJson(inner, FormOf(field));
}

Json FieldToJson(const Message& message, const Field* field) {
  if (!field->is_repeated()) return ValueToJson(message, field, -1);
  const bool keyed = FormOf(field) == v1::OBJECT;
  Json all = keyed ? Json::object() : Json::array();
  for (int i = 0; i < message.GetReflection()->FieldSize(message, field); ++i) {
    Json element = ValueToJson(message, field, i);
    if (keyed) {
      all[element.front().get<std::string>()] = element.back();
    } else {
      all.push_back(std::move(element));
    }
  }
  return all;
}

void FieldFromJson(const Json& json, const Field* field, Message& message);

// Sets the field, or adds an element to it.
void ValueFromJson(const Json& json, const Field* field, Message& message) {
  const google::protobuf::Reflection& fields = *message.GetReflection();
#define SUMITO_PUT(Type, value)                                    \
  (field->is_repeated() ? fields.Add##Type(&message, field, value) \
                        : fields.Set##Type(&message, field, value))
  const Field::CppType type = field->cpp_type();
  if (type == Field::CPPTYPE_MESSAGE) {
    Message& inner = *(field->is_repeated() ? fields.AddMessage(&message, field)
                                            : fields.MutableMessage(&message, field));
    FormOf(field) == v1::BARE ? FieldFromJson(json, inner.GetDescriptor()->field(0), inner)
                              : FromJson(json, inner);
  } else if (json.is_string()) {
    if (type == Field::CPPTYPE_STRING) SUMITO_PUT(String, json.get<std::string>());
    if (type != Field::CPPTYPE_ENUM) return;
    if (const auto* value = field->enum_type()->FindValueByName(json.get<std::string>()))
      SUMITO_PUT(Enum, value);
  } else if (json.is_boolean()) {
    if (type == Field::CPPTYPE_BOOL) SUMITO_PUT(Bool, json.get<bool>());
  } else if (json.is_number()) {
    if (type == Field::CPPTYPE_INT32) SUMITO_PUT(Int32, json.get<int32_t>());
    if (type == Field::CPPTYPE_INT64) SUMITO_PUT(Int64, json.get<int64_t>());
    if (type == Field::CPPTYPE_UINT32) SUMITO_PUT(UInt32, json.get<uint32_t>());
    if (type == Field::CPPTYPE_UINT64) SUMITO_PUT(UInt64, json.get<uint64_t>());
    if (type == Field::CPPTYPE_DOUBLE) SUMITO_PUT(Double, json.get<double>());
    if (type == Field::CPPTYPE_FLOAT) SUMITO_PUT(Float, json.get<float>());
  }
#undef SUMITO_PUT
}

void FieldFromJson(const Json& json, const Field* field, Message& message) {
  if (json.is_null()) return;
  if (!field->is_repeated()) return ValueFromJson(json, field, message);
  for (const auto& [key, element] : json.items()) {
    // The only keyed lists are of NamedNumber.
    ValueFromJson(FormOf(field) == v1::OBJECT
                      ? Json{{"name", key}, {element.is_number_float() ? "real" : "whole", element}}
                      : element,
                  field, message);
  }
}

}  // namespace

Json ToJson(const Message& result) {
  Json json = Json::object();
  const google::protobuf::Reflection& fields = *result.GetReflection();
  for (int i = 0; i < result.GetDescriptor()->field_count(); ++i) {
    const Field* field = result.GetDescriptor()->field(i);
    const v1::JsonForm form = FormOf(field);
    if (field->has_presence() && !fields.HasField(result, field)) {
      if (form == v1::OR_NULL) json[field->name()] = nullptr;
    } else if (form == v1::INLINE) {
      json.update(FieldToJson(result, field));
    } else if (form != v1::UNLESS_EMPTY || fields.FieldSize(result, field) > 0) {
      json[field->name()] = FieldToJson(result, field);
    }
  }
  return json;
}

void FromJson(const Json& json, Message& result) {
  for (int i = 0; i < result.GetDescriptor()->field_count(); ++i) {
    const Field* field = result.GetDescriptor()->field(i);
    // A part that is written inline is there if its first key is.
    if (FormOf(field) == v1::INLINE) {
      if (json.contains(field->message_type()->field(0)->name()))
        FieldFromJson(json, field, result);
    } else if (json.contains(field->name())) {
      FieldFromJson(json[field->name()], field, result);
    }
  }
}

}  // namespace sumito
