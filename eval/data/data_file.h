// Files of training data: Sumito's own, text and bullet.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/files/byte_stream.h"
#include "core/files/files.h"
#include "eval/data/sample.h"
#include "sumito/v1/store.pb.h"

namespace sumito {

enum class DataFormat : uint8_t { kSumito, kText, kBullet };

// An empty name is judged by the path: .txt is text, .bullet and .bullet.bin are bullet.
absl::StatusOr<DataFormat> ChooseDataFormat(std::string_view name, std::string_view path,
                                            const Rules& rules);

// What reading left out.
struct DataNotes {
  bool skip_bad_rows = false;
  uint64_t skipped_rows = 0;
  std::vector<std::string> notes;
  // The sink may set this. Games in Sumito's format then have their checksums tested, and are
  // neither replayed nor passed on.
  bool seen_enough = false;

  // Returns `error` unless bad rows are skipped.
  absl::Status BadRow(const absl::Status& error);
};

// Whether the file starts as training data in Sumito's own format does. The second form
// leaves a pipe whole.
bool IsSumitoData(const std::string& path);
bool IsSumitoData(ByteStream& stream);

// Streams a file of any format, which is known by content. An error gives the line or the offset.
absl::Status ReadDataFile(const std::string& path, const Rules& rules, DataNotes& notes,
                          const SampleSink& sink);

// The file appears in Commit(), or not at all.
class DataWriter {
 public:
  static absl::StatusOr<DataWriter> Create(const std::string& path, DataFormat format,
                                           const v1::RuleSet& rules);

  absl::Status AddGames(const v1::GameRecords& games);
  void AddSamples(std::span<const Sample> samples);
  // Fails if it left out every position.
  absl::Status Commit();

  // What it left out, for the user to see, or nothing.
  std::string Note() const;

 private:
  DataWriter(AtomicFile file, DataFormat format, const Variant& variant);

  void WriteChunk();

  AtomicFile file_;
  DataFormat format_;
  Variant variant_;
  v1::DataChunk chunk_;
  uint64_t written_ = 0;
  uint64_t unscored_ = 0;
};

}  // namespace sumito
