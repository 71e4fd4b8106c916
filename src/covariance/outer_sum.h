#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

#include "linalg/row_batch.h"

namespace duase {

// A sum of weight a b' over vectors of length d, formed a batch at a time.
class OuterSum {
 public:
  explicit OuterSum(std::size_t d)
      : d_(d),
        width_(padded_width(d)),
        sum_(width_ * width_),
        rows_(2 * RowBatch::kCapacity * width_) {}

  void add(double weight, const double* a, const double* b) {
    double* const first = &rows_[2 * batch_.count * width_];
    double* const second = first + width_;
    for (std::size_t axis = 0; axis < d_; ++axis) {
      first[axis] = weight * a[axis];
      second[axis] = b[axis];
    }
    batch_.first[batch_.count] = first;
    batch_.second[batch_.count] = second;
    if (++batch_.count == RowBatch::kCapacity) flush();
  }
  void add(double weight, const double* x) { add(weight, x, x); }

  // Each of these ends the sum, and starts a new one.
  void take_packed(double* packed) {
    flush();
    for (std::size_t column = 0; column < d_; ++column) {
      for (std::size_t row = 0; row <= column; ++row) *packed++ = sum_[column * width_ + row];
    }
    clear();
  }
  // Entry (i, j) is the sum of weight a_i b_j, and is written at i * d + j.
  void take_rows(double* matrix) {
    flush();
    for (std::size_t row = 0; row < d_; ++row) {
      std::copy_n(&sum_[row * width_], d_, matrix + row * d_);
    }
    clear();
  }
  double take_squared_norm() {
    flush();
    const double squares = std::inner_product(sum_.begin(), sum_.end(), sum_.begin(), 0.0);
    clear();
    return squares;
  }
  void clear() {
    batch_.count = 0;
    if (is_begun_) std::fill(sum_.begin(), sum_.end(), 0.0);
    is_begun_ = false;
  }

 private:
  void flush() {
    add_batch(batch_, width_, sum_.data());
    batch_.count = 0;
    is_begun_ = true;
  }

  std::size_t d_;
  std::size_t width_;
  std::vector<double> sum_;
  std::vector<double> rows_;  // padded copies, which the batch points to
  RowBatch batch_;
  bool is_begun_ = false;
};

}  // namespace duase
