#include "covariance/points.h"

#include <algorithm>
#include <utility>

#include "core/error.h"
#include "linalg/dense.h"

namespace duase {
namespace {

// For each edge, the point of `side` at its end.
Buffer<std::uint32_t> edge_points(const NetworkView& network, const SidePoints& side,
                                  Executor& executor) {
  constexpr std::uint32_t kNone = UINT32_MAX;
  Buffer<std::uint32_t> points(network.edges());
  const int* const ends = side.is_left ? network.from : network.to;
  const Shape& shape = network.shape;
  executor.for_each(side.slices, [&](std::size_t slice) {
    std::vector<std::uint32_t> by_node(side.nodes, kNone);
    for (std::size_t row = side.rows.begin(slice); row < side.rows.end(slice); ++row) {
      by_node[side.rows.node(row)] = static_cast<std::uint32_t>(row);
    }
    const auto own = static_cast<int>(slice);
    for (int across = 0; across < (side.is_left ? shape.times : shape.layers); ++across) {
      const std::size_t block = side.is_left ? shape.slice(own, across) : shape.slice(across, own);
      for (std::size_t edge = network.begin(block), end = network.end(block); edge < end; ++edge) {
        points[edge] = by_node[ends[edge] - 1];
        if (points[edge] == kNone) throw Error("The fit's network was edited. Embed it again.");
      }
    }
  });
  return points;
}

}  // namespace

SidePoints::SidePoints(const Positions& positions, bool is_left, std::vector<double> inverses,
                       Executor& executor)
    : rows(positions),
      is_left(is_left),
      nodes(positions.nodes),
      slices(positions.slices),
      d(positions.d),
      inverse_values(std::move(inverses)),
      points(positions.rows() * d),
      leverages(positions.rows()) {
  executor.for_each(slices, [&](std::size_t slice) {
    for (std::size_t index = rows.begin(slice); index < rows.end(slice); ++index) {
      for (std::size_t axis = 0; axis < d; ++axis) {
        const double value = rows.column(axis)[index];
        points[index * d + axis] = value;
        leverages[index] += value * value * inverse_values[axis];
      }
    }
  });
}

FittedNetwork::FittedNetwork(const NetworkView& network, SidePoints own_side, SidePoints other_side,
                             Executor& executor)
    : network(network),
      own(std::move(own_side)),
      other(std::move(other_side)),
      left_points(edge_points(network, own.is_left ? own : other, executor)),
      right_points(edge_points(network, own.is_left ? other : own, executor)),
      means(network.edges()) {
  const SidePoints& left = own.is_left ? own : other;
  const SidePoints& right = own.is_left ? other : own;
  executor.for_ranges(network.edges(), kEdgesPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t edge = begin; edge < end; ++edge) {
      right.prefetch(right_points[std::min(edge + kPrefetchLead, end - 1)]);
      means[edge] = dot(left.point(left_points[edge]), right.point(right_points[edge]), left.d);
    }
  });
}

double quadratic_form(const double* packed, const double* x, std::size_t d) {
  double sum = 0;
  for (std::size_t column = 0; column < d; ++column) {
    sum += x[column] * (2 * dot(packed, x, column) + packed[column] * x[column]);
    packed += column + 1;
  }
  return sum;
}

void scale_both_sides(const std::vector<double>& scales, double* packed) {
  for (std::size_t column = 0; column < scales.size(); ++column) {
    for (std::size_t row = 0; row <= column; ++row) *packed++ *= scales[row] * scales[column];
  }
}

void unpack(const double* packed, std::size_t d, double* matrix) {
  for (std::size_t column = 0; column < d; ++column) {
    for (std::size_t row = 0; row <= column; ++row) {
      matrix[row + d * column] = matrix[column + d * row] = *packed++;
    }
  }
}

bool is_positive_definite(const double* packed, const std::vector<std::size_t>& axes,
                          std::vector<double>& work) {
  const std::size_t size = axes.size();
  work.resize(size * size);
  for (std::size_t column = 0; column < size; ++column) {
    const double* entries = packed + packed_size(axes[column]);
    for (std::size_t row = 0; row <= column; ++row) work[column + size * row] = entries[axes[row]];
  }
  return factor_cholesky(work.data(), static_cast<int>(size));
}

}  // namespace duase
