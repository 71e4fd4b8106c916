#pragma once

#include <cstddef>
#include <vector>

#include "core/executor.h"
#include "linalg/dense.h"
#include "series/scan.h"

namespace duase {

// Series of `TieSeries` in node_ties.h. The arrays are borrowed.
struct NodeSeries {
  SeriesSet set;
  const double* sampling;
  int periods;
  std::size_t activities;   // so many come first, and learn their motions apart from the rest
  std::vector<int> owners;  // each one's node, from 0
  int nodes;
};

struct LikeliestChanges {
  std::vector<int> at;         // for each node, from 0
  std::vector<double> ratios;  // for each series, twice the log likelihood ratio there
  Matrix followers;            // motions x 2: how many activities, and other series, follow each
};

// Of the periods [first, last), the one at which a change with the `signature` is likeliest for all
// of a node's series together. The `followers` of earlier series add to the model's prior.
LikeliestChanges likeliest_changes(const NodeSeries& series, const Periods& periods,
                                   const MotionModel& model, const Matrix& followers,
                                   const Signature& signature, int first, int last,
                                   Executor& executor);

// The change of each node, and the other effects that its series may have.
struct NodeContrasts {
  Matrix contrasts;        // periods x any: each measures a change
  std::vector<int> which;  // of those is each node's, from 0
  Matrix basis;            // periods x any, orthonormal: the other effects
};

// For each series. The contrasts must be orthogonal to the basis.
struct SeriesMoves {
  std::vector<double> sizes;      // of its change
  std::vector<double> variances;  // of that, by sampling alone
  std::vector<double> noises;  // the variance of a period, as its steps show it beside all effects
};

SeriesMoves series_moves(const NodeSeries& series, const NodeContrasts& changes,
                         Executor& executor);

// How far each node lies from its mean before its change, in the direction of that change and in
// standard deviations of each series' noise. The contrasts are differences of two means.
struct Displacements {
  std::vector<double> sizes;
  Matrix paths;  // periods x nodes
};

Displacements displacements(const NodeSeries& series, const NodeContrasts& changes,
                            Executor& executor);

// The cosine between the steps of two series; NaN if either is flat.
double step_cosine(const double* one, const double* other, int periods);

}  // namespace duase
