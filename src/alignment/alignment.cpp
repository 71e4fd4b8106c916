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

// a b'
Matrix times_transposed(const Matrix& a, const Matrix& b) {
  Matrix product(a.rows(), b.rows());
  for (int inner = 0; inner < a.columns(); ++inner) {
    for (int column = 0; column < b.rows(); ++column) {
      for (int row = 0; row < a.rows(); ++row) {
        product(row, column) += a(row, inner) * b(column, inner);
      }
    }
  }
  return product;
}

// R of the QR factorisation, by modified Gram-Schmidt on each slice stacked on the R so far.
// X'X would lose half the digits of raw positions.
Matrix triangular_factor(const SliceArray& positions, Executor& executor) {
  const int d = positions.d;
  Matrix factor(d, d);
  const TallMatrix stacked(positions.nodes + d, d);
  const Columns& columns = stacked.all();
  for (std::size_t slice = 0; slice < positions.slices; ++slice) {
    copy_slice(positions, slice, columns);
    for (int axis = 0; axis < d; ++axis) {
      std::copy_n(&factor(0, axis), d, columns[axis] + positions.nodes);
    }
    factor = Matrix(d, d);
    for (int axis = 0; axis < d; ++axis) {
      const Matrix overlaps =
          inner_products(columns.part(axis, d - axis), columns.part(axis, 1), executor);
      const double squares = overlaps(0, 0);
      if (squares == 0) continue;
      factor(axis, axis) = std::sqrt(squares);
      for (int later = axis + 1; later < d; ++later) {
        const double share = overlaps(later - axis, 0) / squares;
        factor(axis, later) = share * factor(axis, axis);
        std::transform(columns[later], columns[later] + columns.rows, columns[axis], columns[later],
                       [share](double value, double pivot) { return value - share * pivot; });
      }
    }
  }
  return factor;
}

// factor' vectors values^-1/2, in the first `rank` columns.
Matrix balancing_map(const Matrix& factor, const Matrix& vectors, const std::vector<double>& values,
                     int rank) {
  Matrix map(factor.columns(), rank);
  for (int column = 0; column < rank && values[column] > 0; ++column) {
    for (int row = 0; row < map.rows(); ++row) {
      for (int inner = 0; inner < factor.rows(); ++inner) {
        map(row, column) += factor(inner, row) * vectors(inner, column);
      }
      map(row, column) /= std::sqrt(values[column]);
    }
  }
  return map;
}

}  // namespace

// With X = Q1 R1, Y = Q2 R2 and R1 R2' = a S b', U S^1/2 = Q1 a S^1/2 = X R2' b S^-1/2.
Balance balance(const SliceArray& left, const SliceArray& right, Executor& executor) {
  const Matrix left_factor = triangular_factor(left, executor);
  const Matrix right_factor = triangular_factor(right, executor);
  const SquareSvd svd = square_svd(times_transposed(left_factor, right_factor));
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
  return times_transposed(svd.left, svd.right).resized(d, size);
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
