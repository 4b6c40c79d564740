#include "eval/fit/network/network_trainer.h"

#include <algorithm>
#include <array>
#include <barrier>
#include <cmath>
#include <numbers>

#include "eval/fit/checkpoint.h"

namespace sumito {
namespace {

constexpr size_t kMinBatch = 256;
constexpr size_t kMaxBatch = 8192;
// With less than this each, threads would spend their time waiting for one another.
constexpr size_t kMinPositionsPerThread = 256;
// A batch is worked through in chunks, so that what the first phase writes is still in the cache
// for the second. Their size has no effect on the result.
constexpr size_t kChunkPerThread = 2048;

size_t CountInputs(const NetworkModel& model) {
  NetworkModel::Rows rows{};
  return model.Describe({}, rows).row_count;
}

}  // namespace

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
  std::vector<uint8_t> turns(samples.size());
  for (uint8_t& turn : turns) turn = static_cast<uint8_t>(random_.Below(symmetries_.size()));
  const NetworkShape& shape = model_.shape();
  for (size_t row = 0; row < shape.rows; ++row)
    kernels_.round_row(model_.values() + row * shape.hidden, row, Slices(rounded_));
  std::barrier barrier(static_cast<std::ptrdiff_t>(threads_));
  InParallel(threads_, [&](size_t thread) {
    for (size_t batch = 0; batch < samples.size(); batch += batch_size_) {
      const size_t end = std::min(batch + batch_size_, samples.size());
      for (size_t first = batch; first < end; first += chunk_size_) {
        const size_t count = std::min(chunk_size_, end - first);
        const size_t from = count * thread / threads_;
        const size_t to = count * (thread + 1) / threads_;
        for (size_t i = from; i < to; ++i)
          Describe(samples[first + i], symmetries_[turns[first + i]], i);
        FindErrors(from, to);
        barrier.arrive_and_wait();
        AddGradients(thread, count);
        if (first + count == end) Step(thread, seen_ + static_cast<double>(batch));
        barrier.arrive_and_wait();
      }
    }
  });
  seen_ += static_cast<double>(samples.size());
  context_.progress(seen_ / total_);
}

void NetworkTrainer::Describe(const Sample& sample, const SymmetryTable& turn, size_t slot) {
  const View view = {turn(sample.own), turn(sample.other),
                     sample.blocked != 0 ? turn(sample.blocked) : 0, sample.own_ejected,
                     sample.other_ejected};
  lessons_[slot] = {.target = sample.Target(static_cast<float>(context_.settings.score_weight())),
                    .stage = static_cast<uint32_t>(model_.Describe(view, rows_[slot]).stage)};
}

void NetworkTrainer::FindErrors(size_t first, size_t end) {
  if (first == end) return;
  kernels_.sum_rows({rows_[first].data(), rows_[first].size(), inputs_, first, end - first},
                    Slices(rounded_), Slices(sums_));
  kernels_.find_errors(first, end, model_.values() + model_.shape().outputs_at(), Slices(sums_),
                       lessons_.data(), Slices(slopes_));
}

void NetworkTrainer::AddGradients(size_t thread, size_t count) {
  // The output layer costs about as much as two inputs, and goes to the first thread.
  const auto first_input = [&](size_t i) {
    return std::max<size_t>((inputs_ + 2) * i / threads_, 2) - 2;
  };
  const size_t begin = first_input(thread);
  const size_t inputs = first_input(thread + 1) - begin;
  if (thread == 0 && only_rows_.empty())
    kernels_.add_to_outputs(count, Slices(sums_), lessons_.data(), output_gradient_.data());
  kernels_.add_to_rows({rows_[0].data() + begin, rows_[0].size(), inputs, 0, count},
                       Slices(slopes_), Slices(row_gradient_));
  uint8_t* used = used_[thread].data();
  for (const NetworkModel::Rows& rows : std::span(rows_).first(count)) {
#pragma GCC unroll 8
    for (const uint16_t row : std::span(rows).subspan(begin, inputs)) used[row] = 1;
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
  std::vector<uint8_t>& used = used_[thread];
  for (size_t row = 0; row < shape.rows; ++row) {
    if (used[row] == 0) continue;
    used[row] = 0;
    if (learnt_[row] == 0) learnt_[row] = 1;  // Other threads share the cache line.
    kernels_.take_row(gradients, row, gradient.data());
    if (!only_rows_.empty() && only_rows_[row] == 0) continue;
    update(row * shape.hidden, std::span(gradient).first(shape.hidden));
    kernels_.round_row(model_.values() + row * shape.hidden, row, rounded);
  }
  if (thread == 0 && only_rows_.empty()) update(shape.outputs_at(), output_gradient_);
}

}  // namespace sumito
