#pragma once

#include <cstddef>
#include <vector>

#include "groups/cloud.h"

// Beliefs are nodes x groups matrices, each row the chances of one node's groups.
namespace duase {

// R/cluster-tracking.R explains these.
struct BeliefRules {
  double switch_chance;
  double normal_excess;
  double most_log_odds;
};

// The first of each node's likeliest groups.
std::vector<int> likeliest_groups(const Matrix& beliefs);

struct SliceGroups {
  Centres centres;
  // Squared. Infinite if a group has no members, or there is no scatter to judge it by.
  std::vector<double> errors;
};

SliceGroups slice_groups(const Cloud& slice, const std::vector<int>& labels, int groups);

// The beliefs after a slice is seen. A group with no member in it draws no one.
Matrix update_beliefs(const Cloud& slice, const Matrix& beliefs, const BeliefRules& rules);

// The backward pass of a hidden Markov model, which dates a move to when it began and not to when
// enough had been seen. It is given the slices from the last to the first.
class Hindsight {
 public:
  Hindsight(std::size_t nodes, int groups, double switch_chance)
      : later_(groups, static_cast<int>(nodes)), is_seen_(nodes), switch_chance_(switch_chance) {}

  // `nodes` count from 0, and `beliefs` has a column for every group.
  void revise(const std::vector<int>& nodes, Matrix& beliefs);

 private:
  Matrix later_;  // groups x nodes
  std::vector<bool> is_seen_;
  double switch_chance_;
};

}  // namespace duase
