#pragma once

#include <cstddef>
#include <vector>

#include "core/executor.h"
#include "linalg/dense.h"

namespace duase {

// Weighted points, in blocks that are stored axis by axis, so that a vector holds several points.
class Cloud {
 public:
  static constexpr std::size_t kBlock = 32;

  // `points` is count x d, by columns.
  Cloud(const double* points, const double* weights, std::size_t count, int d);

  std::size_t size() const { return weights_.size(); }
  int d() const { return d_; }
  // The size in whole blocks.
  std::size_t padded_size() const { return divide_up(size(), kBlock) * kBlock; }
  double weight(std::size_t point) const { return weights_[point]; }
  double at(std::size_t point, int axis) const { return values_[index(point, axis)]; }

  // Puts two points' centre of mass in the place of `kept`, and the last point in that of `lost`.
  void merge(std::size_t kept, std::size_t lost);

  // For each of the `chosen` columns of the d x any `centres`, writes the points' squared distances
  // to that column of a padded_size() x any array.
  void squared_distances(const Matrix& centres, const std::vector<int>& chosen,
                         double* distances) const;

 private:
  std::size_t index(std::size_t point, int axis) const {
    return (point / kBlock * d_ + axis) * kBlock + point % kBlock;
  }

  int d_;
  std::vector<double> weights_;
  std::vector<double> values_;
};

struct Centres {
  Matrix places;  // d x groups; the origin for a group with no members
  std::vector<double> masses;
};

// `labels` count from 0.
Centres group_centres(const Cloud& cloud, const std::vector<int>& labels, int groups);

// The weighted sum of the squared distances from the points to their own centres.
double group_scatter(const Cloud& cloud, const std::vector<int>& labels, const Centres& centres);

// The variance of a point of weight 1 along a typical direction of that scatter, however many
// coordinates have none.
double typical_variance(const Cloud& cloud, const std::vector<int>& labels, const Centres& centres);

// The number of points less that of the groups with members.
double freedom_left(const Cloud& cloud, const Centres& centres);

// No variance is taken to be smaller, so that points which coincide have one.
constexpr double kLeastVariance = 1e-12;

}  // namespace duase
