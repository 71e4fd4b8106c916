#include "embedding/factor.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "linalg/dense.h"

namespace duase {
namespace {

// Of each diagonal entry of the whole Gram matrix. It outweighs the rounding in taking a part away,
// and sets a direction that nothing observes to zero.
constexpr double kRidge = 1e-11;

constexpr std::size_t kMostParts = 16;
constexpr std::size_t kRowsPerTask = 4096;

// Fewer rows do not repay the making of a batch.
constexpr std::size_t kFewestBatchRows = 8;

// Adds the products of the `count` rows that `row_at` numbers.
template <typename RowAt>
void add_row_products(const Factor& a, const Factor& b, std::size_t count, const RowAt& row_at,
                      double* sum) {
  if (a.width() < kTileRows || count < kFewestBatchRows) {
    for (std::size_t axis = 0; axis < a.rank(); ++axis, sum += a.width()) {
      for_each_tile(a.width(), [&](std::size_t first, auto tile) DUASE_INLINE {
        // Several totals, so that no addition waits for the last.
        constexpr std::size_t kTotals = 4;
        double totals[kTotals][tile] = {};
        const auto add = [&](std::size_t row, std::size_t total) DUASE_INLINE {
#pragma GCC unroll 4
          for (std::size_t i = 0; i < decltype(tile)::value; ++i)
            totals[total][i] += a[row][axis] * b[row][first + i];
        };
        std::size_t index = 0;
        for (; index + kTotals <= count; index += kTotals) {
#pragma GCC unroll 4
          for (std::size_t total = 0; total < kTotals; ++total) add(row_at(index + total), total);
        }
        for (; index < count; ++index) add(row_at(index), 0);
#pragma GCC unroll 4
        for (std::size_t i = 0; i < decltype(tile)::value; ++i)
          sum[first + i] += (totals[0][i] + totals[1][i]) + (totals[2][i] + totals[3][i]);
      });
    }
    return;
  }
  RowBatch batch;
  for (std::size_t first = 0; first < count; first += RowBatch::kCapacity) {
    batch.count = std::min(RowBatch::kCapacity, count - first);
    for (std::size_t index = 0; index < batch.count; ++index) {
      batch.first[index] = a[row_at(first + index)];
      batch.second[index] = b[row_at(first + index)];
    }
    add_batch(batch, a.width(), sum);
  }
}

std::size_t width_for(std::size_t rank) { return rank <= 2 ? rank : padded_width(rank); }

// Of a diagonal entry of the whole Gram matrix.
double ridge(double entry) { return entry > 0 ? kRidge * entry : 1; }

// The lower Cholesky factor of whole - part, rank x rank, or nothing if there is none.
std::vector<double> cholesky_of_rest(const std::vector<double>& whole, const double* part,
                                     std::size_t rank) {
  const std::size_t width = width_for(rank);
  std::vector<double> lower(rank * rank);
  for (std::size_t j = 0; j < rank; ++j) {
    for (std::size_t i = j; i < rank; ++i) {
      lower[i + rank * j] = whole[i + width * j] - part[i + width * j];
    }
    lower[j * (rank + 1)] += ridge(whole[j * (width + 1)]);
  }
  if (!factor_cholesky(lower.data(), static_cast<int>(rank))) lower.clear();
  return lower;
}

inline void solve_lower(const std::vector<double>& lower, std::size_t rank, double* x) {
  for (std::size_t j = 0; j < rank; ++j) {
    const double* const column = &lower[rank * j];
    const double solved = x[j] /= column[j];
    for (std::size_t i = j + 1; i < rank; ++i) x[i] -= column[i] * solved;
  }
}

}  // namespace

Factor::Factor(std::size_t rows, std::size_t rank)
    : rows_(rows), rank_(rank), width_(width_for(rank)), values_(rows * width_) {
  std::fill_n(values_.data(), rows * width_, 0.0);
}

void Factor::read_columns(const double* columns, double scale) {
  for (std::size_t row = 0; row < rows_; ++row) {
    for (std::size_t axis = 0; axis < rank_; ++axis) {
      (*this)[row][axis] = scale * columns[row + rows_ * axis];
    }
  }
}

void Factor::add_gram(const Rows& rows, double* sum) const {
  add_row_products(
      *this, *this, rows.size(), [&](std::size_t index) { return rows[index]; }, sum);
}

void Factor::add_panel_products(const Rows& rows, const double* panel, std::size_t lanes,
                                double* sum) const {
  for (std::size_t lane = 0; lane < lanes; lane += 2) {
    for_each_tile(width_, [&](std::size_t first, auto tile) DUASE_INLINE {
      Vector<2> totals[tile] = {};
      for (const std::size_t row : rows) {
        Vector<2> terms;
        load(terms, panel + lanes * row + lane);
#pragma GCC unroll 4
        for (std::size_t i = 0; i < decltype(tile)::value; ++i)
          totals[i] += (*this)[row][first + i] * terms;
      }
#pragma GCC unroll 4
      for (std::size_t i = 0; i < decltype(tile)::value; ++i)
        add_to(sum + lanes * (first + i) + lane, totals[i]);
    });
  }
}

void Factor::add_to_panel(const Rows& rows, const double* matrix, double scale, std::size_t lanes,
                          double* panel) const {
  const double* const values = values_.data();
  const std::size_t width = width_;
  for (std::size_t lane = 0; lane < lanes; lane += 2) {
    for_each_tile(width, [&](std::size_t first, auto tile) DUASE_INLINE {
      Vector<2> weights[tile];
#pragma GCC unroll 4
      for (std::size_t i = 0; i < decltype(tile)::value; ++i)
        load(weights[i], matrix + lanes * (first + i) + lane);
      for (const std::size_t row : rows) {
        const double* const own = values + width * row + first;
        Vector<2> total = own[0] * weights[0];
#pragma GCC unroll 4
        for (std::size_t i = 1; i < decltype(tile)::value; ++i) total += own[i] * weights[i];
        add_to(panel + lanes * row + lane, scale * total);
      }
    });
  }
}

void Factor::solve(const Rows& rows, const std::vector<double>& whole, const double* part) {
  if (rank_ == 1) {
    const double rest = whole[0] - part[0] + ridge(whole[0]);
    const double inverse = rest > 0 ? 1 / rest : 0;
    for (const std::size_t row : rows) values_[row] *= inverse;
    return;
  }
  const std::vector<double> lower = cholesky_of_rest(whole, part, rank_);
  for (const std::size_t row : rows) {
    double* const x = (*this)[row];
    if (lower.empty()) {
      std::fill_n(x, rank_, 0.0);
      continue;
    }
    solve_lower(lower, rank_, x);
    for (std::size_t j = rank_; j-- > 0;) {
      const double* const column = &lower[rank_ * j];
      x[j] = (x[j] - std::inner_product(x + j + 1, x + rank_, column + j + 1, 0.0)) / column[j];
    }
  }
}

std::vector<double> cross_product(const Factor& a, const Factor& b, Executor& executor) {
  const std::size_t size = a.width() * a.width();
  const std::size_t parts = std::min(kMostParts, 1 + a.rows() / size);
  std::vector<double> sums(size * parts);
  executor.for_each(parts, [&](std::size_t part) {
    const std::size_t first = a.rows() * part / parts;
    add_row_products(
        a, b, a.rows() * (part + 1) / parts - first,
        [&](std::size_t index) { return first + index; }, &sums[size * part]);
  });
  for (std::size_t index = size; index < sums.size(); ++index) sums[index % size] += sums[index];
  sums.resize(size);
  return sums;
}

void extrapolate(const Factor& before, const Factor& now, double momentum, Factor& ahead,
                 Executor& executor) {
  executor.for_ranges(now.rows(), kRowsPerTask, [&](std::size_t begin, std::size_t end) {
    now.for_each_entry({begin, end}, [&, momentum](std::size_t row, std::size_t axis) {
      ahead[row][axis] = now[row][axis] + momentum * (now[row][axis] - before[row][axis]);
    });
  });
}

double step_agreement(const Factor& a, const Factor& b, const Factor& end, Executor& executor) {
  std::vector<double> sums(divide_up(end.rows(), kRowsPerTask));
  executor.for_ranges(end.rows(), kRowsPerTask, [&](std::size_t first, std::size_t last) {
    double sum = 0;
    end.for_each_entry({first, last}, [&](std::size_t row, std::size_t axis) {
      sum += (end[row][axis] - a[row][axis]) * (end[row][axis] - b[row][axis]);
    });
    sums[first / kRowsPerTask] = sum;
  });
  return std::accumulate(sums.begin(), sums.end(), 0.0);
}

void orthonormalise(Factor& x, Factor& y, Executor& executor) {
  const std::size_t rank = x.rank();
  const std::vector<double> gram = cross_product(x, x, executor);
  const std::vector<double> nothing(gram.size());
  const std::vector<double> lower = cholesky_of_rest(gram, nothing.data(), rank);
  if (lower.empty()) return;
  executor.for_ranges(x.rows(), kRowsPerTask, [&](std::size_t begin, std::size_t end) {
    for (std::size_t row = begin; row < end; ++row) solve_lower(lower, rank, x[row]);
  });
  executor.for_ranges(y.rows(), divide_up(kRowsPerTask, rank),
                      [&](std::size_t begin, std::size_t end) {
                        for (std::size_t j = 0; j < rank; ++j) {
                          for (std::size_t row = begin; row < end; ++row)
                            y[row][j] *= lower[j * (rank + 1)];
                          for (std::size_t i = j + 1; i < rank; ++i) {
                            for (std::size_t row = begin; row < end; ++row)
                              y[row][j] += lower[i + rank * j] * y[row][i];
                          }
                        }
                      });
}

std::vector<double> square_share(const std::vector<double>& part, const std::vector<double>& whole,
                                 std::size_t rank) {
  Factor ratio(rank, rank);
  std::copy_n(part.begin(), rank * ratio.width(), ratio[0]);
  std::vector<std::uint32_t> rows(rank);
  std::iota(rows.begin(), rows.end(), 0);
  std::vector<double> square(part.size());
  ratio.solve({rows.data(), rows.data() + rank}, whole, square.data());
  for (const std::size_t row : rows) {
    ratio.add_image(part.data(), ratio[row], 1, &square[ratio.width() * row]);
  }
  return square;
}

double overlap(const Factor& x, const Factor& y, const Factor& other_x, const Factor& other_y,
               Executor& executor) {
  const std::vector<double> left = cross_product(x, other_x, executor);
  const std::vector<double> right = cross_product(y, other_y, executor);
  return std::inner_product(left.begin(), left.end(), right.begin(), 0.0);
}

}  // namespace duase
