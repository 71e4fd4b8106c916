#include "linalg/tall.h"

#include <algorithm>
#include <array>
#include <vector>

#include "core/simd.h"

namespace duase {
namespace {

// Kernels pair four columns of one matrix with two of the other, which is what registers hold.
constexpr int kMany = 4;
constexpr int kFew = 2;
// The few columns stay in the first-level cache while the many stream past.
constexpr std::size_t kChunkRows = 1024;
constexpr std::size_t kShortChunkRows = 256;
constexpr std::size_t kWorkPerTask = 1 << 17;
// Bounds the partial sums that inner_products() keeps.
constexpr std::size_t kMostTasks = 256;

std::size_t round_up(std::size_t value, std::size_t step) { return divide_up(value, step) * step; }

std::size_t padded_rows(const Columns& columns) { return round_up(columns.rows, kWidestVector); }

std::size_t rows_per_task(const Columns& a, const Columns& b) {
  const std::size_t work_per_row = std::max(1, a.count) * round_up(b.count, kFew);
  return round_up(std::max(kWorkPerTask / work_per_row, a.rows / kMostTasks) + 1, kChunkRows);
}

// Past the last column it repeats that column, so that no kernel has a remainder.
template <int kCount>
DUASE_INLINE inline std::array<const double*, kCount> group_at(const Columns& columns, int first,
                                                               std::size_t row) {
  std::array<const double*, kCount> group;
  for (int i = 0; i < kCount; ++i) group[i] = columns[std::min(first + i, columns.count - 1)] + row;
  return group;
}

// Adds one chunk's products of the groups that start at columns i0 of `a` and j0 of `b`.
template <int kWidth>
DUASE_INLINE inline void add_inner_products(const Columns& a, const Columns& b, int i0, int j0,
                                            std::size_t first_row, std::size_t rows, Matrix& sums) {
  const auto many = group_at<kMany>(a, i0, first_row);
  const auto few = group_at<kFew>(b, j0, first_row);
  Vector<kWidth> totals[kMany * kFew] = {};
  for (std::size_t row = 0; row < rows; row += kWidth) {
#pragma GCC unroll 8
    for (int pair = 0; pair < kMany * kFew; ++pair) {
      Vector<kWidth> x, y;
      load(x, many[pair / kFew] + row);
      load(y, few[pair % kFew] + row);
      totals[pair] += x * y;
    }
  }
#pragma GCC unroll 8
  for (int pair = 0; pair < kMany * kFew; ++pair) {
    const int i = i0 + pair / kFew;
    const int j = j0 + pair % kFew;
    if (i < a.count && j < b.count) sums(i, j) += sum_of_lanes<kWidth>(totals[pair]);
  }
}

// Adds the group of source columns that starts at i0, weighted for the targets from j0 on, to
// one chunk of their sums, which lie `stride` apart.
template <int kWidth>
DUASE_INLINE inline void add_weighted(const Columns& source, const Matrix& weights, int i0, int j0,
                                      std::size_t first_row, std::size_t rows, double* sums,
                                      std::size_t stride) {
  const auto many = group_at<kMany>(source, i0, first_row);
  double factors[kFew][kMany];
#pragma GCC unroll 8
  for (int pair = 0; pair < kMany * kFew; ++pair) {
    factors[pair % kFew][pair / kFew] = weights(i0 + pair / kFew, j0 + pair % kFew);
  }
  for (std::size_t row = 0; row < rows; row += kWidth) {
    Vector<kWidth> x[kMany];
#pragma GCC unroll 4
    for (int i = 0; i < kMany; ++i) load(x[i], many[i] + row);
#pragma GCC unroll 2
    for (int j = 0; j < kFew; ++j) {
      Vector<kWidth> total;
      load(total, sums + j * stride + row);
#pragma GCC unroll 4
      for (int i = 0; i < kMany; ++i) total += x[i] * factors[j][i];
      store(total, sums + j * stride + row);
    }
  }
}

}  // namespace

TallMatrix::TallMatrix(std::size_t rows, int count) {
  // An odd number of cache lines keeps the columns out of each other's cache sets.
  const std::size_t stride = round_up(rows, kWidestVector) | std::size_t{kWidestVector};
  values_ = Buffer<double>(stride * count);
  columns_ = {values_.data(), rows, stride, count};
  for (int column = 0; column < count; ++column) {
    std::fill(columns_[column] + rows, columns_[column] + stride, 0.0);
  }
}

Matrix inner_products(const Columns& a, const Columns& b, Executor& executor) {
  Matrix result(a.count, b.count);
  if (a.count == 0 || b.count == 0) return result;
  const std::size_t grain = rows_per_task(a, b);
  std::vector<Matrix> parts(divide_up(padded_rows(a), grain));
  executor.for_ranges(padded_rows(a), grain, [&](std::size_t begin, std::size_t end) {
    Matrix part = result;
    run_vectorised([&](auto width) DUASE_INLINE {
      for (std::size_t row = begin; row < end; row += kChunkRows) {
        for (int j0 = 0; j0 < b.count; j0 += kFew) {
          for (int i0 = 0; i0 < a.count; i0 += kMany) {
            add_inner_products<width>(a, b, i0, j0, row, std::min(kChunkRows, end - row), part);
          }
        }
      }
    });
    parts[begin / grain] = std::move(part);
  });
  for (const Matrix& part : parts) {
    std::transform(part.data(), part.data() + static_cast<std::size_t>(a.count) * b.count,
                   result.data(), result.data(), std::plus<>());
  }
  return result;
}

void add_inner_products(const Columns& a, const Columns& b, Executor& executor, Matrix& sum) {
  const Matrix products = inner_products(a, b, executor);
  for (int column = 0; column < b.count; ++column) {
    for (int row = 0; row < a.count; ++row) sum(row, column) += products(row, column);
  }
}

void combine(const Columns& source, const Matrix& weights, const Columns& target,
             Executor& executor) {
  if (target.count == 0) return;
  const Matrix padded = weights.resized(source.count, target.count)
                            .resized(static_cast<int>(round_up(source.count, kMany)),
                                     static_cast<int>(round_up(target.count, kFew)));
  std::vector<int> groups;  // of the source's columns, where any weight is not zero
  for (int i0 = 0; i0 < source.count; i0 += kMany) {
    bool is_used = false;
    for (int j = 0; j < target.count; ++j) {
      for (int i = i0; i < i0 + kMany; ++i) is_used = is_used || padded(i, j) != 0;
    }
    if (is_used) groups.push_back(i0);
  }
  // With many targets the source is read many times, and should be near.
  const std::size_t chunk = target.count > kMany ? kShortChunkRows : kChunkRows;
  const auto combine_range = [&](std::size_t begin, std::size_t end) {
    const Buffer<double> sums(chunk * padded.columns());
    for (std::size_t row = begin; row < end; row += chunk) {
      const std::size_t rows = std::min(chunk, end - row);
      run_vectorised([&](auto width) DUASE_INLINE {
        for (int j0 = 0; j0 < target.count; j0 += kFew) {
          double* const group_sums = &sums[chunk * j0];
          std::fill_n(group_sums, chunk * kFew, 0.0);
          for (const int i0 : groups) {
            add_weighted<width>(source, padded, i0, j0, row, rows, group_sums, chunk);
          }
        }
      });
      for (int j = 0; j < target.count; ++j) std::copy_n(&sums[chunk * j], rows, target[j] + row);
      executor.poll();
    }
  };
  executor.for_ranges(padded_rows(source), rows_per_task(source, target), combine_range);
}

void copy_columns(const Columns& source, const Columns& target) {
  for (int column = 0; column < source.count; ++column) {
    std::copy_n(source[column], source.rows, target[column]);
  }
}

}  // namespace duase
