#pragma once

#include <cstddef>
#include <cstdint>
#include <numeric>
#include <vector>

#include "core/buffer.h"
#include "core/executor.h"
#include "core/simd.h"
#include "embedding/positions.h"
#include "network/network.h"

namespace duase {

inline double dot(const double* x, const double* y, std::size_t d) {
  return std::inner_product(x, x + d, y, 0.0);
}

// The left or the right positions of a fit, each contiguous. A point is a stored row of Positions,
// and so a row or a column of the unfolding. Its slices are layers on the left, times on the right.
struct SidePoints {
  SidePoints(const Positions& positions, bool is_left, std::vector<double> inverses,
             Executor& executor);

  std::size_t size() const { return leverages.size(); }
  const double* point(std::size_t index) const { return &points[index * d]; }
  // The points of a large network are far apart, and waiting for each can be most of the cost.
  DUASE_INLINE void prefetch(std::size_t index) const {
    __builtin_prefetch(point(index));
    __builtin_prefetch(point(index) + d - 1);
  }

  Positions rows;
  bool is_left;
  std::size_t nodes;
  std::size_t slices;
  std::size_t d;
  std::vector<double> inverse_values;  // 0 where the singular value is 0
  Buffer<double> points;
  // The squared length of the point's row of U or V.
  std::vector<double> leverages;
};

// How many edges ahead a point is prefetched.
constexpr std::size_t kPrefetchLead = 16;

// A network with the positions of its two sides, and the fitted mean of each of its edges.
struct FittedNetwork {
  FittedNetwork(const NetworkView& network, SidePoints own_side, SidePoints other_side,
                Executor& executor);

  NetworkView network;
  SidePoints own;  // whose covariances are wanted
  SidePoints other;
  // For each edge, the points at its two ends.
  Buffer<std::uint32_t> left_points;
  Buffer<std::uint32_t> right_points;
  Buffer<double> means;
};

// Calls visit(point, point of the other side, weight, mean) for each edge in one slice of `own`.
template <typename Visit>
void for_each_edge(const FittedNetwork& fit, const SidePoints& own, const SidePoints& other,
                   std::size_t slice, Executor& executor, const Visit& visit) {
  constexpr std::size_t kEdgesPerPoll = 1 << 14;
  const NetworkView& network = fit.network;
  const std::uint32_t* near = (own.is_left ? fit.left_points : fit.right_points).data();
  const std::uint32_t* far = (own.is_left ? fit.right_points : fit.left_points).data();
  for (std::size_t across = 0; across < other.slices; ++across) {
    const std::size_t block =
        own.is_left ? slice + own.slices * across : across + other.slices * slice;
    const std::size_t end = network.end(block);
    for (std::size_t edge = network.begin(block); edge < end; ++edge) {
      if (edge % kEdgesPerPoll == 0) executor.poll();
      visit(near[edge], far[edge], network.weight(edge), fit.means[edge]);
    }
  }
}

// A symmetric d x d matrix is packed as its upper triangle, column by column.
inline std::size_t packed_size(std::size_t d) { return d * (d + 1) / 2; }
inline std::size_t packed_diagonal(std::size_t axis) { return packed_size(axis + 1) - 1; }

// packed += weight x x'.
inline void add_outer(double weight, const double* x, std::size_t d, double* packed) {
  for (std::size_t column = 0; column < d; ++column) {
    const double scaled = weight * x[column];
    for (std::size_t row = 0; row <= column; ++row) *packed++ += scaled * x[row];
  }
}

// x' packed x.
double quadratic_form(const double* packed, const double* x, std::size_t d);

// packed = S packed S, where S is diagonal with `scales`.
void scale_both_sides(const std::vector<double>& scales, double* packed);

// Writes all d x d numbers.
void unpack(const double* packed, std::size_t d, double* matrix);

// Whether the rows and columns `axes` form a positive definite matrix. `work` is scratch space.
bool is_positive_definite(const double* packed, const std::vector<std::size_t>& axes,
                          std::vector<double>& work);

}  // namespace duase
