#include "groups/cloud.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "core/simd.h"
#include "covariance/outer_sum.h"

namespace duase {

Cloud::Cloud(const double* points, const double* weights, std::size_t count, int d)
    : d_(d), weights_(weights, weights + count), values_(padded_size() * d) {
  for (int axis = 0; axis < d; ++axis) {
    for (std::size_t point = 0; point < count; ++point) values_[index(point, axis)] = *points++;
  }
}

void Cloud::merge(std::size_t kept, std::size_t lost) {
  weights_[kept] += weights_[lost];
  const double share = weights_[lost] / weights_[kept];
  for (int axis = 0; axis < d_; ++axis) {
    values_[index(kept, axis)] += share * (at(lost, axis) - at(kept, axis));
    values_[index(lost, axis)] = at(size() - 1, axis);
  }
  weights_[lost] = weights_.back();
  weights_.pop_back();
}

void Cloud::squared_distances(const Matrix& centres, const std::vector<int>& chosen,
                              double* distances) const {
  const std::size_t count = padded_size();
  run_vectorised([&](auto width) DUASE_INLINE {
    constexpr std::size_t kVectors = 4;
    for (std::size_t first = 0; first < count; first += kVectors * width) {
      const double* block = &values_[index(first, 0)];
      for (const int group : chosen) {
        const double* centre = centres.data() + static_cast<std::size_t>(group) * d_;
        Vector<width> sums[kVectors] = {};
        for (int axis = 0; axis < d_; ++axis) {
#pragma GCC unroll 4
          for (std::size_t part = 0; part < kVectors; ++part) {
            Vector<width> gap;
            load(gap, block + axis * kBlock + part * width);
            gap -= centre[axis];
            sums[part] += gap * gap;
          }
        }
#pragma GCC unroll 4
        for (std::size_t part = 0; part < kVectors; ++part) {
          store(sums[part], distances + group * count + first + part * width);
        }
      }
    }
  });
}

Centres group_centres(const Cloud& cloud, const std::vector<int>& labels, int groups) {
  Centres centres{Matrix(cloud.d(), groups), std::vector<double>(groups)};
  for (std::size_t point = 0; point < cloud.size(); ++point) {
    const double weight = cloud.weight(point);
    centres.masses[labels[point]] += weight;
    double* sum = &centres.places(0, labels[point]);
    for (int axis = 0; axis < cloud.d(); ++axis) sum[axis] += weight * cloud.at(point, axis);
  }
  for (int group = 0; group < groups; ++group) {
    if (centres.masses[group] == 0) continue;
    for (int axis = 0; axis < cloud.d(); ++axis)
      centres.places(axis, group) /= centres.masses[group];
  }
  return centres;
}

double group_scatter(const Cloud& cloud, const std::vector<int>& labels, const Centres& centres) {
  double scatter = 0;
  for (std::size_t point = 0; point < cloud.size(); ++point) {
    double squares = 0;
    for (int axis = 0; axis < cloud.d(); ++axis) {
      const double gap = cloud.at(point, axis) - centres.places(axis, labels[point]);
      squares += gap * gap;
    }
    scatter += cloud.weight(point) * squares;
  }
  return scatter;
}

double freedom_left(const Cloud& cloud, const Centres& centres) {
  const auto empty = std::count(centres.masses.begin(), centres.masses.end(), 0.0);
  return static_cast<double>(cloud.size() + empty) - static_cast<double>(centres.masses.size());
}

double typical_variance(const Cloud& cloud, const std::vector<int>& labels,
                        const Centres& centres) {
  const std::size_t d = cloud.d();
  OuterSum sum(d);
  std::vector<double> gaps(d);
  for (std::size_t point = 0; point < cloud.size(); ++point) {
    for (int axis = 0; axis < cloud.d(); ++axis) {
      gaps[axis] = cloud.at(point, axis) - centres.places(axis, labels[point]);
    }
    sum.add(cloud.weight(point), gaps.data());
  }
  std::vector<double> spread(d * d);
  sum.take_rows(spread.data());
  const double squares = std::inner_product(spread.begin(), spread.end(), spread.begin(), 0.0);
  double trace = 0;
  for (std::size_t axis = 0; axis < d; ++axis) trace += spread[axis * (d + 1)];
  return std::fmax(squares / trace / std::max(freedom_left(cloud, centres), 1.0), kLeastVariance);
}

}  // namespace duase
