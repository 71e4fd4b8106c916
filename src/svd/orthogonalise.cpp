#include "svd/orthogonalise.h"

#include <algorithm>
#include <cmath>

namespace duase {
namespace {

// A column that keeps this share of its squared length loses under three digits.
constexpr double kSafeShare = 1e-3;
// More overlap with the basis, against what is kept, would let the basis's own errors compound.
constexpr double kSafeOverlap = 0.01;
// An overlap this small, against a column's length, is no more than projecting would leave.
constexpr double kNegligibleOverlap = 1e-15;
constexpr int kMostProjections = 3;

// Projects the last `fresh` columns off the others, and returns the products of all with them.
Matrix project_out(const Columns& columns, int fresh, Executor& executor) {
  const int old = columns.count - fresh;
  const Columns last = columns.part(old, fresh);
  Matrix products = inner_products(columns, last, executor);
  Matrix weights(columns.count, fresh);
  for (int j = 0; j < fresh; ++j) {
    for (int i = 0; i < old; ++i) weights(i, j) = -products(i, j);
    weights(old + j, j) = 1;
  }
  if (old > 0) combine(columns, weights, last, executor);
  return products;
}

// Projection and Cholesky QR in two passes over the basis: with C = V'W, the projected columns
// have the Gram matrix W'W - C'C = R'R. Changes nothing, and returns false, if that would cancel.
bool orthonormalise_together(const Columns& basis, int fresh, Matrix& coefficients,
                             Executor& executor) {
  const int old = basis.count - fresh;
  Matrix factors = inner_products(basis, basis.part(old, fresh), executor);  // becomes [C; R]
  Matrix weights(basis.count, fresh);                                        // [-C; I] / R
  for (int j = 0; j < fresh; ++j) {
    const double squared_length = factors(old + j, j);
    double overlap = 0;
    const double negligible = kNegligibleOverlap * std::sqrt(squared_length);
    for (int row = 0; row < old; ++row) {
      // Most are, and combine() then need not read those columns.
      if (std::abs(factors(row, j)) < negligible) factors(row, j) = 0;
      overlap += factors(row, j) * factors(row, j);
    }
    const double least_kept = std::max(kSafeShare * squared_length, overlap / kSafeOverlap);
    for (int i = 0; i <= j; ++i) {
      double rest = factors(old + i, j);
      for (int row = 0; row < old + i; ++row) rest -= factors(row, i) * factors(row, j);
      if (i == j && !(rest > least_kept)) return false;
      factors(old + i, j) = i == j ? std::sqrt(rest) : rest / factors(old + i, i);
    }
    for (int row = 0; row <= old + j; ++row) {
      double weight = row < old ? -factors(row, j) : static_cast<double>(row == old + j);
      for (int i = 0; i < j; ++i) weight -= weights(row, i) * factors(old + i, j);
      weights(row, j) = weight / factors(old + j, j);
    }
  }
  combine(basis, weights, basis.part(old, fresh), executor);
  for (int j = 0; j < fresh; ++j) {
    for (int row = 0; row <= old + j; ++row) coefficients(row, j) += factors(row, j);
  }
  return true;
}

// Orthonormalises the last column, adding what it removes to `coefficients`. Returns false if
// repeated projection leaves nothing of it.
bool orthonormalise_last(const Columns& basis, double* coefficients, Executor& executor) {
  const int old = basis.count - 1;
  for (int attempt = 0; attempt < kMostProjections; ++attempt) {
    Matrix found(basis.count, 1);
    const bool done = orthonormalise_together(basis, 1, found, executor);
    if (!done) found = project_out(basis, 1, executor);
    for (int row = 0; row < old; ++row) coefficients[row] += found(row, 0);
    if (done) {
      coefficients[old] = found(old, 0);
      return true;
    }
  }
  return false;
}

}  // namespace

void fill_random(const Columns& columns, StartGenerator& generator) {
  for (int column = 0; column < columns.count; ++column) {
    std::generate_n(columns[column], columns.rows,
                    [&] { return static_cast<double>(generator() >> 11U) * 0x1p-53 - 0.5; });
  }
}

Expansion orthonormalise(const Columns& basis, int fresh, int nearby, StartGenerator& generator,
                         Executor& executor) {
  const int old = basis.count - fresh;
  const int room = static_cast<int>(std::min<std::size_t>(fresh, basis.rows - old));
  Expansion expansion{Matrix(basis.count, fresh), room};
  Matrix& coefficients = expansion.coefficients;

  const Matrix products = project_out(basis.part(nearby, basis.count - nearby), fresh, executor);
  for (int j = 0; j < fresh; ++j) {
    for (int row = nearby; row < old; ++row) coefficients(row, j) = products(row - nearby, j);
  }
  if (room == fresh && orthonormalise_together(basis, fresh, coefficients, executor)) {
    return expansion;
  }

  for (int j = 0; j < room; ++j) {
    const Columns so_far = basis.part(0, old + j + 1);
    Matrix discarded(basis.count, 1);
    for (double* record = &coefficients(0, j); !orthonormalise_last(so_far, record, executor);) {
      fill_random(basis.part(old + j, 1), generator);
      record = discarded.data();
    }
  }
  const Matrix surplus =
      inner_products(basis.part(0, old + room), basis.part(old + room, fresh - room), executor);
  for (int j = room; j < fresh; ++j) {
    for (int row = 0; row < old + room; ++row) coefficients(row, j) += surplus(row, j - room);
  }
  return expansion;
}

}  // namespace duase
