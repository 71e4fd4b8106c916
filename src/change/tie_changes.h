#pragma once

#include <vector>

#include "core/executor.h"
#include "network/network.h"
#include "network/presence.h"

namespace duase {

// What a time is to a comparison. The others only show how a tie ordinarily moves.
enum Role { kBefore, kAfter, kOther };
constexpr int kRoles = 3;

struct TieComparison {
  std::vector<int> roles;      // of each time
  std::vector<double> scales;  // of each time's weights
  Presence senders;
  Presence receivers;
};

// One cell of one layer, over the times at which both its ends are present. Its roots are the
// signed square roots of its scaled weights, which for counts have nearly one variance.
struct TieChange {
  int from;  // counted from 1, as in R
  int to;
  int layer;
  double before;  // the mean weight
  double after;
  double change;    // in the mean root
  double variance;  // of the change, from the steps between neighbouring times of one role
};

// The ties that are observed on both sides and whose mean root differs, sorted by layer, sender and
// receiver.
std::vector<TieChange> tie_changes(const NetworkView& network, const TieComparison& comparison,
                                   Executor& executor);

}  // namespace duase
