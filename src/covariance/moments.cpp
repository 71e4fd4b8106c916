#include "covariance/moments.h"

#include <algorithm>
#include <functional>

#include "core/simd.h"
#include "covariance/outer_sum.h"

namespace duase {
namespace {

// Few enough that their outer products stay in the second-level cache.
constexpr std::size_t kPointsPerBatch = 512;
constexpr std::size_t kRowsPerTask = 16;

// Adds to kVectors vectors of the sum, which are held in registers while every row passes.
template <int kWidth, int kVectors>
DUASE_INLINE inline void add_strip(const double* rows, std::size_t count, std::size_t width,
                                   const double* coefficients, double* sum) {
  Vector<kWidth> totals[kVectors];
#pragma GCC unroll 8
  for (std::size_t v = 0; v < kVectors; ++v) load(totals[v], sum + v * kWidth);
  for (std::size_t row = 0; row < count; ++row, rows += width) {
#pragma GCC unroll 8
    for (std::size_t v = 0; v < kVectors; ++v) {
      Vector<kWidth> entries;
      load(entries, rows + v * kWidth);
      totals[v] += coefficients[row] * entries;
    }
  }
#pragma GCC unroll 8
  for (std::size_t v = 0; v < kVectors; ++v) store(totals[v], sum + v * kWidth);
}

// sum += the combination of `count` consecutive rows, whose width is whole vectors.
void add_rows(const double* rows, std::size_t count, std::size_t width, const double* coefficients,
              double* sum) {
  run_vectorised([&](auto vector) DUASE_INLINE {
    constexpr std::size_t kWidth = decltype(vector)::value;
    std::size_t at = 0;
    const auto add_strips = [&](auto vectors) DUASE_INLINE {
      constexpr int kVectors = decltype(vectors)::value;
      for (; at + kVectors * kWidth <= width; at += kVectors * kWidth) {
        add_strip<kWidth, kVectors>(rows + at, count, width, coefficients, sum + at);
      }
    };
    add_strips(std::integral_constant<int, 7>());
    add_strips(std::integral_constant<int, 3>());
    add_strips(std::integral_constant<int, 1>());
  });
}

}  // namespace

Moments::Moments(const SidePoints& side, const std::vector<double>& weights, std::size_t uses,
                 Executor& executor)
    : side_(side),
      weights_(weights),
      d_(side.d),
      packed_(packed_size(d_)),
      width_(divide_up(packed_, kWidestVector) * kWidestVector) {
  // A pass forms both triangles, and so does twice the work of one row of the sums.
  if (uses < packed_ / 2) return;
  sums_ = Buffer<double>((d_ + packed_) * width_);
  std::fill_n(sums_.data(), (d_ + packed_) * width_, 0.0);
  std::vector<std::size_t> batch;
  const Buffer<double> outers(kPointsPerBatch * width_);
  for (std::size_t next = 0; next < side.size();) {
    batch.clear();
    for (; next < side.size() && batch.size() < kPointsPerBatch; ++next) {
      if (side.leverages[next] > 0) batch.push_back(next);
    }
    std::fill_n(outers.data(), batch.size() * width_, 0.0);
    for (std::size_t at = 0; at < batch.size(); ++at) {
      add_outer(1, side.point(batch[at]), d_, &outers[at * width_]);
    }
    executor.for_ranges(d_ + packed_, kRowsPerTask, [&](std::size_t begin, std::size_t end) {
      std::vector<double> coefficients(batch.size());
      for (std::size_t row = begin; row < end; ++row) {
        for (std::size_t at = 0; at < batch.size(); ++at) {
          coefficients[at] = weights[batch[at]] * (row < d_ ? side.point(batch[at])[row]
                                                            : outers[at * width_ + row - d_]);
        }
        add_rows(outers.data(), batch.size(), width_, coefficients.data(), &sums_[row * width_]);
      }
    });
  }
  // Each product of two different coordinates occurs twice in p^2.
  double* entry = &sums_[d_ * width_];
  for (std::size_t column = 0; column < d_; ++column) {
    double* diagonal = entry + column * width_;
    std::transform(entry, diagonal, entry, [](double sum) { return 2 * sum; });
    entry = diagonal + width_;
  }
}

void Moments::add_variances(const double* y, double linear, double squared, double* packed,
                            std::vector<double>& work) const {
  work.assign(packed_, 0);
  if (sums_.data() == nullptr) {
    OuterSum sum(d_);
    for (std::size_t index = 0; index < side_.size(); ++index) {
      const double mean = dot(side_.point(index), y, d_);
      sum.add(weights_[index] * mean * (linear + squared * mean), side_.point(index));
    }
    sum.take_packed(work.data());
    std::transform(work.begin(), work.end(), packed, packed, std::plus<>());
    return;
  }
  if (squared != 0) {
    add_outer(squared, y, d_, work.data());
    add_squared_means(work.data(), packed);
  }
  if (linear != 0) {
    for (std::size_t axis = 0; axis < d_; ++axis) work[axis] = linear * y[axis];
    add_rows(sums_.data(), d_, width_, work.data(), packed);
  }
}

void Moments::add_squared_means(const double* outer, double* packed) const {
  add_rows(&sums_[d_ * width_], packed_, width_, outer, packed);
}

}  // namespace duase
