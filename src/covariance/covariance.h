#pragma once

#include <optional>

#include "covariance/missing_loops.h"
#include "covariance/moments.h"
#include "covariance/points.h"

// The covariance of a position y is D^-1 (sum over the other side's x of variance x x') D^-1.
namespace duase {

struct CovarianceRequest {
  std::vector<int> nodes;  // distinct, counted from 0
  std::vector<int> slices;
  Variance variance = Variance::kRobust;
  bool widen = true;
  bool bipartite = false;
  double missing = 0;  // what is written where there is no answer
};

struct CovarianceNotes {
  std::size_t inactive = 0;  // positions with no edges
  std::size_t unplaced = 0;  // those of hubs that their missing loops hide
  std::size_t widened = 0;
  std::vector<std::size_t> axes;       // the dimensions that have covariances
  std::vector<std::size_t> star_axes;  // those that have none because of a hub
  std::optional<FirstStar> first_star;
};

// Fills a d x d x nodes x slices array.
CovarianceNotes position_covariances(const FittedNetwork& fit, const CovarianceRequest& request,
                                     double* covariances, Executor& executor);

// Fills a d x d x slices array with the mean robust covariance of all nodes, never widened.
void mean_covariances(const FittedNetwork& fit, double* means, Executor& executor);

}  // namespace duase
