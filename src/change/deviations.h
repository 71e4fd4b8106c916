#pragma once

#include <vector>

#include "core/executor.h"
#include "embedding/positions.h"
#include "linalg/dense.h"
#include "network/presence.h"

namespace duase {

// The deviations E_t = scales[t] Y_t - mean of the `members` among the slices from their mean.
// With `presence`, each node has a mean and deviations only over the members that it is present in.
class Deviations {
 public:
  Deviations(const Positions& positions, std::vector<double> scales, std::vector<int> members,
             const std::optional<Presence>& presence, Executor& executor);

  // sum_t E_t' E_t
  Matrix scatter(Executor& executor) const;
  // Adds the squared entries of every E_t axes to a nodes x d matrix.
  void add_squares(const Matrix& axes, Executor& executor, double* squares) const;

 private:
  // Calls visit(rows, nodes) on batches of rows that have the sums of squares and products of all
  // the E_t, node by node. One row stands for all the slices in which a node is at the origin.
  template <typename Visit>
  void for_each_batch(const Visit& visit) const;

  Positions positions_;
  std::vector<double> scales_;
  std::vector<int> members_;
  std::vector<std::size_t> counts_;  // of the members in which each node is present
  std::vector<double> mean_;
};

}  // namespace duase
