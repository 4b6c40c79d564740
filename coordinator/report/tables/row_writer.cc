#include "coordinator/report/tables/row_writer.h"

#include "core/text/csv.h"
#include "core/text/strings.h"

namespace sumito {

RowWriter::RowWriter(Format format, std::vector<std::string> columns)
    : format_(format), columns_(std::move(columns)) {
  const bool csv = format == Format::kCsv;
  for (const std::string& column : columns_) {
    const std::string opening = csv ? "" : "{";
    prefixes_.push_back((prefixes_.empty() ? opening : ",") + (csv ? "" : DumpJson(column) + ':'));
  }
  if (csv) text_ = Join(columns_, ",") + '\n';
}

void RowWriter::AddCell(const Json& cell) {
  const bool csv = format_ == Format::kCsv;
  text_ += prefixes_[column_];
  if (cell.is_number_unsigned()) {
    text_ += std::to_string(cell.get<uint64_t>());
  } else if (cell.is_number_integer()) {
    text_ += std::to_string(cell.get<int64_t>());
  } else if (csv && cell.is_string()) {
    text_ += CsvField(cell.get_ref<const std::string&>());
  } else if (csv && cell.is_structured()) {
    text_ += CsvField(DumpJson(cell));
  } else if (!csv || !cell.is_null()) {
    text_ += DumpJson(cell);
  }
  if (++column_ < columns_.size()) return;
  column_ = 0;
  text_ += csv ? "\n" : "}\n";
}

std::string ObjectsAsCsv(const Json& objects, const std::vector<std::string>& columns) {
  RowWriter writer(RowWriter::Format::kCsv, columns);
  for (const Json& object : objects) {
    for (const std::string& column : columns) writer.Add(object.value(column, Json()));
  }
  return writer.Take();
}

}  // namespace sumito
