#include "alignment/alignment.h"

#include <algorithm>
#include <cmath>

#include "linalg/square_svd.h"
#include "linalg/tall.h"

namespace duase {
namespace {

// Singular values below this fraction of the largest are rounding.
constexpr double kRankTolerance = 1e-12;

// Fills the first rows of `target`, which has d columns.
void copy_slice(const SliceArray& positions, std::size_t slice, const Columns& target) {
  for (int axis = 0; axis < positions.d; ++axis) {
    std::copy_n(positions.column(axis, slice), positions.nodes, target[axis]);
  }
}

// R of the QR factorisation, from each batch of rows stacked on the R so far. X'X would lose half
// the digits of raw positions.
Matrix triangular_factor(const SliceArray& positions, Executor& executor) {
  constexpr std::size_t kBatchRows = 1 << 10;
  const int d = positions.d;
  Matrix factor(d, d);
  for (std::size_t slice = 0; slice < positions.slices; ++slice) {
    for (std::size_t first = 0; first < positions.nodes; first += kBatchRows) {
      executor.poll();
      const auto rows = static_cast<int>(std::min(kBatchRows, positions.nodes - first));
      Matrix stacked = factor.resized(d + rows, d);
      for (int axis = 0; axis < d; ++axis) {
        std::copy_n(positions.column(axis, slice) + first, rows, &stacked(d, axis));
      }
      factor = qr_triangle(stacked);
    }
  }
  return factor;
}

// factor' vectors values^-1/2, in the first `rank` columns.
Matrix balancing_map(const Matrix& factor, const Matrix& vectors, const std::vector<double>& values,
                     int rank) {
  Matrix map = product(transposed(factor), vectors.resized(vectors.rows(), rank));
  for (int column = 0; column < rank; ++column) {
    const double scale = values[column] > 0 ? 1 / std::sqrt(values[column]) : 0;
    for (int row = 0; row < map.rows(); ++row) map(row, column) *= scale;
  }
  return map;
}

}  // namespace

// With X = Q1 R1, Y = Q2 R2 and R1 R2' = a S b', U S^1/2 = Q1 a S^1/2 = X R2' b S^-1/2.
Balance balance(const SliceArray& left, const SliceArray& right, Executor& executor) {
  const Matrix left_factor = triangular_factor(left, executor);
  const Matrix right_factor = triangular_factor(right, executor);
  const SquareSvd svd = square_svd(product(left_factor, transposed(right_factor)));
  int rank = 1;
  while (rank < left.d && svd.values[rank] > kRankTolerance * svd.values[0]) ++rank;
  return {balancing_map(right_factor, svd.right, svd.values, rank),
          balancing_map(left_factor, svd.left, svd.values, rank)};
}

Matrix procrustes(const std::vector<SliceArray>& from, const std::vector<SliceArray>& onto,
                  Executor& executor) {
  const int d = from.front().d;
  const int size = std::max(d, onto.front().d);
  Matrix products(size, size);
  for (std::size_t side = 0; side < from.size(); ++side) {
    const TallMatrix moving(from[side].nodes, d);
    const TallMatrix fixed(onto[side].nodes, onto[side].d);
    for (std::size_t slice = 0; slice < from[side].slices; ++slice) {
      copy_slice(from[side], slice, moving.all());
      copy_slice(onto[side], slice, fixed.all());
      add_inner_products(moving.all(), fixed.all(), executor, products);
    }
  }
  const SquareSvd svd = square_svd(products);
  return product(svd.left, transposed(svd.right)).resized(d, size);
}

void transform(const SliceArray& positions, const Matrix& map, double* result, Executor& executor) {
  const std::size_t nodes = positions.nodes;
  const TallMatrix work(nodes, std::max(positions.d, map.columns()));
  const Columns source = work.part(0, positions.d);
  const Columns target = work.part(0, map.columns());
  prefer_large_pages(result, sizeof(double) * nodes * target.count * positions.slices);
  for (std::size_t slice = 0; slice < positions.slices; ++slice) {
    copy_slice(positions, slice, source);
    combine(source, map, target, executor);
    copy_columns(target, {result + nodes * target.count * slice, nodes, nodes, target.count});
  }
}

void row_distances(const SliceArray& a, const SliceArray& b, double* distances,
                   Executor& executor) {
  executor.for_each(a.slices, [&](std::size_t slice) {
    for (std::size_t node = 0; node < a.nodes; ++node) {
      double sum = 0;
      for (int axis = 0; axis < a.d; ++axis) {
        const double gap = a.column(axis, slice)[node] - b.column(axis, slice)[node];
        sum += gap * gap;
      }
      distances[node + a.nodes * slice] = std::sqrt(sum);
    }
  });
}

}  // namespace duase
