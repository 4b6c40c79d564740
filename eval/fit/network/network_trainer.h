// Adam on mini-batches of positions, each in a random orientation.
#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "core/memory/aligned.h"
#include "eval/fit/network/network_model.h"
#include "eval/fit/network/slice_kernels.h"
#include "eval/fit/symmetry_table.h"

namespace sumito {

// An error below `usual` becomes either that or none, and is the same on average.
float ThinnedError(const Lesson& lesson, float usual);

// Every input of a position (a tile, the tally or a tactical count) picks a row from a range of its
// own. So the threads first share out a batch's positions, to find their errors, and then the
// inputs, to add those errors to the rows. Each row's gradient is summed by one thread in the order
// of the positions, and the result is the same on any number of threads.
//
// Errors are found with the rows rounded as the search has them, and the rows' gradients are summed
// in 16 bits too, which halves the bytes to move. The steps change the model's floats, in which
// small ones add up. A position with less than the usual error is left out of the second phase at
// random, or else counts for more.
class NetworkTrainer {
 public:
  // For `context.settings.epochs()` passes over `positions`. Changes only the rows that `only_rows`
  // marks, or the whole model if that is empty.
  NetworkTrainer(const FitContext& context, NetworkModel& model, uint64_t positions,
                 std::vector<uint8_t> only_rows = {});

  void Learn(std::span<const Sample> samples);

  // By row: whether any position has used it.
  std::span<const uint8_t> learnt() const { return learnt_; }
  // The model's weights, and everything of the trainer's that lasts from one batch to the next.
  FitState State();

  // The bytes that a trainer takes, besides the model's.
  static uint64_t Memory(const NetworkShape& shape);

 private:
  // Sets a position of the chunk.
  void Describe(const Sample& sample, Random random, size_t slot);
  // Those from `first` to `end` that have an error. The list lasts until the thread's next.
  Chosen ChooseErrors(size_t thread, size_t first, size_t end);
  // The first phase, for some of the chunk's positions.
  void FindErrors(size_t thread, size_t first, size_t end);
  // The second, for this thread's inputs and the chunk's first `count` positions.
  void AddGradients(size_t thread, size_t count);
  // Updates the rows that this thread has added to.
  void Step(size_t thread, double seen);

  template <typename T>
  Sliced<T> Slices(AlignedVector<T>& numbers) const {
    return {numbers.data(), numbers.size() / model_.shape().hidden, model_.shape().hidden};
  }

  const FitContext& context_;
  const SliceKernels& kernels_;
  NetworkModel& model_;
  std::vector<uint8_t> only_rows_;
  std::vector<SymmetryTable> symmetries_;
  size_t inputs_;
  size_t batch_size_;
  size_t threads_;
  size_t chunk_size_;
  double total_;

  double seen_ = 0;
  Random random_;
  AlignedVector<float> mean_;
  AlignedVector<float> square_;
  std::vector<uint8_t> learnt_;

  float usual_error_ = 0;  // The mean size of the last batch's errors.
  float error_sum_ = 0;    // Of their sizes in this one.

  AlignedVector<int16_t> rounded_;  // The model's rows, sliced.
  // Both are zero between batches. The rows' is sliced.
  AlignedVector<int16_t> row_gradient_;
  AlignedVector<float> output_gradient_;
  std::vector<std::vector<uint8_t>> used_;     // By thread and row, in this batch.
  std::vector<std::vector<uint32_t>> chosen_;  // By thread.

  // For each position of a chunk. The sums and slopes are sliced.
  std::vector<NetworkModel::Rows> rows_;
  std::vector<Lesson> lessons_;
  AlignedVector<int16_t> sums_;
  AlignedVector<int16_t> slopes_;
};

}  // namespace sumito
