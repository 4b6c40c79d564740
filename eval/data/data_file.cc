#include "eval/data/data_file.h"

#include <algorithm>

#include "core/random/random.h"
#include "core/records/book.h"
#include "core/text/line_reader.h"
#include "core/text/strings.h"
#include "eval/data/formats.h"
#include "eval/data/pgn_data.h"

namespace sumito {
namespace {

constexpr FileFormat kDataFormat = {"SUMITODT", 1, "training data"};
constexpr size_t kChunkSamples = 1 << 15;
constexpr int kChunkGames = 2000;

// Gathers positions that came without their games into long stretches, so that a game's positions
// are nearly always held out together. Within one, a fall in the move number starts a game.
class Stretches {
 public:
  explicit Stretches(const SampleSink& sink) : sink_(sink) {}

  absl::Status Add(Sample sample) {
    sample.starts_game = samples_.empty() || sample.move_number < samples_.back().move_number;
    if (samples_.size() >= (sample.starts_game ? 2048 : 8192)) SUMITO_RETURN_IF_ERROR(Flush());
    samples_.push_back(sample);
    return absl::OkStatus();
  }

  absl::Status Flush() {
    if (samples_.empty()) return absl::OkStatus();
    samples_.front().starts_game = true;
    const absl::Status status = sink_(samples_, Mix(samples_.back().own, ++count_));
    samples_.clear();
    return status;
  }

