#pragma once

#include <cstddef>
#include <vector>

#include "core/buffer.h"
#include "core/executor.h"
#include "embedding/active.h"
#include "embedding/rows.h"
#include "linalg/row_batch.h"

namespace duase {

// Calls kernel(first, tile) on the tiles of a row, with the length of a tile as a constant.
template <typename Kernel>
DUASE_INLINE inline void for_each_tile(std::size_t width, const Kernel& kernel) {
  if (width == 1) return kernel(0, std::integral_constant<std::size_t, 1>());
  if (width == 2) return kernel(0, std::integral_constant<std::size_t, 2>());
  for (std::size_t first = 0; first < width; first += kTileRows) {
    kernel(first, std::integral_constant<std::size_t, kTileRows>());
  }
}

// One side of a low-rank fit, held by rows, which are padded with zeros to `width()`: one or
// two, or else whole tiles. The Gram matrices that go with it have that many rows.
class Factor {
 public:
  Factor() = default;
  Factor(std::size_t rows, std::size_t rank);

  std::size_t rows() const { return rows_; }
  std::size_t rank() const { return rank_; }
  std::size_t width() const { return width_; }
  double* operator[](std::size_t row) { return &values_[width_ * row]; }
  const double* operator[](std::size_t row) const { return &values_[width_ * row]; }

  // Takes `scale` times a matrix that is held by columns.
  void read_columns(const double* columns, double scale);

  // With F for some rows of this factor, and P for the same rows of a panel: sum += F'F,
  void add_gram(const Rows& rows, double* sum) const;
  // sum += F'P, which is width x lanes and held by rows,
  void add_panel_products(const Rows& rows, const double* panel, std::size_t lanes,
                          double* sum) const;
  // P += scale F matrix,
  void add_to_panel(const Rows& rows, const double* matrix, double scale, std::size_t lanes,
                    double* panel) const;
  // and F = F (whole - part)^-1, for Gram matrices.
  void solve(const Rows& rows, const std::vector<double>& whole, const double* part);

  // Calls step(index, axis) for each of the `indices`, and every axis with the padding. The loop
  // over the axes is unrolled, which is what lets reads of scattered rows overlap.
  template <typename Step>
  void for_each_entry(Range indices, const Step& step) const {
    constexpr std::size_t kRowsInCache = 256;
    for (std::size_t begin = indices.begin; begin < indices.end; begin += kRowsInCache) {
      const std::size_t end = std::min(indices.end, begin + kRowsInCache);
      for_each_tile(width_, [&](std::size_t first, auto tile) DUASE_INLINE {
        for (std::size_t index = begin; index < end; ++index) {
#pragma GCC unroll 4
          for (std::size_t i = 0; i < decltype(tile)::value; ++i) step(index, first + i);
        }
      });
    }
  }

  // image += scale matrix vector
  void add_image(const double* matrix, const double* vector, double scale, double* image) const {
    for (std::size_t axis = 0; axis < rank_; ++axis, matrix += width_) {
      const double factor = scale * vector[axis];
      std::size_t index = 0;
      for (; index + 2 <= width_; index += 2) {
        Vector<2> terms;
        load(terms, matrix + index);
        add_to(image + index, factor * terms);
      }
      if (index < width_) image[index] += factor * matrix[index];
    }
  }

 private:
  std::size_t rows_ = 0;
  std::size_t rank_ = 0;
  std::size_t width_ = 0;
  Buffer<double> values_;
};

// b'a, which is width x width.
std::vector<double> cross_product(const Factor& a, const Factor& b, Executor& executor);

// Sets `ahead` to now + momentum (now - before).
void extrapolate(const Factor& before, const Factor& now, double momentum, Factor& ahead,
                 Executor& executor);

// The inner product of the steps to `end` from `a` and from `b`.
double step_agreement(const Factor& a, const Factor& b, const Factor& end, Executor& executor);

// Makes the columns of x orthonormal, and changes y so that x y' stays as it is.
void orthonormalise(Factor& x, Factor& y, Executor& executor);

// part whole^-1 part, for Gram matrices. If `part` holds a share h of a direction, this holds h^2.
std::vector<double> square_share(const std::vector<double>& part, const std::vector<double>& whole,
                                 std::size_t rank);

// The sum of the entries of x y' times those of other_x other_y'.
double overlap(const Factor& x, const Factor& y, const Factor& other_x, const Factor& other_y,
               Executor& executor);

}  // namespace duase
