#pragma once

#include <vector>

#include "series/tie_excess.h"

namespace duase {

// A few nodes with more ties among themselves, in one layer, than they had before.
struct Circle {
  double gain = 0;           // the log likelihood ratio
  double choices = 0;        // the log of the number of circles of its size
  std::vector<int> members;  // those that gained most come first

  // The gain, against about what an alarm needs. Chance alone gives 0.6.
  double strength() const { return gain / (choices + kAlarmGain); }

 private:
  // Minus the log of the p-value that is an alarm by default.
  static constexpr double kAlarmGain = 12;
};

// The strongest circle that a local search finds. It has no members if there is none.
Circle find_circle(const TieHistory& history, TieWindow window);

}  // namespace duase