 private:
  const SampleSink& sink_;
  std::vector<Sample> samples_;
  uint64_t count_ = 0;
};

absl::Status ReadSamplesInChunk(const Rules& rules, std::string_view bytes, Stretches& stretches) {
  for (size_t i = 0; i < bytes.size() / sizeof(Sample); ++i) {
    const auto sample = ValueAt<Sample>(bytes, i);
    if (((sample.own | sample.other | sample.blocked) & ~rules.grid().cells()) != 0 ||
        (sample.own & sample.other) != 0 || (sample.own | sample.other) == 0 ||
        sample.result > Sample::kWin || sample.seat >= rules.info().seats ||
        std::max<int>(sample.own_ejected, sample.other_ejected) > 6) {
      return BadInput("position {} of the chunk is impossible", i + 1);
    }
    SUMITO_RETURN_IF_ERROR(stretches.Add(sample));
  }
  return absl::OkStatus();
}

absl::StatusOr<v1::DataChunk> ReadChunk(ByteStream& stream) {
  SUMITO_ASSIGN_OR_RETURN(const std::string_view head, stream.Read(sizeof(ChunkHeader)));
  if (head.size() < sizeof(ChunkHeader)) return BadInput("the file is cut off");
  const auto header = ValueAt<ChunkHeader>(head, 0);
  if (header.size > kMaxUnpackedBytes) return BadInput("the file is damaged: a chunk is too large");
  SUMITO_ASSIGN_OR_RETURN(const std::string_view payload, stream.Read(header.size));
  SUMITO_RETURN_IF_ERROR(CheckChunk(header, payload));
  v1::DataChunk chunk;
  SUMITO_RETURN_IF_ERROR(Unpack(payload, chunk));
  return chunk;
}

absl::Status ReadSumitoData(ByteStream& stream, const Rules& rules, const DataNotes& notes,
                            const SampleSink& sink) {
  Stretches stretches(sink);
  // Files may be joined end to end.
  while (true) {
    SUMITO_ASSIGN_OR_RETURN(const std::string_view header, stream.Read(FileFormat::kHeaderBytes));
    if (header.empty()) return stretches.Flush();
    SUMITO_RETURN_IF_ERROR(kDataFormat.Check(header));
    while (true) {
      const std::string where = fmt::format("byte {}", stream.offset());
      SUMITO_ASSIGN_OR_RETURN(const v1::DataChunk chunk, Within(where, ReadChunk(stream)));
      if (chunk.end()) break;
      SUMITO_ASSIGN_OR_RETURN(const Variant variant, Variant::Of(chunk.rules()));
      if (variant.rules != &rules)
        return BadInput("this is data for {}, not {}", variant.rules->name(), rules.name());
      if (!notes.seen_enough)
        SUMITO_RETURN_IF_ERROR(Within(where, SinkGames(variant, chunk.games(), sink)));
      SUMITO_RETURN_IF_ERROR(Within(where, ReadSamplesInChunk(rules, chunk.samples(), stretches)));
    }
  }
}

absl::Status ReadBulletData(ByteStream& stream, const std::string& path, DataNotes& notes,
                            const SampleSink& sink) {
  Stretches stretches(sink);
  while (true) {
    const size_t start = stream.offset();
    SUMITO_ASSIGN_OR_RETURN(
        const std::string_view bytes,
        Within(fmt::format("{}: byte {}", path, start), stream.Read(kChunkSamples * kBulletBytes)));
    if (bytes.empty()) return stretches.Flush();
    for (size_t i = 0; i < bytes.size(); i += kBulletBytes) {
      const absl::StatusOr<Sample> sample = i + kBulletBytes <= bytes.size()
                                                ? ParseBulletSample(bytes.substr(i))
                                                : BadInput("it is cut off");
      SUMITO_RETURN_IF_ERROR(
          sample.ok() ? stretches.Add(*sample)
                      : notes.BadRow(Within(fmt::format("{}: bullet record {} at byte {}", path,
                                                        (start + i) / kBulletBytes + 1, start + i),
                                            sample.status())));
    }
  }
}

absl::Status ReadTextData(LineReader lines, const Rules& rules, DataNotes& notes,
                          const SampleSink& sink) {
  Stretches stretches(sink);
  lines.SkipTitles(
      [](std::string_view line) {
        return StartsPgn(line) || !std::ranges::all_of(Split(line, '|'), IsTitleLine);
      },
      notes.notes);
  if (const auto first = lines.Next()) {
    lines.Unread();
    if (StartsPgn(*first)) return ReadPgnData(std::move(lines), rules, notes, sink);
  }
  while (const auto line = lines.Next()) {
    if (IsEmptyRow(*line)) continue;
    const absl::StatusOr<Sample> sample = ParseTextSample(rules, *line);
    SUMITO_RETURN_IF_ERROR(sample.ok() ? stretches.Add(*sample)
                                       : notes.BadRow(Within(lines.Where(), sample.status())));
  }
  SUMITO_RETURN_IF_ERROR(lines.status());
  return stretches.Flush();
}

absl::Status CheckFormatFits(DataFormat format, const Rules& rules) {
  if (format == DataFormat::kBullet && rules.name() != "ataxx")
    return BadInput("the bullet format holds ataxx only, not {}", rules.name());
  if (format == DataFormat::kText && rules.info().seats > 2)
    return BadInput("the text format holds two-player games only, not {}", rules.name());
  return absl::OkStatus();
}

// Each bullet record has two zero bytes in a row, which neither UTF-8 nor UTF-16 text has.
DataFormat RecognizeData(std::string_view start) {
  if (start.starts_with(kDataFormat.magic)) return DataFormat::kSumito;
  return start.find(std::string_view("\0\0", 2)) != std::string_view::npos ? DataFormat::kBullet
                                                                           : DataFormat::kText;
}

}  // namespace

absl::StatusOr<DataFormat> ChooseDataFormat(std::string_view name, std::string_view path,
                                            const Rules& rules) {
  DataFormat format = DataFormat::kSumito;
  if (name == "text" || (name.empty() && path.ends_with(".txt"))) {
    format = DataFormat::kText;
  } else if (name == "bullet" ||
             (name.empty() && (path.ends_with(".bullet") || path.ends_with(".bullet.bin")))) {
    format = DataFormat::kBullet;
  } else if (name != "sumito" && !name.empty()) {
    return BadInput("unknown format {}; use sumito, text or bullet", Quote(name));
  }
  SUMITO_RETURN_IF_ERROR(CheckFormatFits(format, rules));
  return format;
}

absl::Status DataNotes::BadRow(const absl::Status& error) {
  if (!skip_bad_rows) return BadInput("{} (--skip-bad-rows would skip it)", MessageOf(error));
  if (++skipped_rows <= 3) notes.push_back("skipped " + MessageOf(error));
  return absl::OkStatus();
}

bool IsSumitoData(ByteStream& stream) {
  return stream.Peek(kDataFormat.magic.size()).value_or("") == kDataFormat.magic;
}

bool IsSumitoData(const std::string& path) {
  absl::StatusOr<ByteStream> stream = ByteStream::Open(path);
  return stream.ok() && IsSumitoData(*stream);
}

absl::Status ReadDataFile(const std::string& path, const Rules& rules, DataNotes& notes,
                          const SampleSink& sink) {
  SUMITO_ASSIGN_OR_RETURN(ByteStream stream, ByteStream::Open(path));
  SUMITO_ASSIGN_OR_RETURN(const std::string_view start, Within(path, stream.Peek(256)));
  if (start.starts_with("SUMITO") && !start.starts_with(kDataFormat.magic))
    return Within(path, kDataFormat.Check(start));
  const DataFormat format = RecognizeData(start);
  SUMITO_RETURN_IF_ERROR(Within(path, CheckFormatFits(format, rules)));
  if (format == DataFormat::kText)
    return ReadTextData(LineReader(std::move(stream)), rules, notes, sink);
  if (format == DataFormat::kBullet) return ReadBulletData(stream, path, notes, sink);
  return Within(path, ReadSumitoData(stream, rules, notes, sink));
}

DataWriter::DataWriter(AtomicFile file, DataFormat format, const Variant& variant)
    : file_(std::move(file)), format_(format), variant_(variant) {}

absl::StatusOr<DataWriter> DataWriter::Create(const std::string& path, DataFormat format,
                                              const v1::RuleSet& rules) {
  SUMITO_ASSIGN_OR_RETURN(const Variant variant, Variant::Of(rules));
  SUMITO_ASSIGN_OR_RETURN(AtomicFile file, AtomicFile::Create(path));
  if (format == DataFormat::kSumito) file.Write(kDataFormat.Header());
  DataWriter writer(std::move(file), format, variant);
  *writer.chunk_.mutable_rules() = rules;
  return writer;
}

absl::Status DataWriter::AddGames(const v1::GameRecords& games) {
  if (format_ != DataFormat::kSumito) {
    return SinkGames(variant_, games, [&](std::span<Sample> samples, uint64_t /*key*/) {
      AddSamples(samples);
      return absl::OkStatus();
    });
  }
  // Chunks are cut by count, so that the same games make the same file however they were batched.
  for (const v1::GameRecord& game : games.games()) {
    v1::GameRecord& kept = *chunk_.mutable_games()->add_games() = game;
    kept.clear_engine_log();
    kept.clear_line();
    kept.clear_efforts();
    if (chunk_.games().games_size() == kChunkGames) WriteChunk();
  }
  return absl::OkStatus();
}

void DataWriter::AddSamples(std::span<const Sample> samples) {
  if (format_ == DataFormat::kSumito) {
    chunk_.mutable_samples()->append(AsBytes(samples));
    if (chunk_.samples().size() >= kChunkSamples * sizeof(Sample)) WriteChunk();
    return;
  }
  for (const Sample& sample : samples) {
    if (format_ == DataFormat::kBullet && sample.score == kNoScore) {
      ++unscored_;
      continue;
    }
    ++written_;
    file_.Write(format_ == DataFormat::kText ? FormatTextSample(*variant_.rules, sample)
                                             : FormatBulletSample(sample));
  }
}

void DataWriter::WriteChunk() {
  file_.Write(MakeChunk(Pack(chunk_, /*level=*/3)));
  chunk_.clear_games();
  chunk_.clear_samples();
}

std::string DataWriter::Note() const {
  if (unscored_ == 0) return "";
  return fmt::format(
      "left out {} positions that have no score, which the bullet format cannot say; the text and "
      "sumito formats keep them",
      unscored_);
}

absl::Status DataWriter::Commit() {
  if (unscored_ > 0 && written_ == 0) return BadInput("there is nothing to write: {}", Note());
  if (format_ == DataFormat::kSumito) {
    WriteChunk();
    chunk_.Clear();
    chunk_.set_end(true);
    WriteChunk();
  }
  return file_.Commit();
}

}  // namespace sumito
