#include "eval/fit/network/network_trainer.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numbers>
#include <utility>

#include "eval/fit/checkpoint.h"
#include "eval/fit/network/eager_barrier.h"

namespace sumito {
namespace {

constexpr size_t kMinBatch = 256;
constexpr size_t kMaxBatch = 8192;
// With less than this each, threads would spend their time waiting for one another.
constexpr size_t kMinPositionsPerThread = 256;
// A batch is worked through in chunks, so that what the first phase writes is still in the cache
// for the second. Their size has no effect on the result.
constexpr size_t kChunkPerThread = 1024;
// How far ahead a step fetches its rows.
constexpr size_t kRowsAhead = 2;
constexpr size_t kFloatsInLine = 16;

// The places of the marks, which it clears.
std::vector<size_t> TakeMarked(std::vector<uint8_t>& marks) {
  std::vector<size_t> places(marks.size());
  size_t count = 0;
  for (size_t place = 0; place < marks.size(); ++place) {
    places[count] = place;
    count += std::exchange(marks[place], 0);
  }
  places.resize(count);
  return places;
}

size_t CountInputs(const NetworkModel& model) {
  NetworkModel::Rows rows{};
  return model.Describe({}, rows).row_count;
}

}  // namespace

float ThinnedError(const Lesson& lesson, float usual) {
  const float size = std::abs(lesson.error);
  const auto kept = static_cast<float>(size > lesson.chance * usual);
  return kept * std::copysign(std::max(size, usual), lesson.error);
}

NetworkTrainer::NetworkTrainer(const FitContext& context, NetworkModel& model, uint64_t positions,
                               std::vector<uint8_t> only_rows)
    : context_(context),
      kernels_(SliceKernelsFor(context.level)),
      model_(model),
      only_rows_(std::move(only_rows)),
      inputs_(CountInputs(model)),
      batch_size_(std::clamp<size_t>(positions / 200, kMinBatch, kMaxBatch)),
      threads_(
          std::clamp<size_t>(context.settings.threads(), 1, batch_size_ / kMinPositionsPerThread)),
      chunk_size_(std::min(batch_size_, kChunkPerThread * threads_)),
      total_(static_cast<double>(positions) * context.settings.epochs()),
      random_(Mix(context.seed, 0)),
      mean_(model.shape().size()),
      square_(model.shape().size()),
      learnt_(model.shape().rows),
      rounded_(model.shape().outputs_at()),
      row_gradient_(rounded_.size()),
      output_gradient_(model.shape().size() - rounded_.size()),
      used_(threads_, std::vector<uint8_t>(model.shape().rows)),
      chosen_(threads_, std::vector<uint32_t>(chunk_size_)),
      rows_(chunk_size_),
      lessons_(chunk_size_),
      sums_(chunk_size_ * model.shape().hidden),
      slopes_(sums_.size()) {
  symmetries_ = SymmetryTablesOf(context.rules->grid());
}

uint64_t NetworkTrainer::Memory(const NetworkShape& shape) {
  return (2 * sizeof(float) + 2 * sizeof(int16_t)) * shape.size() +
         kMaxBatch *
             (sizeof(NetworkModel::Rows) + sizeof(Lesson) + 2 * sizeof(int16_t) * shape.hidden);
}

FitState NetworkTrainer::State() {
  return {std::as_writable_bytes(std::span(model_.values(), model_.shape().size())),
          std::as_writable_bytes(std::span(mean_)),
          std::as_writable_bytes(std::span(square_)),
          std::as_writable_bytes(std::span(learnt_)),
          StateOf(seen_),
          StateOf(random_)};
}

void NetworkTrainer::Learn(std::span<const Sample> samples) {
  const uint64_t seed = random_.Next();
  const NetworkShape& shape = model_.shape();
  for (size_t row = 0; row < shape.rows; ++row)
    kernels_.round_row(model_.values() + row * shape.hidden, row, Slices(rounded_));
  usual_error_ = 0;  // So that a checkpoint need not hold it.
  EagerBarrier barrier(threads_);
  InParallel(threads_, [&](size_t thread) {
    for (size_t batch = 0; batch < samples.size(); batch += batch_size_) {
      const size_t end = std::min(batch + batch_size_, samples.size());
      for (size_t first = batch; first < end; first += chunk_size_) {
        const size_t count = std::min(chunk_size_, end - first);
        const size_t from = count * thread / threads_;
        const size_t to = count * (thread + 1) / threads_;
        for (size_t i = from; i < to; ++i)
          Describe(samples[first + i], Random(Mix(seed, first + i)), i);
        FindErrors(thread, from, to);
        barrier.ArriveAndWait();
        AddGradients(thread, count);
        if (first + count == end) Step(thread, seen_ + static_cast<double>(batch));
        barrier.ArriveAndWait();
      }
    }
  });
  seen_ += static_cast<double>(samples.size());
  context_.progress(seen_ / total_);
}

void NetworkTrainer::Describe(const Sample& sample, Random random, size_t slot) {
  const SymmetryTable& turn = symmetries_[random.Below(symmetries_.size())];
  const View view = {turn(sample.own), turn(sample.other),
                     sample.blocked != 0 ? turn(sample.blocked) : 0, sample.own_ejected,
                     sample.other_ejected};
  lessons_[slot] = {.target = sample.Target(static_cast<float>(context_.settings.score_weight())),
                    .stage = static_cast<uint32_t>(model_.Describe(view, rows_[slot]).stage),
                    .chance = static_cast<float>(random.Uniform())};
}

Chosen NetworkTrainer::ChooseErrors(size_t thread, size_t first, size_t end) {
  uint32_t* chosen = chosen_[thread].data();
  size_t count = 0;
  for (size_t p = first; p < end; ++p) {
    chosen[count] = static_cast<uint32_t>(p);
    count += lessons_[p].error != 0 ? 1 : 0;
  }
  return {chosen, count};
}

void NetworkTrainer::FindErrors(size_t thread, size_t first, size_t end) {
  const float* outputs = model_.values() + model_.shape().outputs_at();
  kernels_.sum_rows(first, end, {rows_[0].data(), rows_[0].size(), inputs_}, Slices(rounded_),
                    Slices(sums_));
  kernels_.find_errors(first, end, outputs, Slices(sums_), lessons_.data());
  for (Lesson& lesson : std::span(lessons_).subspan(first, end - first))
    lesson.error = ThinnedError(lesson, usual_error_);
  kernels_.find_slopes(ChooseErrors(thread, first, end), outputs, Slices(sums_), lessons_.data(),
                       Slices(slopes_));
}

void NetworkTrainer::AddGradients(size_t thread, size_t count) {
  // The output layer costs about as much as two inputs, and goes to the first thread.
  const auto first_input = [&](size_t i) {
    return std::max<size_t>((inputs_ + 2) * i / threads_, 2) - 2;
  };
  const size_t begin = first_input(thread);
  const size_t inputs = first_input(thread + 1) - begin;
  const Chosen chosen = ChooseErrors(thread, 0, count);
  if (thread == 0) {
    for (const Lesson& lesson : std::span(lessons_).first(count))
      error_sum_ += std::abs(lesson.error);
    if (only_rows_.empty())
      kernels_.add_to_outputs(chosen, Slices(sums_), lessons_.data(), output_gradient_.data());
  }
  kernels_.add_to_rows(chosen, {rows_[0].data() + begin, rows_[0].size(), inputs}, Slices(slopes_),
                       Slices(row_gradient_));
  uint8_t* used = used_[thread].data();
  for (const uint32_t p : std::span(chosen.positions, chosen.count)) {
#pragma GCC unroll 8
    for (const uint16_t row : std::span(rows_[p]).subspan(begin, inputs)) used[row] = 1;
  }
}

// The rate warms up, then falls along a cosine.
void NetworkTrainer::Step(size_t thread, double seen) {
  const double warm_up = std::min(1.0, (1 + seen / static_cast<double>(batch_size_)) / 100);
  const double rate = context_.settings.learning_rate() * warm_up *
                      (0.505 + 0.495 * std::cos(std::numbers::pi * seen / total_));
  const AdamStep step = {static_cast<float>(rate), 1 / static_cast<float>(batch_size_),
                         static_cast<float>(rate * context_.settings.regularization()),
                         NetworkModel::kWeightLimit};
  const auto update = [&](size_t at, std::span<float> gradient) {
    FitKernelsFor(context_.level)
        .adam(step, model_.values() + at, gradient.data(), &mean_[at], &square_[at],
              gradient.size());
  };
  const NetworkShape& shape = model_.shape();
  const Sliced<int16_t> gradients = Slices(row_gradient_);
  const Sliced<int16_t> rounded = Slices(rounded_);
  alignas(64) std::array<float, kMaxHiddenUnits> gradient{};
  const std::vector<size_t> rows = TakeMarked(used_[thread]);
  for (size_t i = 0; i < rows.size(); ++i) {
    // They are scattered, so the processor cannot foresee them.
    const size_t soon = rows[std::min(i + kRowsAhead, rows.size() - 1)];
    for (size_t at = soon * shape.hidden; at < (soon + 1) * shape.hidden; at += kFloatsInLine) {
      __builtin_prefetch(model_.values() + at, 1);
      __builtin_prefetch(&mean_[at], 1);
      __builtin_prefetch(&square_[at], 1);
    }
    for (size_t unit = 0; unit < shape.hidden; unit += kSliceUnits)
      __builtin_prefetch(rounded.At(soon, unit), 1);
    const size_t row = rows[i];
    if (learnt_[row] == 0) learnt_[row] = 1;  // Other threads share the cache line.
    kernels_.take_row(gradients, row, gradient.data());
    if (!only_rows_.empty() && only_rows_[row] == 0) continue;
    update(row * shape.hidden, std::span(gradient).first(shape.hidden));
    kernels_.round_row(model_.values() + row * shape.hidden, row, rounded);
  }
  if (thread != 0) return;
  if (only_rows_.empty()) update(shape.outputs_at(), output_gradient_);
  usual_error_ = std::exchange(error_sum_, 0) / static_cast<float>(batch_size_);
}

}  // namespace sumito
