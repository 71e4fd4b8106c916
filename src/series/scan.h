#pragma once

#include <cstddef>
#include <vector>

#include "core/executor.h"
#include "series/whitener.h"

namespace duase {

// Series that are alike enough to learn from each other. The arrays are borrowed.
struct SeriesSet {
  const double* values;   // periods x count
  const double* floors;   // for each, a variance that is added once to its sum of squares
  const double* weights;  // how much each counts
  std::size_t count;
};

// Each series follows one of the motions, at a scale of its own.
struct MotionModel {
  std::vector<Motion> motions;
  std::vector<double> prior;  // as if so many other series had been seen to follow each motion
  double touched;             // the share of the series that a change is expected to touch
  double knee;                // past which a log likelihood ratio counts by its logarithm
};

struct Scan {
  // Periods x signatures x groups. With L a series' likelihood ratio for that change, averaged over
  // the motions that it may follow, this is a group's weighted sum of 2 log(1 - touched + touched
  // L).
  std::vector<double> scores;
  std::vector<double> shares;  // of the motions among the series, by weight
  int freedom;
};

// `groups` numbers each series' group from 0, and never falls.
Scan scan_series(const SeriesSet& series, const std::vector<int>& groups, const Periods& periods,
                 const MotionModel& model, const std::vector<Signature>& signatures,
                 Executor& executor);

// Writes the periods x count residuals, each series whitened under its likeliest motion.
void whiten_series(const SeriesSet& series, const Periods& periods, const MotionModel& model,
                   Executor& executor, double* whitened);

}  // namespace duase
