#include "change/deviations.h"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <utility>

#include "change/slice_sums.h"
#include "linalg/tall.h"

namespace duase {

Deviations::Deviations(const Positions& positions, std::vector<double> scales,
                       std::vector<int> members, const std::optional<Presence>& presence,
                       Executor& executor)
    : positions_(positions),
      scales_(std::move(scales)),
      members_(std::move(members)),
      counts_(positions.nodes, members_.size()),
      mean_(positions.nodes * positions.d) {
  std::vector<double> weights(positions.slices);
  for (const int slice : members_) {
    weights[slice] = scales_[slice] / static_cast<double>(members_.size());
  }
  combine_slices(positions, weights.data(), executor, mean_.data());
  if (!presence) return;
  std::vector<std::size_t> before(positions.slices + 1);
  for (const int slice : members_) ++before[slice + 1];
  std::partial_sum(before.begin(), before.end(), before.begin());
  for (std::size_t node = 0; node < positions.nodes; ++node) {
    counts_[node] = 0;
    for (const Stay& stay : presence->of(node))
      counts_[node] += before[stay.end] - before[stay.begin];
    if (counts_[node] == 0) continue;
    const double ratio = static_cast<double>(members_.size()) / static_cast<double>(counts_[node]);
    for (int axis = 0; axis < positions.d; ++axis) mean_[node + positions.nodes * axis] *= ratio;
  }
}

template <typename Visit>
void Deviations::for_each_batch(const Visit& visit) const {
  constexpr std::size_t kBatchRows = 1 << 12;
  const TallMatrix batch(kBatchRows, positions_.d);
  std::vector<std::size_t> nodes;
  const auto flush = [&] {
    for (int axis = 0; axis < positions_.d; ++axis) {
      std::fill(batch.all()[axis] + nodes.size(), batch.all()[axis] + kBatchRows, 0.0);
    }
    visit(batch.all(), nodes);
    nodes.clear();
  };
  const auto add = [&](std::size_t node, const auto& deviation) {
    for (int axis = 0; axis < positions_.d; ++axis) {
      batch.all()[axis][nodes.size()] = deviation(axis, mean_[node + positions_.nodes * axis]);
    }
    nodes.push_back(node);
    if (nodes.size() == kBatchRows) flush();
  };
  std::vector<std::size_t> silences = counts_;
  for (const int slice : members_) {
    for (std::size_t row = positions_.begin(slice); row < positions_.end(slice); ++row) {
      --silences[positions_.node(row)];
      add(positions_.node(row), [&](int axis, double mean) {
        return scales_[slice] * positions_.column(axis)[row] - mean;
      });
    }
  }
  for (std::size_t node = 0; node < positions_.nodes; ++node) {
    const double root = std::sqrt(static_cast<double>(silences[node]));
    if (root > 0) add(node, [root](int /*axis*/, double mean) { return root * mean; });
  }
  flush();
}

Matrix Deviations::scatter(Executor& executor) const {
  Matrix sum(positions_.d, positions_.d);
  for_each_batch([&](const Columns& rows, const auto& /*nodes*/) {
    add_inner_products(rows, rows, executor, sum);
  });
  return sum;
}

void Deviations::add_squares(const Matrix& axes, Executor& executor, double* squares) const {
  for_each_batch([&](const Columns& rows, const std::vector<std::size_t>& nodes) {
    combine(rows, axes, rows, executor);
    for (int axis = 0; axis < positions_.d; ++axis) {
      for (std::size_t row = 0; row < nodes.size(); ++row) {
        squares[nodes[row] + positions_.nodes * axis] += rows[axis][row] * rows[axis][row];
      }
    }
  });
}

}  // namespace duase
